"""What 0.1.0 stored gets today's tags where its files are here, and keeps its own if not."""

import json
import shutil
from pathlib import Path

import pytest

from fontsearch import Filters, Index
from fontsearch.fontfiles.hashed import store_font
from fontsearch.glyphs import MODEL_NUMBER, VECTOR_SIZE
from fontsearch.indexing import scanning
from fontsearch.indexing.build import build_index
from tests.support.fonts import OFL, make_font
from tests.support.indexes import contents, real_font

SAMPLES = Path(__file__).parents[1] / "samples"
OLD_LOOK = {
    "tags": {"western": 0.9, "vintage": 0.8, "bold": 0.7, "slab serif": 0.8},
    "legibility": 0.6,
    "vector": [1.0] + [0.0] * (VECTOR_SIZE - 1),
}
RECORDS = [
    {"name": "Here", "id": "here", "files": [{"path": "fonts/here.woff2", "look": OLD_LOOK}]},
    {"name": "Gone", "id": "gone", "files": [{"look": OLD_LOOK}]},
]


def check(index):
    here, gone = (index.find(name).files[0].look for name in ("Here", "Gone"))
    assert here.model == MODEL_NUMBER and here.tags["wood type"] > 0.4
    assert (gone.model, gone.tags, gone.vector) == (1, OLD_LOOK["tags"], OLD_LOOK["vector"])
    assert "Gone" in [hit.name for hit in index.search(phrase="wild west", top=40)]


@pytest.fixture
def stored(home):
    (home / "fonts").mkdir(parents=True)
    (home / "fonts/here.woff2").write_bytes(real_font("rye"))
    return home


def test_a_library(stored, run, monkeypatch, tmp_path):
    source = {"format": 1, "name": "old", "location": "old", "added": 1, "fonts": RECORDS}
    (stored / "sources").mkdir()
    (stored / "sources/old.json").write_text(json.dumps(source))
    check(Index.open())
    assert Index.open().similar("Gone")[0].file.look.tags["slab serif"] > 0.5
    # Each file is looked at once, however often the index is made again.
    monkeypatch.setattr(scanning, "predict_look", None)
    (stored / "index.safetensors").unlink()
    check(Index.open())


def test_an_export(stored, tmp_path):
    (stored / "old.json").write_text(json.dumps({"format": 1, "fonts": RECORDS}))
    build_index([stored / "old.json"], tmp_path / "index")
    check(Index.open(tmp_path / "index"))


def test_an_index_folder_is_left_as_it_is(tmp_path, monkeypatch):
    monkeypatch.setattr("platformdirs.user_cache_path", lambda *_, **__: tmp_path / "cache")
    folder = shutil.copytree(SAMPLES / "index-1", tmp_path / "index")
    before = contents(folder)
    first, second = ([hit.name for hit in Index.open(folder).search("happy")] for _ in range(2))
    assert first == second != [] and contents(folder) == before


OWN_WORDS = {
    "Bare": {},
    "Guarded": {"names": {"copyright": "Copyright 2001 Big Foundry. All rights reserved."}},
    "Free": {"licence": OFL},
    "Smash DEMO": {"licence": OFL},
    "Private": {"names": {"description": "Free for personal use only."}},
}


def store_as_free(home, location, **more):
    """0.1.0 took every one of these for free, since a licence file lay beside them."""
    records = []
    for name, words in OWN_WORDS.items():
        data = make_font(name, **{"licence": None} | words)
        if location.is_dir():
            (location / f"{name}.ttf").write_bytes(data)
        files = [{"path": str(store_font(data, home / "fonts")), "look": OLD_LOOK}]
        terms = {"license": "OFL-1.1", "commercial": True}
        records.append({"name": name, "id": name, "files": files, **terms, **more})
    source = {"format": 1, "name": "old", "location": str(location), "added": 1, "fonts": records}
    (home / "sources").mkdir()
    (home / "sources/old.json").write_text(json.dumps(source))


def verdicts():
    return [Index.open().find(name).commercial for name in OWN_WORDS]


@pytest.mark.parametrize(("whose", "bare"), [("Bare", True), ("Other", None)])
def test_licences_are_judged_again_beside_the_originals(home, tmp_path, caplog, whose, bare):
    (originals := tmp_path / "originals").mkdir()
    (originals / "OFL.txt").write_text(f"Copyright 2020 The {whose} Authors\n\n{OFL}")
    store_as_free(home, originals)
    assert verdicts() == [bare, None, True, False, False]
    assert "Guarded, Smash DEMO, Private: no longer" in caplog.text
    caplog.clear()
    shutil.rmtree(originals)
    (home / "index.safetensors").unlink()
    assert verdicts() == [bare, None, True, False, False] and not caplog.text


def test_without_the_originals_a_font_keeps_a_licence_that_it_does_not_dispute(home, tmp_path):
    store_as_free(home, tmp_path / "gone")
    assert verdicts() == [True, None, True, False, False]
    hits = Index.open().browse(filters=Filters(source="old", commercial=True))
    assert {hit.name for hit in hits} == {"Bare", "Free"}


def test_only_a_ban_overrules_what_a_site_stated(home, tmp_path):
    store_as_free(home, tmp_path / "gone", url="https://fonts.example/")
    assert verdicts() == [True, True, True, False, False]
