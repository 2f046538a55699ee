"""Put the slices of one font, each with some of its characters, together into one file."""

from collections.abc import Sequence
from io import BytesIO
from pathlib import Path
from typing import Any

from fontTools.merge import Merger, Options
from fontTools.ttLib import TTFont, newTable
from fontTools.ttLib.tables.otTables import NO_VARIATION_INDEX
from fontTools.varLib import varStore as varStore  # It gives GPOS its remap_device_varidxes.

from fontsearch.fontfiles import charmaps
from fontsearch.fontfiles.opening import saved
from fontsearch.fontfiles.woff2 import unpack_lazily

# These say nothing of single glyphs, so the first slice speaks for all.
_SHARED = ["fvar", "avar", "cvar", "STAT", "MVAR", "BASE"]
# Without HVAR and VVAR, advances vary by the outlines' own phantom points.
_DROPPED = ["gvar", "HVAR", "VVAR", "MATH", "JSTF"]
# Versions of the layout tables.
_WITH_VARIATIONS, _WITH_MARK_SETS, _PLAIN = 0x10003, 0x10002, 0x10000


def merge_slices(paths: Sequence[Path]) -> bytes:
    """A plain TTF or OTF. A character in several slices comes from the first of them.

    fontTools merges only static fonts, so a variable one's variations are carried over here.
    Raises whatever fontTools raises.
    """
    slices = [TTFont(path, recalcBBoxes=False, recalcTimestamp=False) for path in paths]
    taken: set[int] = set()
    stores: list[Any] = []
    for font in slices:
        unpack_lazily(font)
        # A second copy would be switched in for its whole script, and lose its kerning.
        charmaps.map_by_unicode(font, without=taken)
        taken.update(charmaps.character_map(font))
        _take_variations(font, stores)
    merger = Merger(Options(drop_tables=_SHARED + _DROPPED))
    merged, first = merger.merge([BytesIO(saved(font)) for font in slices]), slices[0]
    for tag in filter(first.has_key, _SHARED):
        merged[tag] = first[tag]
    if "gvar" in first:
        _add_variations(merged, slices, stores)
    # The same slices then always give the same file.
    merged["head"].created, merged["head"].modified = first["head"].created, first["head"].modified
    merged.recalcBBoxes = merged.recalcTimestamp = False
    return saved(merged)


def _take_variations(font: TTFont, stores: list[Any]) -> None:
    """Move the store of varied kerning and anchors to the end of `stores`, and point there."""
    for tag in filter(font.has_key, ("GSUB", "GPOS")):
        font[tag].table.FeatureVariations, font[tag].table.Version = None, _PLAIN
    if not (store := "GDEF" in font and getattr(font["GDEF"].table, "VarStore", None)):
        return
    offset = sum(len(each.VarData) for each in stores)
    places = {
        outer << 16 | inner: (offset + outer) << 16 | inner
        for outer, data in enumerate(store.VarData)
        for inner in range(len(data.Item))
    }
    for tag in filter(font.has_key, ("GDEF", "GPOS")):
        font[tag].table.remap_device_varidxes(places | {NO_VARIATION_INDEX: NO_VARIATION_INDEX})
    gdef = font["GDEF"].table
    gdef.VarStore, gdef.Version = None, _WITH_MARK_SETS if gdef.MarkGlyphSetsDef else _PLAIN
    stores.append(store)


def _add_variations(merged: TTFont, slices: list[TTFont], stores: list[Any]) -> None:
    merged["gvar"] = gvar = newTable("gvar")
    gvar.version, gvar.reserved = 1, 0
    # The merged font has the slices' glyphs in their order, under new names.
    each_glyph = (font["gvar"].variations[name] for font in slices for name in font.getGlyphOrder())
    gvar.variations = dict(zip(merged.getGlyphOrder(), each_glyph, strict=True))
    if not stores:
        return
    whole, *others = stores
    for store in others:
        for data in store.VarData:
            data.VarRegionIndex = [len(whole.VarRegionList.Region) + n for n in data.VarRegionIndex]
        whole.VarRegionList.Region += store.VarRegionList.Region
        whole.VarData += store.VarData
    merged["GDEF"].table.VarStore, merged["GDEF"].table.Version = whole, _WITH_VARIATIONS
