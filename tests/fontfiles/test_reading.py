import csv
import struct
import zipfile

import pytest
from fontTools.ttLib.tables._c_m_a_p import CmapSubtable
from hypothesis import given
from hypothesis import strategies as st

from fontsearch.fontfiles import archives
from fontsearch.fontfiles.coverage import draws, missing, to_ranges
from fontsearch.fontfiles.licence_names import PERSONAL
from fontsearch.fontfiles.reading import font_paths, read_data, read_path
from tests.support.fonts import ASCII, OFL, edited, make_collection, make_font, make_zip

FONT = make_font()
UNLICENSED = make_font(licence=None)


def only_face(data):
    faces, problems = read_data(data, "sample.ttf")
    assert problems == []
    [face] = faces
    return face


@pytest.mark.parametrize("kind", ["ttf", "otf", "woff", "woff2"])
def test_every_format_gives_the_same_face(kind):
    data = make_font(
        "Plain", "Bold Italic", kind=kind, characters=ASCII + "ж", blank="Qя", fs_type=8
    )
    face = only_face(data)
    assert (face.family, face.license, face.commercial) == ("Plain", "OFL-1.1", True)
    assert (face.copyright, face.scripts) == ("Copyright 2020 The Plain Authors", ["latin"])
    file = face.file
    assert (file.style, file.weight, file.italic, file.fs_type) == ("Bold Italic", 700, True, 8)
    assert file.characters == to_ranges(map(ord, ASCII.replace("Q", "") + "ж"))
    assert face.data == data


@pytest.mark.parametrize(("kind", "found"), [("ttf", "ő10"), ("otf", "ő10"), ("woff2", "10")])
def test_a_trial_fonts_logo_is_not_a_character(kind, found):
    characters = only_face(make_font(logo="0123456789" + found, kind=kind)).file.characters
    assert missing(characters, f"Gyr {found}") == found


def test_a_font_of_one_shape_still_draws():
    assert draws(only_face(make_font(logo=ASCII)).file.characters, "Redacted")


def test_scripts_come_from_what_draws():
    russian = "".join(map(chr, range(0x410, 0x430)))
    assert only_face(make_font(characters=ASCII.upper() + russian)).scripts == ["latin", "cyrillic"]
    assert only_face(make_font(blank=russian)).scripts == ["latin"]
    assert only_face(make_font(characters="0123456789")).scripts == []


@pytest.mark.parametrize(("mac_roman", "text"), [(True, "ABC"), (False, "\uf041\uf042")])
def test_a_symbol_font_has_no_unicode_table(mac_roman, text):
    def make_symbolic(tables):
        mapped = tables.getBestCmap()
        mac, symbol = CmapSubtable.newSubtable(6), CmapSubtable.newSubtable(4)
        mac.platformID, mac.platEncID, mac.language, mac.cmap = 1, 0, 0, mapped
        symbol.platformID, symbol.platEncID, symbol.language = 3, 0, 0
        symbol.cmap = {0xF000 + point: glyph for point, glyph in mapped.items()}
        tables["cmap"].tables = [mac, symbol] if mac_roman else [symbol]
        tables["post"].formatType = 3.0

    characters = only_face(edited(make_font(characters="ABC"), make_symbolic)).file.characters
    assert missing(characters, text + "D\uf044") == "D\uf044"


@pytest.mark.parametrize(
    ("weights", "styles"),
    [
        ((100, 100, 900), [("Regular", 400), ("Light", 300), ("Bold", 700)]),
        ((400, 400, 600), [("Regular", 400), ("SemiBold", 600)]),
        ((700, 900, 900), [("Bold", 700)]),
    ],
)
def test_a_variable_font_gives_its_regular_style_first(weights, styles):
    data = make_font(axes={"wdth": (75, 75, 125), "wght": weights})
    files = [face.file for face in read_data(data, "sample").faces]
    assert [(file.style, file.weight) for file in files] == styles
    assert files[0].axes == {"wdth": 100, "wght": styles[0][1]}


def test_the_family_name_leaves_out_the_style():
    axes = {"opsz": (9, 9, 40), "wdth": (75, 75, 100), "wght": (100, 100, 900)}
    assert read_data(make_font("Ray 9pt Condensed Thin", axes=axes), "").faces[0].family == "Ray"
    assert only_face(make_font("Ray Thin", names={"typographicFamily": "Ray"})).family == "Ray"
    assert only_face(make_font("Into Light")).family == "Into Light"


def test_a_font_without_names_takes_its_files():
    def strip(tables):
        del tables["name"], tables["OS/2"]

    face = only_face(edited(FONT, strip))
    assert (face.family, face.license, face.commercial) == ("sample", None, None)


def test_a_collection_gives_each_face():
    faces = read_data(make_collection(make_font("One"), make_font("Two")), "both.ttc").faces
    assert [(face.family, face.file.face) for face in faces] == [("One", 0), ("Two", 1)]
    assert [face.family for face in read_data(FONT, "plain.ttc").faces] == ["Test Sans"]


