"""Cut a font down to some characters, as a static file that every player draws alike."""

import struct
from collections.abc import Iterable, Mapping
from itertools import accumulate
from pathlib import Path
from unicodedata import normalize

import uharfbuzz as hb  # type: ignore[import-untyped]
from fontTools.ttLib import TTFont

from fontsearch.fontfiles import charmaps
from fontsearch.fontfiles.opening import open_tables
from fontsearch.fontfiles.transcoding import outline_tables
from fontsearch.fontfiles.woff2 import PackedGlyphs, is_packed
from fontsearch.records import FontFile

KEPT_NAMES = range(15)
"""Of the name table: up to the licence and its address."""
_INDIC_TO_KHMER = range(0x900, 0x1800)
_SHAPED = "\u25cc\u17c1"  # With the vowel that is split off in Khmer.
_DROPPED = ("STAT", "vhea", "vmtx", "VORG")
# Fractions and vertical forms are never switched on.
_UNUSED = ("frac", "numr", "dnom", "vert", "vrt2")
_LONG_OFFSETS = 50  # Where `head` says how `loca` is stored.
_FLAGS = ("NO_HINTING", "NOTDEF_OUTLINE", "NAME_LEGACY", "DOWNGRADE_CFF2")


def static_subset(path: Path, file: FontFile, text: str, unwanted: Iterable[str] = ()) -> TTFont:
    """The style that `file` names, without the `unwanted` features. Damage raises any exception."""
    wanted = _request(text, unwanted)
    with open_tables(path, file.face) as whole:
        face = plain_face(whole, wanted)
        # Players draw only a variable font's default instance.
        for axis in face.axis_infos:
            wanted.flags |= hb.SubsetFlags.SET_OVERLAPS_FLAG
            wanted.pin_axis_location(face, axis.tag, file.axes.get(axis.tag, axis.default_value))
        plan = hb.SubsetPlan(face, wanted)
        font = open_tables(bytes(plan.execute().blob.data))
        _number_glyphs(font)
        if "kern" in whole:
            _copy_kerning(whole, font, plan.old_to_new_glyph_mapping)
    # libass reads only a font's first map, which may be one that stops at U+FFFF.
    charmaps.map_by_unicode(font)
    # Without a glyph of its own, a no-break or ideographic space sends a player to another font.
    if ord(" ") in (glyphs := font["cmap"].tables[-1].cmap):
        for char in filter(str.isspace, text):
            glyphs.setdefault(ord(char), glyphs[ord(" ")])
    return font


def _request(text: str, unwanted: Iterable[str]) -> hb.SubsetInput:
    wanted = hb.SubsetInput()
    # The shaper takes some letters apart, such as Thai's AM, and puts a lone mark on a circle.
    shaped = "".join(char for char in text if ord(char) in _INDIC_TO_KHMER)
    wanted.unicode_set.update(map(ord, text + (shaped and normalize("NFKD", shaped) + _SHAPED)))
    wanted.flags = sum(hb.SubsetFlags[name] for name in _FLAGS)
    wanted.name_id_set.update(KEPT_NAMES)
    wanted.name_lang_id_set.add(0)
    wanted.drop_table_tag_set.update(int.from_bytes(tag.encode()) for tag in _DROPPED)
    for tag in (*_UNUSED, *unwanted):
        wanted.layout_feature_tag_set.discard(int.from_bytes(tag.encode()))
    return wanted


def _number_glyphs(font: TTFont) -> None:
    """A subset keeps no glyph names, and fontTools is slow to work them out."""
    if "glyf" in font:
        font.setGlyphOrder([".notdef", *map(str, range(1, font["maxp"].numGlyphs))])


def plain_face(font: TTFont, wanted: hb.SubsetInput) -> hb.Face:
    """HarfBuzz reads neither web fonts nor legacy character maps, so it is given plain tables."""
    _number_glyphs(font)
    packed = is_packed(font) and PackedGlyphs(font)
    tags = set(font.reader.keys()) - ({"glyf", "loca"} if packed else set())
    tables = {str(tag): font.reader[tag] for tag in tags}
    maps = font["cmap"].tables
    if any(each.isSymbol() for each in maps) or not any(each.isUnicode() for each in maps):
        charmaps.map_by_unicode(font)
        tables["cmap"] = font.getTableData("cmap")
    if not packed:
        return _face_of(tables)
    head = tables["head"]
    tables["head"] = head[:_LONG_OFFSETS] + b"\0\1" + head[_LONG_OFFSETS + 2 :]
    # The composites alone tell which glyphs are needed.
    plan = hb.SubsetPlan(_face_of(tables | outline_tables(packed, ())), wanted)
    return _face_of(tables | outline_tables(packed, list(plan.old_to_new_glyph_mapping.keys())))


def _face_of(tables: dict[str, bytes]) -> hb.Face:
    """HarfBuzz needs no checksums, which would take longer than the cutting."""
    tags = sorted(tables)
    offsets = accumulate((len(tables[tag]) for tag in tags), initial=12 + 16 * len(tags))
    entries = (
        struct.pack(">4s4xLL", tag.encode("latin-1"), offset, len(tables[tag]))
        for tag, offset in zip(tags, offsets, strict=False)
    )
    header = struct.pack(">LH6x", 0x10000, len(tags))
    return hb.Face(hb.Blob(b"".join([header, *entries, *map(tables.__getitem__, tags)])))


def _copy_kerning(whole: TTFont, font: TTFont, numbers: Mapping[int, int]) -> None:
    """Old fonts kern by a table that HarfBuzz drops."""
    names = {whole.getGlyphName(old): font.getGlyphName(new) for old, new in numbers.items()}
    font["kern"] = kern = whole["kern"]
    kern.kernTables = [table for table in kern.kernTables if hasattr(table, "kernTable")]
    for table in kern.kernTables:
        table.kernTable = {
            (names[left], names[right]): value
            for (left, right), value in table.kernTable.items()
            if left in names and right in names
        }
    kern.kernTables = [table for table in kern.kernTables if table.kernTable]
    if not kern.kernTables:
        del font["kern"]
