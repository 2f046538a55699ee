import gzip
import pickle
import sys

import numpy as np
import pytest

from fontsearch.errors import FontsearchError
from fontsearch.packs import Pack, write_pack
from fontsearch.words import Vectors

gensim = pytest.importorskip("gensim")

WORDS = "fish dish dishes Fish sci_fi fish_dish well-known Paris as sad 結婚式 हिन्दी".split(" ")  # noqa: SIM905
MATRIX = np.random.default_rng(0).normal(size=(len(WORDS), 303)).astype(np.float32)
ROWS = dict(zip(WORDS, MATRIX, strict=True))
HEADER = f"{len(WORDS)} 303\n"
GLOVE = "".join(f"{word} {' '.join(map(str, row))}\n" for word, row in ROWS.items())
BINARY = HEADER.encode() + b"".join(f"{w} ".encode() + r.tobytes() + b"\n" for w, r in ROWS.items())


def opened(tmp_path, content, name="vectors.bin"):
    (tmp_path / name).write_bytes(content)
    return Vectors.open(tmp_path / name)


FILES = {
    "aff2vec.bin": BINARY,
    "binary.txt": BINARY,
    "binary.bin.gz": gzip.compress(BINARY),
    "unzipped.gz": BINARY,
    "word2vec.txt": (HEADER + GLOVE).encode(),
    "text.bin": (HEADER + GLOVE).encode(),
    "fasttext.vec": (HEADER + GLOVE.replace("\n", " \n")).encode(),
    "glove.txt": GLOVE.encode(),
    "zipped.txt": gzip.compress(GLOVE.encode()),
    "windows.txt": (HEADER + GLOVE + "\n").replace("\n", "\r\n").encode("utf-8-sig"),
    "wide.txt": GLOVE.encode("utf-16"),
    "tabs.tsv": GLOVE.replace(" ", "\t").replace("\n", "\n\n").encode(),
    "spaced.txt": GLOVE.replace("sci_fi", "sci fi").encode(),
    "repeated.txt": (GLOVE + "fish" + " 0" * 303).encode(),
}


@pytest.mark.parametrize("name", FILES)
def test_every_layout_gives_the_exact_vectors(tmp_path, name):
    vectors = opened(tmp_path, FILES[name], name)
    assert (len(vectors), vectors.dimensions) == MATRIX.shape
    for word, row in ROWS.items():
        assert np.array_equal(vectors.lookup(word), row), word


def test_a_fasttext_model(tmp_path):
    model = gensim.models.FastText([WORDS], vector_size=8, min_count=1, bucket=50, workers=1)
    gensim.models.fasttext.save_facebook_model(model, str(tmp_path / "model.bin"))
    content = (tmp_path / "model.bin").read_bytes()
    for vectors in (opened(tmp_path, content), opened(tmp_path, gzip.compress(content))):
        assert vectors.lookup("fish") == pytest.approx(model.wv["fish"], abs=1e-6)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("fish dishes", "fish dishes"),
        ("Fish dish", "Fish dish"),
        ("FISH, a dish!", "fish dish"),
        ("fishes", "fish"),
        ("paris", "Paris"),
        ("Sci-Fi", "sci_fi"),
        ("sci fi", "sci_fi"),
        ("scifi", "sci_fi"),
        ("well known", "well-known"),
        ("sad-fish", "sad fish"),
        ("悲しい結婚式", "sad 結婚式"),
    ],
)
def test_the_exact_word_wins_and_other_spellings_fall_back(tmp_path, text, words):
    expected = np.mean([ROWS[word] for word in words.split()], axis=0)
    assert opened(tmp_path, BINARY).mean(text) == pytest.approx(expected)


def test_a_pack_needs_neither_gensim_nor_the_file(tmp_path, monkeypatch):
    arrays = opened(tmp_path, BINARY).arrays() | {"other": np.zeros(3, np.uint8)}
    write_pack(tmp_path / "index", "index", 1, arrays)
    monkeypatch.setitem(sys.modules, "gensim.models", None)
    with pytest.raises(FontsearchError, match="needs gensim"):
        Vectors.open(tmp_path / "vectors.bin")
    (tmp_path / "vectors.bin").unlink()
    stored = Vectors.from_pack(Pack(tmp_path / "index", "index", 1, ""))
    assert np.array_equal(stored.lookup("Fish"), ROWS["Fish"])


BAD_FILES = {
    "empty": (b"", "no vectors"),
    "cut binary": (BINARY[:-2000], "shorter than its header"),
    "cut text": (b"3 2\na 1 2\n", "shorter than its header"),
    "cut gzip": (gzip.compress(BINARY)[:-500], "cannot be read"),
    "huge header": (b"99999999999 300\na \0\0\0\0", "shorter than its header"),
    "short row": (b"a 1 2\nb 1\n", "line 2"),
    "long row": (b"a 1 2\nb 1 2 3\n", "line 2"),
    "prose": (b"This is not a table\n", "cannot be read"),
    "nan": (b"a 1 2\nb nan 2\n", "'b' is not finite"),
    "pickle": (pickle.dumps(ROWS), "is a pickle"),
    "zip": (b"PK\x03\x04", "unpack it"),
    "cut fastText": (b"\xba\x16\x4f\x2f\x0c\0\0\0", "cannot be read"),
}


@pytest.mark.parametrize("case", BAD_FILES)
def test_a_bad_file_gets_one_line(tmp_path, case):
    content, cause = BAD_FILES[case]
    with pytest.raises(FontsearchError, match=f"vectors.bin: .*{cause}") as raised:
        opened(tmp_path, content)
    assert "\n" not in str(raised.value)


def test_an_address_is_only_a_missing_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "real.bin").write_bytes(BINARY)
    with pytest.raises(FontsearchError, match="No such file"):
        Vectors.open((tmp_path / "real.bin").as_uri())
