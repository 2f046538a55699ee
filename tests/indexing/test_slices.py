import json
from io import BytesIO
from pathlib import Path

import pytest
from fontTools.feaLib.builder import addOpenTypeFeaturesFromString
from fontTools.ttLib import TTFont

from fontsearch import Index
from fontsearch.fontfiles import merging
from fontsearch.fontfiles.coverage import draws
from fontsearch.fontfiles.opening import open_font
from fontsearch.records import FontFile
from tests.support.fonts import ASCII, cut, edited, make_font, make_zip
from tests.support.indexes import listed, real_font
from tests.support.site import Reply, Site

RUSSIAN = "".join(map(chr, range(0x410, 0x450)))
# Like real slices, they overlap.
PARTS = {"latin": ASCII + " ó", "latin-ext": "A ŁłŹź", "cyrillic": "A " + RUSSIAN}
TEXT = "AVATAR Łódź Москва"


@pytest.fixture(scope="module")
def slices():
    font = real_font("lora")
    return {f"{part}.woff2": cut(font, text, "Sliced") for part, text in PARTS.items()}


def save(folder, files):
    folder.mkdir()
    for name, data in files.items():
        (folder / name).write_bytes(data)
    return folder


def changed(slices, change):
    return {name: edited(data, change) for name, data in slices.items()}


def set_names(tables, names):
    for number, name in names.items():
        tables["name"].removeNames(nameID=number)
        if name:
            tables["name"].setName(name, number, 3, 1, 0x409)


@pytest.fixture
def indexed(run, tmp_path):
    def call(source, out="index"):
        outcome = run("index", source, "--out", tmp_path / out)
        assert outcome.code == 0 and "warning" not in outcome.err and "left out" not in outcome.err
        return list(Index.open(tmp_path / out))

    return call


@pytest.mark.parametrize("zipped", [False, True])
def test_slices_are_one_font_in_search_and_export(run, indexed, slices, tmp_path, zipped):
    files = slices | {
        f"{name}.woff": edited(data, lambda tables: setattr(tables, "flavor", "woff"))
        for name, data in slices.items()
    }
    [font] = indexed(save(tmp_path / "web", {"a.zip": make_zip(files)} if zipped else files))
    [file] = font.files
    assert (font.license, font.scripts) == ("OFL-1.1", ["latin", "cyrillic"])
    merged, whole = (open_font(each, file, 200) for each in (Path(file.path), real_font("lora")))
    assert merged.getlength("AVATAR") == whole.getlength("AVATAR")
    assert sum(merged.getmask(TEXT)) == pytest.approx(sum(whole.getmask(TEXT)), rel=0.02)
    run("export", "--index", tmp_path / "index", "--out", tmp_path / "all.json")
    assert len(indexed(tmp_path / "all.json", "again")[0].files) == 1
    for index in ("index", "again"):
        asked = ["--emotion", "sad", "--text", TEXT, "--json", "--index", tmp_path / index]
        assert listed(run("query", *asked)) == ["Sliced"]


def test_a_table_may_list_the_slices(indexed, slices, tmp_path):
    table = save(tmp_path / "web", slices) / "mine.json"
    table.write_text(json.dumps([{"name": "Mine", "files": list(slices)}]))
    [font] = indexed(table)
    assert len(font.files) == 1 and font.scripts == ["latin", "cyrillic"]


def test_downloaded_slices_are_merged(run, slices, tmp_path):
    with Site() as site:
        site.intercept = lambda path: Reply(body=slices[path[1:]])
        files = [{"url": f"{site.origin}/{name}"} for name in slices]
        record = {"name": "Sliced", "tags": ["calm", "warm", "soft"], "files": files}
        (table := tmp_path / "mine.json").write_text(json.dumps([record]))
        run("index", table, "--out", tmp_path / "index")
        [line] = run("download", "Sliced", "--index", tmp_path / "index").out.splitlines()
    [file] = Index.open().find("Sliced").files
    assert line.endswith(file.path) and draws(file.characters, TEXT)


