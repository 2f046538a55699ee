"""What 0.1.0 stored gets today's tags where its files are here, and keeps its own if not."""

import json
import shutil
from pathlib import Path

import pytest

from fontsearch import Index
from fontsearch.glyphs import MODEL_NUMBER, VECTOR_SIZE
from fontsearch.indexing import scanning
from fontsearch.indexing.build import build_index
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
