"""Find the characters that really draw: a mapped glyph may be blank, or a stand-in."""

import string
import struct
import unicodedata
from collections import defaultdict
from collections.abc import Callable
from itertools import pairwise

from fontTools.ttLib import TTFont
from PIL.ImageFont import FreeTypeFont

from fontsearch.fontfiles.coverage import is_invisible, to_ranges

PROBE_SIZE = 32
_ASCII = range(0x21, 0x7F)
_ALWAYS_DRAWN = {*_ASCII, *map(ord, "àçéíñöüßøý")}
_ALPHABETS = range(0x530)
_SYMBOLS = range(0xF021, 0xF100)
_KANJI_AND_HANGUL = range(0x3400, 0xD7A4)
_UNMAPPED = 0x10FFFE
# Trial fonts put one logo in place of their digits or punctuation. No honest design gives this
# many different characters the same picture.
_STAND_IN_USES = 8
# In bytes: a TrueType glyph of two points, and a CFF glyph that only states its width.
_TINY_GLYPH, _TINY_CHARSTRING = 20, 6

_Picture = tuple[tuple[int, int], bytes]


def drawn_characters(tables: TTFont, font: FreeTypeFont) -> list[int]:
    """Draws the commonest and the doubtful glyphs, and takes the outline tables' word for the rest."""
    glyphs = _glyph_numbers(tables)
    has_outline = _outline_test(tables)
    if glyphs:
        verdicts = {point: has_outline(glyph) for point, glyph in glyphs.items() if glyph}
    else:
        # With no Unicode table FreeType falls back on another, and only drawing shows which.
        verdicts = dict.fromkeys([*_ASCII, *_SYMBOLS])
    pictures = {
        point: _picture(font, point)
        for point, verdict in verdicts.items()
        if verdict is None or (verdict and point in _ALWAYS_DRAWN)
    }
    false = {None, *_stand_ins(pictures)}
    if len(false) > 1:
        pictures |= {point: _picture(font, point) for point in verdicts if point in _ALPHABETS}
    if not glyphs:
        false.add(_picture(font, _UNMAPPED))
    blank = {point for point, picture in pictures.items() if picture in false}
    blank_glyphs = {glyphs[point] for point in blank if point in glyphs}
    blank.update(
        point
        for point, verdict in verdicts.items()
        if verdict is False or glyphs.get(point) in blank_glyphs
    )
    return to_ranges(
        point
        for point in verdicts.keys() - blank
        # An accented letter is usually built on the plain one, and is as blank as that is.
        if point in _KANJI_AND_HANGUL or not (is_invisible(chr(point)) or _plain(point) in blank)
    )


def _plain(point: int) -> int:
    return ord(unicodedata.normalize("NFD", chr(point))[0]) if point < 0x2000 else point


def _glyph_numbers(tables: TTFont) -> dict[int, int]:
    # With numbers for names, fontTools need not work out what every glyph is called.
    tables.setGlyphOrder(list(range(tables["maxp"].numGlyphs)))
    mapped = (tables.getBestCmap() if "cmap" in tables else None) or {}
    return {point: glyph for point, glyph in mapped.items() if isinstance(glyph, int)}


def _outline_test(tables: TTFont) -> Callable[[int], bool | None]:
    """Whether a glyph has an outline, from its stored size; None when only drawing can tell."""
    for tag in ("CFF ", "CFF2"):
        if tag in tables:
            ends = tables[tag].cff.topDictIndex[0].CharStrings.charStringsIndex.offsets
            return lambda glyph: ends[glyph + 1] - ends[glyph] > _TINY_CHARSTRING or None
    entry = tables.reader.tables["glyf"]
    if tables.flavor == "woff2" and entry.transformed:
        # Rebuilding WOFF2 outlines in Python is slow, and their contour counts come first.
        packed = entry.loadData(tables.reader.transformBuffer)
        contours = struct.unpack_from(f">{tables['maxp'].numGlyphs}h", packed, 36)
        return lambda glyph: contours[glyph] != 0
    sizes = [end - start for start, end in pairwise(tables["loca"].locations)]
    return lambda glyph: (
        glyph < len(sizes) and sizes[glyph] > 0 and (sizes[glyph] > _TINY_GLYPH or None)
    )


def _picture(font: FreeTypeFont, point: int) -> _Picture | None:
    try:
        mask = font.getmask(chr(point), "L")
    except OSError:  # One damaged glyph does not spoil the others.
        return None
    return (mask.size, bytes(mask)) if mask.getbbox() else None


def _stand_ins(pictures: dict[int, _Picture | None]) -> list[_Picture | None]:
    uses: defaultdict[_Picture | None, set[str]] = defaultdict(set)
    for point, picture in pictures.items():
        if point in _ALWAYS_DRAWN:
            uses[picture].add(chr(point))
    letters = set(string.ascii_letters)
    shapes = sum(1 for characters in uses.values() if characters & letters)
    # A font of blocks or scribbles has few shapes on purpose.
    if shapes < 20:
        return []
    return [picture for picture, characters in uses.items() if len(characters) >= _STAND_IN_USES]
