"""Find the characters that really draw: a mapped glyph may be blank, or a stand-in."""

import unicodedata
from collections import defaultdict
from collections.abc import Callable, Mapping
from functools import cache, partial
from itertools import pairwise
from pathlib import Path

from fontTools.ttLib import TTFont
from PIL.ImageFont import FreeTypeFont, Layout

from fontsearch.fontfiles import charmaps, naming, watermarks, woff2
from fontsearch.fontfiles.coverage import from_ranges, invisible_in, is_invisible, to_ranges
from fontsearch.fontfiles.hashed import suffix_of
from fontsearch.fontfiles.opening import font_bytes, open_face, open_tables, rewritten, unpacked
from fontsearch.fontfiles.watermarks import Picture
from fontsearch.languages.scripts import compiled

PROBE_SIZE, _LARGE_SIZE = 32, 128
_SAMPLE = {*range(0x80), *map(ord, "àäåçéîñöüßÉ£ł")}
# Too many to draw one by one.
_KANJI_AND_HANGUL = r"[\p{Han}\p{Hangul}]"
# In bytes: a TrueType glyph of two points, and a CFF glyph that only states its width.
_TINY_GLYPH, _TINY_CHARSTRING = 20, 6


def drawn_characters(ttfont: TTFont, font: FreeTypeFont) -> list[int]:
    """Draws some Latin and all doubtful glyphs, and takes the outline tables' word for the rest."""
    charmaps.number_glyphs(ttfont)
    mapped = charmaps.character_map(ttfont)
    points = mapped.keys() - map(ord, invisible_in("".join(map(chr, mapped))))
    (outlines, tiny), picture = _outlines(ttfont), cache(partial(picture_of, font))
    copies = {
        point: outline
        for point in points
        if (outline := outlines[int(mapped[point])]) and (len(outline) > tiny or picture(point))
    }
    latin = copies.keys() & watermarks.LATIN
    trial = watermarks.is_trial(" ".join(naming.read_names(ttfont).values()))
    # Drawing takes most of the time, so a sample that is sound speaks for the other Latin glyphs.
    sample = latin & _SAMPLE | watermarks.sharing({point: copies[point] for point in latin})
    false: set[int] = set()
    if trial or _undrawn(picture, sample, copies, trial):
        false = _undrawn(picture, latin, copies, trial)
    if trial:
        large = font.font_variant(size=_LARGE_SIZE)
        enlarged = {p: each for p in latin if p < 0x80 and (each := picture_of(large, p))}
        marks = {copies[point] for point in watermarks.lettered(enlarged)}
        false |= {point for point, copy in copies.items() if copy in marks}
    blank = points - copies.keys() | false
    # An accented letter is usually built on the plain one, and is as blank as that is.
    accented = {point for base in blank for point in _built_on().get(base, ())}
    return to_ranges(copies.keys() - blank - accented)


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


def _undrawn(
    picture: Callable[[int], Picture | None],
    judged: set[int],
    copies: Mapping[int, bytes],
    trial: bool,
) -> set[int]:
    """Those of `judged` that are blank or show something else, and all that show the same logo."""
    pictures = {point: each for point in judged if (each := picture(point))}
    found = judged - pictures.keys() | watermarks.borrowed_shapes(pictures)
    if logos := watermarks.logos(pictures, copies, trial):
        stored = {copies[point] for point in logos}
        found |= {point for point, copy in copies.items() if copy in stored}
    if drawn := {pictures[point] for point in logos & pictures.keys()}:
        left_out = compiled(_KANJI_AND_HANGUL).match
        found |= {p for p in copies if not left_out(chr(p)) and picture(p) in drawn}
    return found


@cache
def _built_on() -> dict[int, list[int]]:
    """The accented forms of each letter."""
    forms = defaultdict(list)
    for point in range(0x2000):
        forms[ord(unicodedata.normalize("NFD", chr(point))[0])].append(point)
    return forms


def _outlines(ttfont: TTFont) -> tuple[list[bytes], int]:
    """Each glyph as it is stored, and the size up to which only drawing tells if it has ink."""
    if woff2.is_packed(ttfont):
        packed = woff2.PackedGlyphs(ttfont)
        glyphs = enumerate(packed.contours)
        return [b"".join(packed.stored(glyph)) if inked else b"" for glyph, inked in glyphs], 0
    if compact := ttfont.get("CFF ") or ttfont.get("CFF2"):
        programs = compact.cff.topDictIndex[0].CharStrings.charStringsIndex
        programs.file.seek(programs.offsetBase)
        data, starts, tiny = programs.file.read(), programs.offsets, _TINY_CHARSTRING
    else:
        data, starts, tiny = ttfont.reader["glyf"], ttfont["loca"].locations, _TINY_GLYPH
    stored = [data[start:end] for start, end in pairwise(starts)]
    return stored + [b""] * (ttfont["maxp"].numGlyphs - len(stored)), tiny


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
