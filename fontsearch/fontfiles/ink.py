"""Find the characters that really draw: a mapped glyph may be blank, or a stand-in."""

import struct
import unicodedata
from collections import Counter
from collections.abc import Callable, Hashable, Mapping
from typing import NamedTuple

from fontTools.ttLib import TTFont
from PIL.ImageFont import FreeTypeFont

from fontsearch.fontfiles.coverage import is_invisible, to_ranges
from fontsearch.fontfiles.opening import UNMAPPED

PROBE_SIZE = 32
_ASCII = range(0x21, 0x7F)
_COMMON = {*_ASCII, *map(ord, "àçéíñöüßøý")}
_SYMBOLS = range(0xF021, 0xF100)
_KANJI_AND_HANGUL = range(0x3400, 0xD7A4)
# Trial fonts put one logo in place of their digits, punctuation or accents. No honest design gives
# this many characters one shape, except a font of blocks or scribbles, which has few shapes at all.
_STAND_IN_USES, _FEW_SHAPES = 8, 20
# In bytes: a TrueType glyph of two points, and a CFF glyph that only states its width.
_TINY_GLYPH, _TINY_CHARSTRING = 20, 6


class _Outlines(NamedTuple):
    """What the stored outlines tell of a glyph, by its number, without drawing it."""

    has_ink: Callable[[int], bool | None]
    """None when only drawing can tell."""
    identity: Callable[[int], Hashable]
    """Equal for glyphs that are copies of each other."""


def drawn_characters(tables: TTFont, font: FreeTypeFont) -> list[int]:
    """Draws common and doubtful glyphs, and takes the outline tables' word for the rest."""
    glyphs = _glyph_numbers(tables)
    if not glyphs:
        # With no Unicode table FreeType falls back on another, and only drawing shows which.
        nothing = None, _picture(font, ord(UNMAPPED))
        return to_ranges(p for p in (*_ASCII, *_SYMBOLS) if _picture(font, p) not in nothing)
    outlines = _outlines(tables)
    verdicts = {point: outlines.has_ink(glyph) for point, glyph in glyphs.items()}
    pictures = {
        point: _picture(font, point)
        for point, verdict in verdicts.items()
        if verdict is None or (verdict and point in _COMMON)
    }
    common = {point: picture for point, picture in pictures.items() if picture and point in _COMMON}
    # Hinting draws copies differently from one kind of character to the next, so both are compared.
    copies = {point: outlines.identity(glyphs[point]) for point in common}
    false = {copies[point] for point in _stand_ins(common) | _stand_ins(copies)}
    blank = {point for point, verdict in verdicts.items() if verdict is False}
    blank.update(point for point, picture in pictures.items() if picture is None)
    if false:
        blank.update(point for point, glyph in glyphs.items() if outlines.identity(glyph) in false)
    return to_ranges(
        point
        for point in glyphs.keys() - blank
        # An accented letter is usually built on the plain one, and is as blank as that is.
        if point in _KANJI_AND_HANGUL or not (is_invisible(chr(point)) or _plain(point) in blank)
    )


def _plain(point: int) -> int:
    return ord(unicodedata.normalize("NFD", chr(point))[0]) if point < 0x2000 else point


def _glyph_numbers(tables: TTFont) -> dict[int, int]:
    # With numbers for names, fontTools need not work out what every glyph is called.
    tables.setGlyphOrder(list(range(tables["maxp"].numGlyphs)))
    mapped = (tables.getBestCmap() if "cmap" in tables else None) or {}
    return {point: glyph for point, glyph in mapped.items() if isinstance(glyph, int) and glyph}


def _outlines(tables: TTFont) -> _Outlines:
    if compact := tables.get("CFF ") or tables.get("CFF2"):
        programs = compact.cff.topDictIndex[0].CharStrings.charStringsIndex
        ends = programs.offsets
        return _Outlines(
            lambda glyph: ends[glyph + 1] - ends[glyph] > _TINY_CHARSTRING or None,
            lambda glyph: programs[glyph].bytecode,
        )
    entry = tables.reader.tables["glyf"]
    if tables.flavor == "woff2" and entry.transformed:
        # Rebuilding WOFF2 outlines in Python is slow, and their contour counts come first.
        packed = entry.loadData(tables.reader.transformBuffer)
        contours = struct.unpack_from(f">{tables['maxp'].numGlyphs}h", packed, 36)
        return _Outlines(lambda glyph: contours[glyph] != 0, lambda glyph: glyph)
    data, starts = memoryview(tables.reader["glyf"]), tables["loca"].locations

    def stored(glyph: int) -> memoryview:
        return data[starts[glyph] : starts[glyph + 1]] if glyph + 1 < len(starts) else data[:0]

    def has_ink(glyph: int) -> bool | None:
        size = len(stored(glyph))
        return size > 0 and (size > _TINY_GLYPH or None)

    return _Outlines(has_ink, lambda glyph: bytes(stored(glyph)))


def _picture(font: FreeTypeFont, point: int) -> Hashable:
    """None if the character leaves no ink."""
    try:
        mask = font.getmask(chr(point), "L")
    except OSError:  # One damaged glyph does not spoil the others.
        return None
    return (mask.size, bytes(mask)) if mask.getbbox() else None


def _stand_ins(shapes: Mapping[int, Hashable]) -> set[int]:
    if len({shape for point, shape in shapes.items() if chr(point).isalpha()}) < _FEW_SHAPES:
        return set()
    uses = Counter(shapes.values())
    return {point for point, shape in shapes.items() if uses[shape] >= _STAND_IN_USES}