def test_each_weight_is_a_style_of_the_one_family(indexed, slices, tmp_path):
    def lighten(tables):
        set_names(tables, {1: "Sliced Light", 16: None, 17: None})
        tables["OS/2"].usWeightClass = 300

    light = {f"300-{name}": data for name, data in changed(slices, lighten).items()}
    [font] = indexed(save(tmp_path / "web", slices | light))
    assert [file.style for file in font.files] == ["Regular", "Light"]
    assert font.files[0].characters == font.files[1].characters


def test_they_are_merged_again_only_when_they_change(indexed, slices, tmp_path, monkeypatch):
    folder = save(tmp_path / "web", slices)
    [first] = indexed(folder)
    with monkeypatch.context() as patch:
        patch.setattr(merging, "merge_slices", None)
        assert indexed(folder) == [first]
    Path(first.files[0].path).unlink()
    assert indexed(folder) == [first]
    (folder / "cyrillic.woff2").unlink()
    assert indexed(folder)[0].scripts == ["latin"]


def test_slices_beside_their_whole_font_add_nothing(indexed, slices, tmp_path):
    whole = cut(real_font("lora"), "".join(PARTS.values()), "Sliced")
    [font] = indexed(save(tmp_path / "web", slices | {"whole.woff2": whole}))
    assert [Path(file.path).read_bytes() for file in font.files] == [whole]


def test_another_design_under_the_same_names_is_not_merged(indexed, slices, tmp_path):
    def pose(tables):
        tables["name"] = TTFont(BytesIO(slices["latin.woff2"]))["name"]

    other = edited(cut(real_font("pacifico"), ASCII), pose)
    [font] = indexed(save(tmp_path / "web", slices | {"other.woff2": other}))
    assert len(font.files) == 2 and Path(font.files[1].path).read_bytes() == other


def test_slices_that_cannot_be_merged_are_reported(run, slices, tmp_path):
    odd = cut(real_font("lora"), RUSSIAN, "Sliced")
    odd = edited(odd, lambda tables: setattr(tables["head"], "unitsPerEm", 999))
    outcome = run("index", save(tmp_path / "web", slices | {"cyrillic.woff2": odd}))
    assert outcome.code == 0 and "Sliced Regular: its 3 files cannot be merged" in outcome.err


@pytest.mark.parametrize("weight", [400, 900])
def test_a_variable_font_keeps_its_weights_and_their_kerning(tmp_path, weight):
    kerning = """feature kern {
        pos u00041 u00056 (wght=400:-50 wght=900:-200);
        pos u00413 u00414 (wght=400:-20 wght=900:100);
    } kern;"""
    whole = make_font(characters=ASCII + RUSSIAN, axes={"wght": (100, 400, 900)})
    whole = edited(whole, lambda tables: addOpenTypeFeaturesFromString(tables, kerning))
    folder = save(tmp_path / "web", {"a": cut(whole, ASCII), "b": cut(whole, RUSSIAN)})
    merged = merging.merge_slices([folder / "a", folder / "b"])
    ours, right = (
        open_font(each, FontFile(axes={"wght": weight}), 100) for each in (merged, whole)
    )
    for text in ("AV", "ГД"):
        assert ours.getlength(text) == right.getlength(text)
        assert bytes(ours.getmask(text)) == bytes(right.getmask(text))


def test_compact_outlines_merge_too(tmp_path):
    whole = make_font(characters=ASCII + RUSSIAN, kind="otf")
    folder = save(tmp_path / "web", {"a": cut(whole, ASCII), "b": cut(whole, RUSSIAN)})
    merged = merging.merge_slices([folder / "a", folder / "b"])
    ours, right = (open_font(each, FontFile(), 100).getmask("AГ") for each in (merged, whole))
    assert bytes(ours) == bytes(right)


def test_slices_may_be_named_one_by_one_and_removed_whole(run, slices, tmp_path, home):
    paths = sorted(save(tmp_path / "web", slices).iterdir())
    assert "left out" not in run("index", *paths).err
    assert Index.open().find("Sliced").scripts == ["latin", "cyrillic"]
    for path in paths:
        assert run("sources", "--remove", path).code == 0
    assert not list((home / "fonts").iterdir())
