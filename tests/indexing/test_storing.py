"""An index stays searchable when it is open, damaged or read-only."""

import gc
import json
import os
import shutil

import numpy as np
import pytest

from fontsearch import Index, storage
from fontsearch.errors import FontsearchError
from fontsearch.indexing import index_format, library
from fontsearch.packs import Pack, write_pack
from tests.support.disks import make_full, make_read_only, refuse_as_windows
from tests.support.indexes import contents, listed, real_font, write_records
from tests.support.serving import serving
from tests.support.site import Reply, Site

POND = ["salamander", "pond", "amphibian"]
QUERY = "query", "--phrase", "salamander", "--json"


@pytest.fixture(autouse=True)
def cache(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("cache")
    monkeypatch.setattr("platformdirs.user_cache_path", lambda *_, **__: folder)
    return folder


@pytest.fixture
def add(run, tmp_path):
    def add(name, *options, **fields):
        table = write_records(tmp_path / "pond.jsonl", [{"name": name, "tags": POND, **fields}])
        outcome = run("index", table, *options)
        assert outcome.code == 0, outcome.err

    return add


@pytest.fixture
def vectors(tmp_path):
    (tmp_path / "words.txt").write_text("salamander 1 0 0\npond 0 1 0\namphibian 0 0 1\n")
    return tmp_path / "words.txt"


def generations(folder):
    return [name for name in contents(folder) if name.startswith(index_format.INDEX_FILE)]


def flip(path, array, place=0):
    content = bytearray(path.read_bytes())
    start = 8 + int.from_bytes(content[:8], "little")
    first, end = json.loads(content[8:start])[array]["data_offsets"]
    content[start + first + int((end - first) * place)] ^= 1
    storage.write_bytes(path, content)


def test_the_stand_in_refuses_to_replace_a_mapped_file(add, tmp_path, monkeypatch):
    add("Axolotl", "--out", tmp_path)
    refuse_as_windows(monkeypatch)
    opened = Index.open(tmp_path)
    with pytest.raises(FontsearchError, match="open in another program"):
        storage.write_bytes(tmp_path / index_format.INDEX_FILE, b"")
    assert opened.find("Axolotl")


def test_an_open_folder_is_rebuilt_moved_and_tidied_on_windows(add, tmp_path, monkeypatch):
    refuse_as_windows(monkeypatch)
    out, readers = tmp_path / "out", []
    for take in range(12):
        add(f"Take {take}", "--out", out)
        readers.append(Index.open(out))
    assert [next(iter(each)).name for each in readers] == [f"Take {take}" for take in range(12)]
    del readers[:-1]
    gc.collect()
    add("Last but one", "--out", out)
    assert len(generations(out)) == 2
    readers.clear()
    gc.collect()
    moved = out.rename(tmp_path / "moved")
    assert Index.open(moved).find("Last but one")
    gc.collect()
    add("Last", "--out", moved)
    assert generations(moved) == [index_format.INDEX_FILE] and Index.open(moved).find("Last")


def test_the_library_changes_under_a_server_on_windows(run, add, home, monkeypatch):
    refuse_as_windows(monkeypatch)
    with Site() as site:
        site.intercept = lambda path: Reply(body=real_font("rye"))
        add("Axolotl")
        with serving() as client:
            add("Newt", files=[f"{site.origin}/newt.woff2"])
            assert run("download", "Newt").code == 0
            assert client.get("/api/file?font=Newt").status_code == 200
            for _ in range(4):
                assert client.post("/api/download?font=Newt").status_code == 200
                assert len(generations(home)) <= 3
            for name in ("pond", "downloads"):
                assert client.get("/api/font?font=Newt").status_code == 200
                assert run("sources", "--remove", name).code == 0
            assert client.get("/api/font?font=Newt").status_code == 404


def test_stored_vectors_are_replaced_and_removed_on_windows(run, add, vectors, monkeypatch):
    refuse_as_windows(monkeypatch)
    kept, real = [], library.stored_vectors
    monkeypatch.setattr(library, "stored_vectors", lambda f: kept.append(real(f)) or kept[-1])
    add("Axolotl", "--vectors", vectors)
    add("Newt")
    assert len(kept[-1]) == 3
    add("Olm", "--vectors", vectors)
    assert run("sources", "--remove", "vectors").code == 0
    assert len(Index.open().vectors) > 3


@pytest.mark.parametrize(
    ("array", "command"),
    [
        ("about", QUERY),
        ("tag_vectors", QUERY),
        ("fonts", ("show", "abeezee", "--json")),
        ("fonts.crc32", ("show", "abeezee", "--json")),
        ("flags", (*QUERY, "--commercial")),
        ("looks.vectors", ("similar", "Rye", "--json")),
    ],
)
def test_damage_met_in_mid_search_is_repaired(run, add, home, array, command):
    add("Axolotl")
    expected, whole = run(*command), (home / index_format.INDEX_FILE).read_bytes()
    flip(home / index_format.INDEX_FILE, array)
    assert run(*command) == expected and expected.code == 0
    assert (home / index_format.INDEX_FILE).read_bytes() == whole


def test_damage_to_a_word_of_the_users_vectors_is_repaired(run, add, home, vectors):
    add("Axolotl", "--vectors", vectors)
    expected = run(*QUERY)
    flip(home / index_format.INDEX_FILE, "words.values")
    assert run(*QUERY) == expected and expected.code == 0


def test_a_search_never_mixes_two_libraries(add, home):
    add("Axolotl")
    flip(home / index_format.INDEX_FILE, "names")
    opened = Index.open()
    add("Newt")
    with pytest.raises(FontsearchError, match="made anew"):
        opened.find("Rye")


def test_damage_to_the_shape_of_an_array_read_by_row_shows(tmp_path):
    write_pack(path := tmp_path / "a", "toy", 1, {"rows": np.zeros(8, np.float32)})
    whole = path.read_bytes()
    for right, wrong in [(b"[8]", b"[7]"), (b"F32", b"I32")]:
        with pytest.raises(FontsearchError, match="damaged"):
            Pack(path, "toy", 1, "", whole.replace(right, wrong)).unchecked("rows")


def test_damaged_stored_vectors_are_not_built_into_an_index(run, add, home, vectors):
    add("Axolotl", "--vectors", vectors)
    flip(home / "sources/vectors.safetensors", "words.values")
    assert "sources --remove vectors" in run(*QUERY).err


def test_the_remedy_for_a_damaged_folder_works(run, add, tmp_path):
    add("Axolotl", "--out", out := tmp_path / "out")
    (out / index_format.INDEX_FILE).write_bytes(b"damaged")
    assert f"index SOURCE --out {out}" in run(*QUERY, "--index", out).err
    add("Axolotl", "--out", out)


@pytest.mark.parametrize("fault", [None, "stale", "damaged"])
def test_a_read_only_library_can_be_searched(run, home, tmp_path, cache, monkeypatch, fault):
    (tmp_path / "Rye.woff2").write_bytes(real_font("rye"))
    run(
        "index",
        write_records(
            tmp_path / "a.jsonl", [{"name": "Axolotl", "tags": POND, "files": ["Rye.woff2"]}]
        ),
    )
    expected = run(*QUERY)
    if fault == "stale":
        os.utime(home / "sources/a.json", (0, 0))
    elif fault:
        flip(home / index_format.INDEX_FILE, "tag_vectors")
    make_read_only(monkeypatch, home)
    assert run(*QUERY) == expected and str(home / "fonts") in expected.out
    assert len(contents(cache)) == (2 if fault else 0)
    monkeypatch.setattr(library, "library_arrays", None)
    assert run(*QUERY) == run(*QUERY, "--index", home) == expected
    refused = run("sources", "--remove", "a")
    assert refused.code == 1 and "cannot be written" in refused.err


def test_a_stale_library_is_searched_with_nowhere_to_write(run, add, home, cache, monkeypatch):
    add("Axolotl")
    shutil.copytree(home, copy := home.with_name("copy"), copy_function=shutil.copy)
    monkeypatch.setenv("FONTSEARCH_HOME", str(copy))
    make_full(monkeypatch, copy)
    make_full(monkeypatch, cache)
    assert listed(run(*QUERY))[0] == "Axolotl"
