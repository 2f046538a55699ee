"""Read a font's character map as Unicode, whatever its encoding, and write it back as that."""

import struct
from collections.abc import Container, Iterator, Mapping
from contextlib import suppress
from typing import Any

from fontTools.ttLib import TTFont, newTable
from fontTools.ttLib.tables._c_m_a_p import CmapSubtable

Glyph = int | str
"""A glyph's name, or its number after `number_glyphs`."""

_SYMBOL, _SYMBOL_PAGE = (3, 0), 0xF000
_VARIATION_SEQUENCES = 14
_WINDOWS_UNICODE = (3, 1)
_NEARLY_EMPTY = 64  # In bytes: a map of six runs of characters.
# Windows' own versions of Shift-JIS, GB 2312, Big5 and Wansung, which hold more characters.
_CODE_PAGES = {(3, 2): "cp932", (3, 3): "gbk", (3, 4): "cp950", (3, 5): "cp949", _SYMBOL: "cp1252"}


def number_glyphs(ttfont: TTFont) -> None:
    """With numbers for names, fontTools need not work out what every glyph is called."""
    ttfont.setGlyphOrder(list(range(ttfont["maxp"].numGlyphs)))


def character_map(ttfont: TTFont) -> dict[int, Glyph]:
    """The glyph for each code point."""
    return _unicode_map(ttfont) or _legacy_map(ttfont)


def has_windows_unicode(ttfont: TTFont) -> bool:
    """Whether it has the usual map with something in it, told without decoding any."""
    data = ttfont.reader["cmap"]
    records = struct.iter_unpack(">HHL", data[4 : 4 + 8 * int.from_bytes(data[2:4])])
    starts = (start for *encoding, start in records if tuple(encoding) == _WINDOWS_UNICODE)
    return any(int.from_bytes(data[start + 2 : start + 4]) > _NEARLY_EMPTY for start in starts)


def is_legacy(ttfont: TTFont) -> bool:
    """Whether its only map is one that browsers and players misread or refuse."""
    return not _unicode_map(ttfont) and bool(_legacy_map(ttfont))


def map_by_unicode(ttfont: TTFont, without: Container[int] = ()) -> None:
    """Replace its maps by one that every program reads alike."""
    glyphs = {point: each for point, each in character_map(ttfont).items() if point not in without}
    from_before = ttfont["cmap"].tables if "cmap" in ttfont else []
    ttfont["cmap"] = cmap = newTable("cmap")
    cmap.tableVersion = 0
    cmap.tables = [table for table in from_before if table.format == _VARIATION_SEQUENCES]
    # Format 4 has room for only some thousands of scattered characters, and none past U+FFFF.
    wide = len(glyphs) > 5000 or max(glyphs, default=0) > 0xFFFF
    table = CmapSubtable.newSubtable(12 if wide else 4)
    table.platformID, table.platEncID, table.language = 3, 10 if wide else 1, 0
    table.cmap = glyphs
    cmap.tables.append(table)


def _unicode_map(ttfont: TTFont) -> dict[int, Glyph]:
    return _real(ttfont, (ttfont.getBestCmap() if "cmap" in ttfont else None) or {})


def _real(ttfont: TTFont, glyphs: Mapping[int, Glyph]) -> dict[int, Glyph]:
    """Without those that lead to the missing-glyph box, or past the last glyph."""
    known = set(ttfont.getGlyphOrder()[1:])
    return {code: glyph for code, glyph in glyphs.items() if glyph in known}


def _legacy_map(ttfont: TTFont) -> dict[int, Glyph]:
    subtables = ttfont["cmap"].tables if "cmap" in ttfont else []
    glyphs: dict[int, Glyph] = {}
    # A symbol map does not say what its upper half holds, so any other map has the last word.
    for table in sorted(subtables, key=lambda table: (not table.isSymbol(), table.platformID)):
        glyphs.update(_decoded(table, _real(ttfont, table.cmap)))
    return glyphs


def _decoded(table: Any, glyphs: Mapping[int, Glyph]) -> Iterator[tuple[int, Glyph]]:
    encoding = _CODE_PAGES.get((table.platformID, table.platEncID)) or table.getEncoding("ascii")
    for code, glyph in glyphs.items():
        if table.isSymbol():
            # Windows finds a typed byte at U+F000 plus its value, and documents hold either form.
            yield code, glyph
            code = code & 0xFF if code & ~0xFF == _SYMBOL_PAGE else code
        with suppress(UnicodeError, LookupError, OverflowError):
            text = code.to_bytes(1 if code < 0x100 else 2).decode(encoding)
            if len(text) == 1:
                yield ord(text), glyph
