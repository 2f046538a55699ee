import json
import shutil
from pathlib import Path

import pytest

from fontsearch import Index
from fontsearch.indexing import index_format
from fontsearch.indexing.joining import across_sources
from fontsearch.records import Font, FontFile
from tests.support.indexes import contents, listed, names, real_font, write_records

SAMPLES = Path(__file__).parents[1] / "samples"
AXOLOTL = {"name": "Axolotl", "tags": ["salamander", "pond", "amphibian"]}


def test_adding_listing_and_removing(run, home, tmp_path):
    table = write_records(tmp_path / "pond.jsonl", [AXOLOTL])
    assert run("index", table).code == run("index", table).code == 0
    found = listed(run("query", "--phrase", "salamander", "--json"))
    assert found[0] == "Axolotl" and len(found) == 10
    [source] = json.loads(run("sources", "--json").out)["sources"]
    assert (source["name"], source["fonts"]) == ("pond", 1)
    assert run("sources", "--remove", "lake").code == 1
    assert run("sources", "--remove", "pond").code == 0
    assert "Axolotl" not in listed(run("query", "--phrase", "salamander", "--json"))
    assert table.exists()


def test_out_leaves_the_library_alone(run, home, tmp_path):
    assert run("index", write_records(tmp_path / "a.jsonl"), "--out", tmp_path / "out").code == 0
    assert not home.exists() and len(Index.open(tmp_path / "out")) == 5


def test_installed_fonts_stay_where_they_are(run, home, tmp_path, monkeypatch):
    installed = tmp_path / "share/fonts/rye.woff2"
    installed.parent.mkdir(parents=True)
    installed.write_bytes(real_font("rye"))
    monkeypatch.setattr("sys.platform", "linux")
    for variable in ("XDG_DATA_DIRS", "XDG_DATA_HOME", "HOME"):
        monkeypatch.setenv(variable, str(tmp_path / "share"))
    assert run("index", "--system").code == 0
    assert [font.files[0].path for font in Index.open() if font.name == "Rye"] == [str(installed)]
    assert run("sources", "--remove", "system").code == 0 and installed.exists()


def test_files_under_other_terms_do_not_borrow_a_licence():
    def family(licence):
        return [Font(name="Rye", id="rye", license=licence, files=[FontFile(characters=[65, 91])])]

    joined = across_sources([family("OFL-1.1"), family(None)])
    assert [(font.id, font.license) for font in joined] == [("rye", "OFL-1.1"), ("rye-2", None)]


def test_a_stored_library_opens_and_mends_its_index(home):
    (home / "sources").mkdir(parents=True)
    shutil.copy(SAMPLES / "source-1.json", home / "sources/pond.json")
    (home / index_format.INDEX_FILE).write_bytes(b"damaged")
    assert names(Index.open().search(phrase="salamander"))[0] == "Axolotl"


@pytest.mark.parametrize("sample", ["index-1", "export-1.json", "export-1.csv"])
def test_stored_samples_keep_opening(run, tmp_path, sample):
    folder = SAMPLES / sample
    if folder.is_file():
        folder = tmp_path
        assert run("index", SAMPLES / sample, "--out", folder).code == 0
    index = Index.open(folder)
    assert len(index) == 6
    assert names(index.search("angry", method="paper"))[0] == "Storm"
    assert names(index.search(phrase="elegant"))[0] == "Great Vibes"
    assert index.tags("furious")[0].tag == "angry"


@pytest.mark.parametrize(
    "namesake",
    [
        {"tags": ["dingbat", "happy", "cute"]},
        {"tags": ["horror", "blood", "evil"], "license": "Free for personal use only"},
        {"tags": ["horror", "blood", "evil"], "files": ["http://127.0.0.1/rye.bold.ttf"]},
    ],
)
def test_a_namesake_does_not_harm_a_catalogue_family(run, tmp_path, namesake):
    before = Index.open().find("rye")
    run("index", write_records(tmp_path / "a.jsonl", [AXOLOTL, {"name": "Rye", **namesake}]))
    after = Index.open().find("rye")
    assert (after.license, after.commercial, after.files) == (before.license, True, before.files)


def test_indexing_a_place_again_names_what_left(run, tmp_path):
    table = tmp_path / "pond.jsonl"
    run("index", write_records(table, [AXOLOTL]))
    assert "no longer holds Axolotl" in run("index", write_records(table)).err
    assert run("sources", "--remove", table).code == 0


def test_indexing_an_unchanged_source_again_writes_nothing(run, home, tmp_path):
    (tmp_path / "rye.woff2").write_bytes(real_font("rye"))
    places = tmp_path / "rye.woff2", write_records(tmp_path / "tags.jsonl")
    first, before = run("index", *places), contents(home)
    assert run("index", *places).out == first.out and contents(home) == before
    # The later source leads, so another order is a change.
    assert run("index", places[0]).code == 0 and contents(home) != before
