import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from fontsearch.errors import FontsearchError, UsageError
from fontsearch.packs import Pack
from fontsearch.storage import bundled
from fontsearch.words import Vectors
from fontsearch.words.vectors import FORMAT, KIND
from indexes.vectors import evaluate
from indexes.vectors.build import read_glossary

SAMPLE = Path(__file__).parents[1] / "samples" / "words-1.safetensors"


def test_size():
    assert bundled("vectors.safetensors").stat().st_size < 13e6


@pytest.mark.parametrize(("name", "least"), [("SimLex-999", 0.60), ("MEN", 0.80)])
def test_agreement_with_people(vectors, shared, name, least):
    assert evaluate.agreement(vectors, shared, name)[0] >= least


def test_tag_coverage(vectors, shared):
    assert min(evaluate.tag_coverage(vectors, shared)) >= 0.98


@pytest.mark.parametrize(
    ("word", "near", "far"),
    [
        ("happy", "cheerful", "sad"),
        ("sad", "gloomy", "angry"),
        ("formal", "elegant", "informal"),
        ("blackletter", "medieval", "modern"),
        ("grotesque", "plain", "disgusting"),
        ("didone", "elegant", "rough"),
        ("kawaii", "cute", "scary"),
        ("1930s", "vintage", "futuristic"),
    ],
)
def test_meanings(vectors, word, near, far):
    assert vectors.similarity(word, near) > vectors.similarity(word, far) + 0.1


def test_every_spelling_in_the_glossary_is_one_term(vectors):
    for terms in read_glossary():
        name, *others = terms.split(", ")
        assert name in vectors
        for other in others:
            assert np.array_equal(vectors.lookup(other), vectors.lookup(name)), other


def test_mean_is_plain_and_skips_unknown_words(vectors):
    expected = np.mean([vectors.lookup(word) for word in ("the", "fish", "dish")], axis=0)
    assert vectors.mean("the zzyqx fish dish") == pytest.approx(expected)
    assert vectors.mean("zzyqx ?!") is None


def test_lookup_takes_one_word(vectors):
    assert "Art Deco" in vectors
    assert "fish dish" not in vectors
    assert "" not in vectors
    assert vectors.rank("the") < vectors.rank("Dishes") < vectors.rank("wistful")
    assert vectors.rank("zzyqx") is None
    with pytest.raises(ValueError, match="read-only"):
        vectors.lookup("fish")[0] = 0


@pytest.mark.parametrize(
    ("typo", "word"), [("hapy", "happy"), ("Angyr", "angry"), ("melancolly", "melancholy")]
)
def test_suggestions(vectors, typo, word):
    assert vectors.suggest(typo)[0] == word
    with pytest.raises(UsageError, match=f"'{typo}' has no word .* try '{word}'"):
        vectors.similarity(typo, "sad")


def test_nothing_is_suggested_for_noise(vectors):
    assert vectors.suggest("qxzjqx") == vectors.suggest("") == vectors.suggest("a" * 10**6) == []


def test_format_1_still_opens():
    sample = Vectors.from_pack(Pack(SAMPLE, KIND, FORMAT, ""))
    assert sample.lookup("mice") == pytest.approx([127, 0, -5])
    assert sample.lookup("sci-fi") == pytest.approx([0, 254, 2])


@pytest.mark.parametrize("content", [b"mouse", bytes([127, 0, 251])])
def test_damage_is_noticed(tmp_path, content):
    path = tmp_path / "words.safetensors"
    path.write_bytes(SAMPLE.read_bytes().replace(content, b"x" * len(content)))
    with pytest.raises(FontsearchError, match="damaged"):
        Vectors.from_pack(Pack(path, KIND, FORMAT, "")).lookup("mouse")


def test_an_english_phrase_loads_neither_gensim_nor_japanese():
    code = (
        "import sys, fontsearch; fontsearch.Vectors.open().mean('café wedding'); "
        "print([name for name in sys.modules if 'gensim' in name or 'japanese' in name])"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"
