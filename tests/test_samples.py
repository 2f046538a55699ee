"""What each release stored opens whole. `tests.support.samples` made these files."""

import json
import shutil
import sqlite3
import tomllib
from contextlib import closing
from pathlib import Path

import pytest

from crawler.database import CrawlDatabase
from fontsearch import Index, outputs
from fontsearch.captions.house_style import HouseStyle
from fontsearch.captions.output.series_record import FOLDER, SeriesRecord
from fontsearch.errors import UsageError
from fontsearch.glyphs import MODEL_NUMBER
from fontsearch.indexing import index_format
from fontsearch.indexing.build import build_index
from fontsearch.speech import Word
from tests.support.indexes import contents, names
from tests.support.samples import RULES, TALK, WORDS

ROOT = Path(__file__).parents[1]
SAMPLES = ROOT / "tests/samples"
RELEASES = sorted(path.name for path in SAMPLES.glob("*.*.*"))
WITH_SERIES = pytest.mark.parametrize("stored", RELEASES[1:], indirect=True)
FROM_LETTERS = ("tags", "origins", "legibility")


@pytest.fixture(params=RELEASES)
def stored(request, tmp_path, monkeypatch):
    monkeypatch.setattr("platformdirs.user_cache_path", lambda *_, **__: tmp_path / "cache")
    monkeypatch.chdir(shutil.copytree(SAMPLES / request.param, tmp_path / "stored"))
    return Path.cwd()


def load(path):
    return json.loads(Path(path).read_bytes())


def check_records(index):
    """Every field that the release exported is the same, but for what the glyph model says."""
    for record in load("export.json")["fonts"]:
        now = index.describe(record["id"])
        for was, file in zip(record.pop("files"), now["files"], strict=True):
            assert Path(file.path).read_bytes() == Path(was.pop("path")).read_bytes()
            assert was.pop("look") and file.look.model == MODEL_NUMBER
            assert {key: getattr(file, key) for key in was} == was
        same = [key for key in record if not (now["files"] and key in FROM_LETTERS)]
        assert {key: now[key] for key in same} == {key: record[key] for key in same}
    assert index.find("Harbour").tags == {"calm": 1, "ocean": 0.5, "fish": 1, "round": 1}
    assert names(index.search("angry", method="paper", top=1)) == ["=Storm"]


def check_settings(index):
    assert len(index.vectors) == len(WORDS) and set(index.form_tags) == {"round"}
    assert index.vectors.mean("fish").tolist() == [3, 1, 0, 0.5]


def test_this_release_has_samples_and_a_changelog():
    version = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]
    assert f"\n## {version}\n" in (ROOT / "CHANGELOG.md").read_text("utf-8")
    assert index_format.open_pack(SAMPLES / version / "index").format == index_format.FORMAT


def test_a_library(stored, run, monkeypatch):
    monkeypatch.setenv("FONTSEARCH_HOME", "library")
    listed = json.loads(run("sources", "--json").out)["sources"]
    counts = {source["name"]: source["fonts"] for source in listed}
    assert counts == {"tags": 3, "blocks": 1, "vectors": 0, "rules": 0}
    check_records(index := Index.open())
    check_settings(index)


def test_an_index(stored):
    before = contents(stored)
    check_records(index := Index.open("index"))
    check_settings(index)
    assert index.tags("fish")[0].tag == "fish" and len(index.search(phrase="fish")) == 4
    assert len(index.similar("Harbour")) == 2 and contents(stored) == before


@pytest.mark.parametrize("suffix", ["json", "jsonl", "csv"])
def test_an_export(stored, suffix):
    Path("rules.toml").write_text(RULES)
    build_index([f"export.{suffix}"], "again", rules="rules.toml")
    check_records(Index.open("again"))


def test_a_crawl(stored):
    records = Path("crawl/fonts.jsonl").read_bytes()
    build_index([Path("crawl")], Path("again"))
    for record, font in zip(
        map(json.loads, records.splitlines()), Index.open("again"), strict=True
    ):
        assert len(record.pop("files")) == len(font.files) and Path(font.files[0].path).is_file()
        assert {key: getattr(font, key) for key in record} == record
    Path("crawl/fonts.jsonl").unlink()
    start = font.url.replace(f"{font.id}-font", "most-popular-fonts")
    with closing(CrawlDatabase(stored / "crawl", start)) as database:
        assert [entry.font_id for entry in database.entries()][:2] == ["family-0", "family-1"]
        assert database.export() == 2
    assert Path("crawl/fonts.jsonl").read_bytes() == records


def test_a_corrected_cue_file(stored, run):
    assert run("caption", "corrected.json", "--out", "again.json").code == 0
    before, after = (load(name)["cues"] for name in ("corrected.json", "again.json"))
    for was, cue in zip(before, after, strict=True):
        for key in ("start", "end", "lines", "emphasis", "top"):
            assert cue.get(key) == was.get(key)
    assert (after[1]["font"], after[1]["phrase"]) == ("Bangers", before[1]["phrase"])
    assert after[2]["emotion"] == {"sad": 1} and after[2]["origin"]["role"] == "sad"
    assert (after[3]["font"], after[3]["phrase"]) == ("Pacifico", "sea")


@WITH_SERIES
def test_a_house_style(stored):
    style = HouseStyle.open("style.json")
    assert style.look.colour == "gold" and style.palette == load("style.json")["palette"]


@WITH_SERIES
def test_the_record_of_a_series(stored, run):
    record = SeriesRecord(Path("series"))
    assert record.palette() == load("style.json")["palette"]
    assert record.done(Path("series/one.srt")).palette["angry"] == ["Bangers"]
    shutil.copy(SAMPLES / "series-words-1.json", f"series/{FOLDER}/words-v1-key.json")
    assert record.words("key") == [Word(0.5, 0.9, "Hello"), Word(0.9, 1.4, " there.", True)]
    Path("three.srt").write_text(TALK)
    assert run("caption", "three.srt", "--out", "series/{name}.json").code == 0
    assert load("series/three.json")["cues"][1]["font"] == "Bangers"


@WITH_SERIES
def test_the_record_of_outputs(stored, monkeypatch):
    """Its keys are hashes of where the files lay, so one row is pointed at the copy."""
    output = stored / "series/one.srt"
    with closing(sqlite3.connect("outputs-v1.sqlite")) as database, database:
        keys = [outputs._key(output), outputs._checksum(output)]
        database.execute("UPDATE OR REPLACE files SET path = ? WHERE checksum = ?", keys)
    monkeypatch.setattr(outputs, "user_state_path", lambda *_, **__: stored)
    outputs.check_replaceable([output], overwrite=False)
    output.write_text("edited")
    with pytest.raises(UsageError, match="was edited"):
        outputs.check_replaceable([output], overwrite=False)
