"""A name means the user's own copy, in any of its languages."""

import json
from pathlib import Path

import pytest

from fontsearch import Index
from fontsearch.captions import Cue, read_cues, style_cues, write_cues
from fontsearch.captions.typesetting.pool import FontPool
from fontsearch.errors import FontsearchError
from fontsearch.indexing.library import add_sources
from tests.support.fonts import ASCII, OFL, cut, edited
from tests.support.indexes import listed, real_font, write_records
from tests.support.serving import serving

APACHE = "Licensed under the Apache License, Version 2.0"
LOCAL = "見本ゴシック"


def copy_of(family, licence=APACHE, style="Regular", local=None, design="lora"):
    def change(tables):
        for number in (2, 13, 14, 17):
            tables["name"].removeNames(nameID=number)
        tables["name"].setName(style, 2, 3, 1, 0x409)
        tables["name"].setName(licence, 13, 3, 1, 0x409)
        if local:
            tables["name"].setName(local, 16, 3, 1, 0x411)

    return edited(cut(real_font(design), ASCII, family), change)


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    folder, home = tmp_path_factory.mktemp("mine"), tmp_path_factory.mktemp("home")
    files = {
        "a": copy_of("Open Sans"),
        "b": copy_of("Open Sans", style="Bold", design="anton"),
        "c": copy_of("Bangers"),
        "d": copy_of("Chewy"),
        "f": copy_of("Oswald", OFL),
        "e": copy_of("Sample Gothic", local=LOCAL),
    }
    for name, data in files.items():
        (folder / f"{name}.woff2").write_bytes(data)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("FONTSEARCH_HOME", str(home))
        add_sources([folder])
    return home.resolve()


@pytest.fixture(autouse=True)
def in_library(home, library, monkeypatch):
    monkeypatch.setenv("FONTSEARCH_HOME", str(library))


def cue(**fields):
    return Cue(start=0, end=1, lines=["Hello."], emotion={"neutral": 1}, phrase="", **fields)


@pytest.mark.parametrize(
    ("name", "family", "style"),
    [
        ("Open Sans", "Open Sans", "Regular"),
        ("open-sans", "Open Sans", "Regular"),
        ("OPENSANS bold", "Open Sans", "Bold"),
        ("Bangers", "Bangers", "Regular"),
        ("Chewy", "Chewy", "Regular"),
        (LOCAL, "Sample Gothic", "Regular"),
        ("見本 ｺﾞｼｯｸ", "Sample Gothic", "Regular"),
    ],
)
def test_a_pin_or_a_typed_font_is_the_users_copy(library, tmp_path, name, family, style):
    for styled in (style_cues([cue()], fonts={"neutral": name}), style_cues([cue(font=name)])):
        write_cues(styled, tmp_path / "cues.json")
        [again] = style_cues(read_cues(tmp_path / "cues.json"))
        face = FontPool(Index.open(), embeddable=True).of(again)
        assert (again.font, face.file.style) == (family, style)
        assert face.path.is_relative_to(library)


def test_a_style_that_is_not_on_disk_is_not_swapped_for_another():
    assert style_cues([cue()], fonts={"neutral": "Oswald"})[0].font == "Oswald"
    with pytest.raises(FontsearchError, match="Oswald Bold: is not on disk"):
        style_cues([cue()], fonts={"neutral": "Oswald Bold"})


def test_the_catalogues_namesake_keeps_its_id_and_is_the_one_to_download():
    assert Index.open().find("Open Sans").license == "Apache-2.0"
    assert Index.open().find("open-sans").license == "OFL-1.1"
    assert Index.open().find("Open Sans", to_download=True).id == "open-sans"
    assert Index.open().find(LOCAL, to_download=True).name == "Sample Gothic"


def test_a_local_name_in_show_similar_and_the_page(run):
    assert json.loads(run("show", LOCAL, "--json").out)["local_names"] == [LOCAL]
    assert listed(run("similar", LOCAL, "--json")) == listed(
        run("similar", "sample-gothic", "--json")
    )
    with serving() as client:
        assert client.get("/api/font", params={"font": LOCAL}).json()["name"] == "Sample Gothic"
        assert client.get("/api/file", params={"font": "Open Sans"}).status_code == 200


@pytest.mark.parametrize("kind", ["json", "csv"])
def test_a_local_name_joins_a_table_and_survives_an_export(run, tmp_path, kind):
    font = Index.open().find(LOCAL).files[0].path
    table = write_records(tmp_path / "a.jsonl", [{"name": LOCAL, "tags": ["fish", "sea", "boat"]}])
    run("index", font, table, "--out", tmp_path / "first")
    run("export", "--index", tmp_path / "first", "--out", tmp_path / f"all.{kind}")
    run("index", tmp_path / f"all.{kind}", "--out", tmp_path / "second")
    index = Index.open(tmp_path / "second")
    assert len(index) == 1 and index.find(LOCAL) == index.find("Sample Gothic")
    assert "fish" in index.find(LOCAL).tags and Path(index.find(LOCAL).files[0].path).is_file()
