import string

import pytest
from fontTools.pens.ttGlyphPen import TTGlyphPen

from fontsearch.fontfiles.coverage import missing
from fontsearch.fontfiles.reading import read_data
from tests.support.fonts import ASCII, edited, make_font

KINDS = ["ttf", "otf", "woff2"]
KANJI = "".join(map(chr, range(0x4E00, 0x4E40)))


def lacking(text, **options):
    [face] = read_data(make_font(**options), "trial").faces
    return set(missing(face.file.characters, text))


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("logo", ["4", "&@", "4&!?@", "Qz", "[]", "éñ", "4ж€語", string.digits])
def test_a_logo_is_no_character_however_few_it_replaces(kind, logo):
    assert lacking(ASCII + logo, logo=logo, kind=kind) == set(logo)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("shared", ["#4", "&?!", "aqz", ".,:;()[]", KANJI[:9]])
def test_nor_is_a_plain_shape_that_unrelated_characters_share(kind, shared):
    text = ASCII + KANJI
    assert lacking(text, characters=text, alike=[shared], kind=kind) == set(shared)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    "alike",
    [
        ["Il1|", "O0", "S5", "-_~‐‑–—", "'`’´", "([{", "HK"],
        [letter + letter.lower() for letter in string.ascii_uppercase],
        ["eéèêëEÉÈÊË", "AΑА", "oοоօ", "ĺÍ"],
    ],
    ids=["look-alikes", "capitals only", "no accents, and other scripts"],
)
def test_honest_fonts_share_shapes_too(kind, alike):
    assert lacking(ASCII + "".join(alike), alike=alike, kind=kind) == set()


def test_a_logo_may_be_moved_and_squeezed_to_fit():
    def fit(tables):
        for step, char in enumerate("&@%"):
            glyph = tables["glyf"][f"u{ord(char):05X}"]
            glyph.coordinates.scale((1 - step / 20, 1))

    font = edited(make_font("Swash DEMO", logo="&@%"), fit)
    assert missing(read_data(font, "trial").faces[0].file.characters, ASCII) == "%&@"


def test_a_letter_keeps_its_shape_when_another_is_drawn_with_it():
    assert lacking("oîpð", alike=["oî"], characters=ASCII + "ð") == {"î"}


@pytest.mark.parametrize("replaced", "4&.R")
def test_a_small_word_may_replace_one_character_of_a_trial_font(replaced):
    def mark(tables):
        pen = TTGlyphPen(None)
        for left in range(50, 450, 32):
            pen.moveTo((left, 300))
            for corner in (left, 380), (left + 16, 380), (left + 16, 300):
                pen.lineTo(corner)
            pen.closePath()
        tables["glyf"][f"u{ord(replaced):05X}"] = glyph = pen.glyph()
        glyph.recalcBounds(None)

    font = edited(make_font("Swash DEMO"), mark)
    assert missing(read_data(font, "trial").faces[0].file.characters, ASCII) == replaced


@pytest.mark.parametrize("kind", KINDS)
def test_control_characters_may_show_anything(kind):
    shared = "-\x02\x10\x11\x12\x13\x14\x15"
    assert lacking(ASCII, alike=[shared], kind=kind) == set()


@pytest.mark.parametrize("kind", KINDS)
def test_a_logo_is_found_among_the_rarer_accented_letters(kind):
    assert lacking("éőŵ", logo="őŵ", characters=ASCII + "é", kind=kind) == set("őŵ")
