"""Find the characters that really draw: a mapped glyph may be blank, or a stand-in."""

import unicodedata
from collections.abc import Callable, Hashable, Mapping
from functools import partial
from pathlib import Path
from typing import NamedTuple

from fontTools.ttLib import TTFont
from PIL.ImageFont import FreeTypeFont, Layout

from fontsearch.fontfiles import charmaps, naming, watermarks, woff2
from fontsearch.fontfiles.coverage import from_ranges, is_invisible, to_ranges
from fontsearch.fontfiles.hashed import suffix_of
from fontsearch.fontfiles.opening import font_bytes, open_face, open_tables, rewritten, unpacked
from fontsearch.fontfiles.watermarks import Picture
from fontsearch.languages.scripts import compiled

PROBE_SIZE = 32
# Too many to draw one by one.
_KANJI_AND_HANGUL = r"[\p{Han}\p{Hangul}]"
# In bytes: a TrueType glyph of two points, and a CFF glyph that only states its width.
_TINY_GLYPH, _TINY_CHARSTRING = 20, 6


class _Outlines(NamedTuple):
    """What the stored outlines tell of a glyph, by its number, without drawing it."""

    has_ink: Callable[[int], bool | None]
    """None when only drawing can tell."""
    identity: Callable[[int], Hashable]
    """Equal for glyphs that are copies of each other."""


def drawn_characters(ttfont: TTFont, font: FreeTypeFont) -> list[int]:
    """Draws Latin and doubtful glyphs, and takes the outline tables' word for the rest."""
    charmaps.number_glyphs(ttfont)
    glyphs = {point: int(glyph) for point, glyph in charmaps.character_map(ttfont).items()}
    outlines = _outlines(ttfont)
    verdicts = {point: outlines.has_ink(glyph) for point, glyph in glyphs.items()}
    pictures = {
        point: picture_of(font, point)
        for point, verdict in verdicts.items()
        if verdict is None or (verdict and point in watermarks.LATIN)
    }
    blank = {point for point, verdict in verdicts.items() if verdict is False}
    blank.update(point for point, picture in pictures.items() if picture is None)
    copies = {point: outlines.identity(glyphs[point]) for point in glyphs.keys() - blank}
    latin = {point: each for point, each in pictures.items() if each and point in watermarks.LATIN}
    blank |= _stand_ins(font, latin, copies, " ".join(naming.read_names(ttfont).values()))
    return to_ranges(
        point
        for point in glyphs.keys() - blank
        # An accented letter is usually built on the plain one, and is as blank as that is.
        if not (is_invisible(chr(point)) or _plain(point) in blank)
    )


def for_browser(source: Path | bytes, face: int) -> bytes:
    """A browser refuses a legacy map, draws a watermark, and takes a collection's first face."""
    data = font_bytes(source)
    font = open_face(data, face, PROBE_SIZE, Layout.BASIC)
    try:
        with open_tables(data, face) as ttfont:
            drawn = set(from_ranges(drawn_characters(ttfont, font)))
            legacy, mapped = charmaps.is_legacy(ttfont), charmaps.character_map(ttfont)
    except Exception as error:  # fontTools raises every kind of error on a damaged font.
        raise OSError(str(error)) from error
    false = {point for point in mapped.keys() - drawn if not is_invisible(chr(point))}
    # Blank glyphs alone are not worth the time that writing a large font again takes.
    if legacy or any(picture_of(font, point) for point in false):
        return rewritten(data, face, partial(charmaps.map_by_unicode, without=false))
    return unpacked(data, face) if suffix_of(data) == ".ttc" else data


def _stand_ins(
    font: FreeTypeFont, latin: Mapping[int, Picture], copies: Mapping[int, Hashable], notice: str
) -> set[int]:
    found = watermarks.borrowed_shapes(latin)
    if logos := watermarks.logos(latin, copies, notice):
        stored = {copies[point] for point in logos}
        drawn = {picture_of(font, point) for point in {copies[p]: p for p in logos}.values()}
        left_out = compiled(_KANJI_AND_HANGUL).match
        found |= logos | {point for point, copy in copies.items() if copy in stored}
        found |= {p for p in copies if not left_out(chr(p)) and picture_of(font, p) in drawn}
    return found


def _plain(point: int) -> int:
    return ord(unicodedata.normalize("NFD", chr(point))[0]) if point < 0x2000 else point


def _outlines(ttfont: TTFont) -> _Outlines:
    if compact := ttfont.get("CFF ") or ttfont.get("CFF2"):
        programs = compact.cff.topDictIndex[0].CharStrings.charStringsIndex
        ends = programs.offsets
        return _Outlines(
            lambda glyph: ends[glyph + 1] - ends[glyph] > _TINY_CHARSTRING or None,
            lambda glyph: programs[glyph].bytecode,
        )
    if woff2.is_packed(ttfont):
        packed = woff2.PackedGlyphs(ttfont)
        return _Outlines(lambda glyph: packed.contours[glyph] != 0, packed.stored)
    data, starts = memoryview(ttfont.reader["glyf"]), ttfont["loca"].locations

    def stored(glyph: int) -> memoryview:
        return data[starts[glyph] : starts[glyph + 1]] if glyph + 1 < len(starts) else data[:0]

    def has_ink(glyph: int) -> bool | None:
        size = len(stored(glyph))
        return size > 0 and (size > _TINY_GLYPH or None)

    return _Outlines(has_ink, lambda glyph: bytes(stored(glyph)))


def picture_of(font: FreeTypeFont, point: int) -> Picture | None:
    """None if the character leaves no ink."""
    try:
        mask = font.getmask(chr(point), "L")
    except OSError:  # One damaged glyph does not spoil the others.
        return None
    if box := mask.getbbox():
        ink = mask.crop(box)
        return Picture(ink.size, bytes(ink))
    return None
