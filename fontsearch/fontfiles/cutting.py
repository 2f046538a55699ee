"""Cut a font down to some characters: quickly for a page, or as a static file for a player."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from pathlib import Path
from unicodedata import category, normalize

from fontTools.ttLib import TTFont

from fontsearch.fontfiles import charmaps
from fontsearch.fontfiles.coverage import contains, is_invisible
from fontsearch.fontfiles.ink import for_browser
from fontsearch.fontfiles.opening import font_bytes, unpacked
from fontsearch.fontfiles.woff2 import unpack_lazily
from fontsearch.records import FontFile

_INDIC_TO_KHMER = range(0x900, 0x1800)
_SHAPED = "\u25cc\u17c1"  # With the vowel that is split off in Khmer.


def cut_for_page(file: FontFile, text: str) -> bytes:
    """A TTF or OTF with what the file really draws of `text`. Raises OSError.

    HarfBuzz, of the `web` extra, is quick enough to follow typing.
    """
    import uharfbuzz as hb  # type: ignore[import-untyped]

    path = Path(file.path or "")
    drawn = {ord(each) for each in text if contains(file.characters, ord(each))}
    face = hb.Face(hb.Blob(font_bytes(path)), file.face)
    # HarfBuzz reads neither web fonts nor legacy character maps.
    if not face.glyph_count or not drawn <= set(face.unicodes):
        face = hb.Face(hb.Blob(_plain(path, file.face, path.stat().st_mtime_ns)))
    wanted = hb.SubsetInput()
    wanted.unicode_set.update(drawn | {ord(each) for each in f" {text}" if is_invisible(each)})
    wanted.name_id_set.update(range(15))  # Up to the licence and its address.
    try:
        return bytes(hb.subset(face, wanted).blob.data)
    except RuntimeError as error:
        raise OSError("its tables are damaged") from error


@lru_cache(8)
def _plain(path: Path, face: int, _version: int) -> bytes:
    return unpacked(for_browser(path, face), 0)


def cut_for_player(
    font: TTFont, text: str, axes: Mapping[str, float], unwanted: Iterable[str] = ()
) -> None:
    """Keep the instance at `axes`, without the `unwanted` features. Raises what fontTools does."""
    from fontTools import subset

    if "glyf" in font:
        # A subset keeps no glyph names, and fontTools is slow to work them out.
        font.setGlyphOrder([".notdef", *map(str, range(1, font["maxp"].numGlyphs))])
    unpack_lazily(font)
    if charmaps.is_legacy(font):
        charmaps.map_by_unicode(font)
    options = subset.Options(hinting=False, notdef_outline=True, legacy_kern=True)
    options.drop_tables += ["STAT", "SVG", "vhea", "vmtx", "VORG"]
    # Fractions and vertical forms are never switched on.
    unused: tuple[str, ...] = ("frac", "numr", "dnom", "vert", "vrt2", *unwanted)
    if all(char.isascii() or category(char)[0] not in "LM" for char in text):
        unused += ("mark", "mkmk")  # Their tables are large, and slow to cut.
    options.layout_features = [tag for tag in options.layout_features if tag not in unused]
    cutter = subset.Subsetter(options)
    # The shaper takes some letters apart, such as Thai's AM, and puts a lone mark on a circle.
    shaped = "".join(char for char in text if ord(char) in _INDIC_TO_KHMER)
    cutter.populate(text=text + (shaped and normalize("NFKD", shaped) + _SHAPED))
    # To prune the names, fontTools would walk through every other table.
    names = font["name"]
    del font["name"]
    cutter.subset(font)
    font["name"] = names
    if "fvar" in font:
        from fontTools.varLib.instancer import instantiateVariableFont

        # Players draw only a variable font's default instance.
        place = {axis.axisTag: axes.get(axis.axisTag) for axis in font["fvar"].axes}
        instantiateVariableFont(font, place, inplace=True, downgradeCFF2="CFF2" in font)
    if max(text) > "\uffff":
        # libass reads only a font's first map, which is the one that stops at U+FFFF.
        charmaps.map_by_unicode(font)
    # Without a glyph of its own, a no-break or ideographic space sends a player to another font.
    for table in font["cmap"].tables:
        if table.isUnicode() and ord(" ") in table.cmap:
            for char in filter(str.isspace, text):
                table.cmap.setdefault(ord(char), table.cmap[ord(" ")])