def test_a_zip_as_they_really_come():
    members = {
        "Fancy\\GOOD.TTF": UNLICENSED,
        "__MACOSX/Fancy/._GOOD.TTF": b"\0\5\x16\7",
        "Fancy/cut.otf": FONT[:2000],
        "Fancy/????????????.ttf": b"",
        "OFL.txt": OFL.encode("utf-16"),
        "preview.png": b"",
    }
    packed = make_zip(members).replace(b"?" * 12, "ふぉんと見本".encode("cp932"))
    [face], problems = read_data(packed, "fancy.zip")
    assert (face.source, face.license, face.license_text) == (
        "fancy.zip/Fancy/GOOD.TTF",
        "OFL-1.1",
        OFL,
    )
    assert [problem.split(": ")[0] for problem in problems] == [
        "fancy.zip/Fancy/cut.otf",
        "fancy.zip/Fancy/ふぉんと見本.ttf",
    ]


def test_archive_limits(monkeypatch):
    def problem(*args):
        [line] = read_data(make_zip(*args), "a.zip").problems
        return line

    assert "2,000 files" in problem({f"{n}.txt": "" for n in range(2001)})
    assert "other than deflate" in problem({"a.ttf": FONT}, zipfile.ZIP_BZIP2)
    assert "holds no TTF" in problem({"a.txt": ""})
    monkeypatch.setattr(archives, "UNPACKED_LIMIT", 2**20)
    assert "more than 1 MB" in problem({"a.ttf": bytes(2**20), "b.ttf": FONT})


def test_headers_that_claim_too_much_are_refused():
    woff2 = bytearray(make_font(kind="woff2"))
    struct.pack_into(">L", woff2, 16, 2**31)
    assert "128 MB" in read_data(bytes(woff2), "a").problems[0]
    assert "limit is 256" in read_data(b"ttcf\0\1\0\0\xff\xff\xff\xff" + bytes(20), "a").problems[0]


SAMPLES = [make_font(kind=kind, characters="abc") for kind in ("ttf", "otf", "woff", "woff2")]


@given(
    st.sampled_from([*SAMPLES, make_zip({"a.ttf": SAMPLES[0]})]),
    st.lists(st.tuples(st.floats(0, 0.999), st.integers(0, 255)), max_size=8),
    st.sampled_from([1, 1, 0.9, 0.3]),
)
def test_damage_is_reported_and_never_raised(sample, changes, share):
    data = bytearray(sample)
    for place, value in changes:
        data[int(place * len(data))] = value
    faces, problems = read_data(bytes(data[: int(share * len(data))]), "damaged")
    assert faces or problems[0].startswith("damaged")


def test_a_folder(tmp_path):
    (tmp_path / "inner").mkdir()
    for name in ("B.TTF", "._B.TTF", "inner/a.Zip", "notes.txt"):
        (tmp_path / name).write_bytes(FONT)
    assert list(font_paths(tmp_path)) == [tmp_path / "B.TTF", tmp_path / "inner/a.Zip"]
    assert read_path(tmp_path / "B.TTF").faces[0].file.path == str(tmp_path / "B.TTF")
    assert "cannot be read" in read_path(tmp_path / "gone.ttf").problems[0]


@pytest.mark.parametrize(
    ("font", "beside", "licence"),
    [
        (UNLICENSED, {"OFL.txt": OFL, "OFL-FAQ.txt": "non-commercial"}, "OFL-1.1"),
        (UNLICENSED, {"OFL.txt": OFL, "Read Me.TXT": "Free for personal use."}, PERSONAL),
        (UNLICENSED, {"OFL.txt": OFL, "LICENSE": "Apache License 2.0"}, None),
        (UNLICENSED, {"another.LICENSE.txt": OFL}, None),
        (UNLICENSED, {"a.LICENSE.txt": "MIT License", "OFL.txt": OFL}, "MIT"),
        (make_font(licence="See our EULA."), {"LICENSE": "MIT License"}, "See our EULA."),
        (make_font("Swash PERSONAL USE"), {}, PERSONAL),
    ],
    ids=range(7),
)
def test_whose_word_on_the_licence_counts(tmp_path, font, beside, licence):
    (tmp_path / "a.ttf").write_bytes(font)
    for name, text in beside.items():
        (tmp_path / name).write_text(text)
    assert read_path(tmp_path / "a.ttf").faces[0].license == licence


def test_real_fonts(shared):
    with (shared / "google-fonts" / "families.csv").open(encoding="utf-8") as table:
        files = {row["family"]: row["file"] for row in csv.DictReader(table)}
    for family in ("Bangers", "DM Sans", "Encode Sans", "Playfair", "Raleway", "Roboto Flex"):
        face = read_path(shared / "google-fonts" / files[family]).faces[0]
        assert (face.family, face.file.weight) == (family, 400)
        assert draws(face.file.characters, ASCII)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"<!DOCTYPE html><title>Not found</title>", "a web page"),
        (b"%!PS-AdobeFont-1.0: Ray 001.000", "Type 1"),
        (b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
    ],
)
def test_what_only_has_a_fonts_name_is_told_by_what_it_is(content, cause):
    [problem] = read_data(content, "ray.otf").problems
    assert cause in problem


@pytest.mark.parametrize("others", [{}, {"Ray.ttf": FONT}])
def test_a_zip_within_a_zip_is_reported(others):
    faces, [problem] = read_data(make_zip({"web.zip": make_zip({"a.ttf": FONT}), **others}), "all")
    assert len(faces) == len(others)
    assert problem.startswith("all/web.zip: is a zip within a zip")
