"""What the bundled catalogue says of its families, whatever the ranking makes of it."""

import re
from io import BytesIO

import pytest
from msgspec.structs import replace
from PIL import Image

from fontsearch import Filters, Index
from fontsearch.fontfiles.coverage import draws, from_ranges
from fontsearch.indexing.sourcefiles import CATALOGUE
from fontsearch.records import Font, FontFile
from fontsearch.search import specimens
from fontsearch.search.specimens import specimen
from fontsearch.tags import family_key
from tests.support.characters import characters_of


@pytest.fixture(scope="module")
def fonts():
    return {font.name: font for font in Index.open(CATALOGUE)}


def style(font, name):
    return next(file for file in font.files if file.style == name)


def test_it_holds_every_text_family(fonts):
    assert len(fonts) >= 1800 and {"Geist", "M PLUS Rounded 1c"} <= fonts.keys()
    assert not [name for name in fonts if re.search("Barcode|Redacted|Emoji|Icons|Symbols", name)]
    assert len(fonts["Poppins"].files) == 18 and fonts["Fraunces"].axes["opsz"] == (9, 144)


def test_each_style_has_an_address_of_its_own(fonts):
    for font in fonts.values():
        shape = rf"https://fonts\.gstatic\.com/s/{family_key(font.name)}/v\d+/[\w-]+\.[ot]tf"
        assert all(re.fullmatch(shape, file.url) for file in font.files), font.name
        assert len({file.url for file in font.files}) == len(font.files), font.name


def test_a_seen_family_has_a_picture_and_terms_and_an_unseen_one_no_look(fonts):
    for font in fonts.values():
        if font.unseen:
            assert not any(file.look for file in font.files), font.name
        else:
            assert not font.files[0].look.estimated and font.license and font.commercial, font.name
            assert specimen(font, font.files[-1]), font.name


def test_a_bundled_family_lists_the_styles_that_are_not_on_disk(fonts):
    assert [file.style for file in fonts["Baloo 2"].files if file.path] == ["Bold"]
    assert len(fonts["Baloo 2"].files) == 5


def test_estimated_bolds_are_bolder_and_italics_more_slanted(fonts):
    pairs = [
        (file.look.tags.get(word, 0), font.files[0].look.tags.get(word, 0))
        for font in fonts.values()
        for file in font.files
        if file.look and file.look.estimated and (file.italic or file.weight >= 700)
        for word in ["slanted" if file.italic else "bold"]
    ]
    assert len(pairs) > 300 and sum(new > old for new, old in pairs) > 0.97 * len(pairs)


def test_retired_names_lead_to_living_families(fonts):
    former = {name: font.name for font in fonts.values() for name in font.former_names}
    assert former["Ek Mukta"] == "Mukta" and fonts.keys().isdisjoint(former)
    assert "Pushster" in fonts["Lobster"].stands_in_for


def test_shared_latin_letters_point_straight_to_the_best_known(fonts):
    assert fonts["Rasa"].same_latin_as == "Yrsa"
    assert fonts["Noto Naskh Arabic"].same_latin_as == "Noto Serif"
    assert fonts["Hind Madurai"].same_latin_as == "Hind"
    heads = {font.same_latin_as for font in fonts.values()} - {None}
    assert not [name for name in heads if fonts[name].same_latin_as]


def test_no_family_is_credited_with_every_ideograph(fonts):
    for font in fonts.values():
        points = from_ranges(characters_of(font, None))
        assert sum(0x4E00 <= point < 0xA000 for point in points) < 14_000, font.name
    assert draws(characters_of(fonts["Cherry Bomb One"], None), "ありがとう")
    assert not draws(characters_of(fonts["Cherry Bomb One"], None), "新")


def test_a_japanese_greeting_finds_no_simplified_chinese_font():
    hits = Index.open(CATALOGUE).search("happy", top=500, filters=Filters(text="謹賀新年"))
    assert sum("japanese" in hit.font.scripts for hit in hits) > 40
    assert not [hit.font.name for hit in hits if "chinese-simplified" in hit.font.scripts]


@pytest.mark.parametrize(
    ("name", "asked", "script", "shown"),
    [
        ("Poppins", "Bold", None, ("latin", "Bold")),
        ("Poppins", "Medium Italic", "latin-ext", ("latin", "Italic")),
        ("Poppins", "Bold", "devanagari", ("devanagari", "Regular")),
        ("Amiri", "Regular", "arabic", ("arabic", "Regular")),
        ("Noto Serif JP", "Black", "japanese", ("japanese", "Black")),
        ("Abel", "Regular", "arabic", ("latin", "Regular")),
    ],
)
def test_a_specimen_says_what_it_shows(fonts, name, asked, script, shown):
    found = specimen(fonts[name], style(fonts[name], asked), script)
    assert (found.script, found.file.style) == shown
    assert Image.open(BytesIO(found.picture)).height == specimens.LINE_HEIGHT


def test_a_namesake_borrows_no_specimen(fonts):
    assert specimen(Font(name="Abel", files=[FontFile()]), FontFile()) is None
    assert specimen(replace(fonts["Abel"], name="Cain"), None) is None
    assert specimens.PATH.stat().st_size <= 5_000_000
