"""Cut fonts down to the characters in use, as static files that every player draws alike."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple
from unicodedata import category, normalize

import numpy as np

from fontsearch.captions.look import ASCENT, DESCENT, LINE
from fontsearch.captions.typesetting.layout import SetCue
from fontsearch.captions.typesetting.typeface import Typeface, unwanted_features
from fontsearch.errors import FontsearchError
from fontsearch.fontfiles.opening import open_tables, saved

if TYPE_CHECKING:
    from fontTools.ttLib import TTFont

# Copyright, trademark, maker, designer, licence and its address.
_CREDITS = [0, 7, 8, 9, 13, 14]
_WINDOWS_ENGLISH = (3, 1, 0x409)
_REGULAR = 0x40
_INDIC_TO_KHMER = range(0x900, 0x1800)
_SHAPED = "\u25cc\u17c1"  # With the vowel that is split off in Khmer.


class Subset(NamedTuple):
    """`family` is a name of its own, since licences reserve the original's for unchanged copies."""

    family: str
    data: bytes
    suffix: str


def subsets(
    cues: Sequence[SetCue], *, web: bool = False, line: float = LINE
) -> dict[Typeface, Subset]:
    """A subset of each font in use: WOFF2 for the web, otherwise TTF or OTF.

    `line` is the height that the subsets give a line, in units of the text size.
    """
    characters: defaultdict[Typeface, set[str]] = defaultdict(lambda: {" "})
    for cue in cues:
        characters[cue.face].add(" ")
        for runs in cue.lines:
            for run in runs:
                characters[run.face].update(run.text, normalize("NFC", run.text))
    return {
        face: _subset(face, "".join(sorted(used)), web, line) for face, used in characters.items()
    }


def _subset(face: Typeface, text: str, web: bool, line: float) -> Subset:
    identity = f"{face.font.id}\n{face.file.style}\n{face.scale}\n{face.growth}\n{line}\n{text}"
    family = f"Caption{hashlib.sha256(identity.encode()).hexdigest()[:8].upper()}"
    try:
        with open_tables(face.path, face.file.face) as font:
            _cut(font, face, text)
            if face.growth and "glyf" in font:
                _embolden(font, face.growth / face.scale * font["head"].unitsPerEm)
            _rename(font, face, family)
            _set_vertical_metrics(font, face, line)
            data = saved(font, "woff2" if web else None, reorder=False)
            suffix = ".woff2" if web else ".ttf" if "glyf" in font else ".otf"
    except Exception as error:  # fontTools raises every kind of error on a damaged font.
        raise FontsearchError(
            f"{face.font.name}: cannot be cut down for embedding ({error}); "
            "index the font again, or choose another with --font"
        ) from error
    return Subset(family, data, suffix)


def _cut(font: "TTFont", face: Typeface, text: str) -> None:
    from fontTools import subset

    from fontsearch.fontfiles import charmaps
    from fontsearch.fontfiles.woff2 import unpack_lazily

    if "glyf" in font:
        # A subset keeps no glyph names, and fontTools is slow to work them out.
        font.setGlyphOrder([".notdef", *map(str, range(1, font["maxp"].numGlyphs))])
    unpack_lazily(font)
    if charmaps.is_legacy(font):
        charmaps.map_by_unicode(font)
    options = subset.Options(hinting=False, notdef_outline=True, legacy_kern=True)
    options.drop_tables += ["STAT", "SVG", "vhea", "vmtx", "VORG"]
    # Fractions and vertical forms are never switched on.
    unused: tuple[str, ...] = ("frac", "numr", "dnom", "vert", "vrt2", *unwanted_features(text))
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
        place = {axis.axisTag: face.file.axes.get(axis.axisTag) for axis in font["fvar"].axes}
        instantiateVariableFont(font, place, inplace=True, downgradeCFF2="CFF2" in font)
    if max(text) > "\uffff":
        # libass reads only a font's first map, which is the one that stops at U+FFFF.
        charmaps.map_by_unicode(font)
    # Without a glyph of its own, a no-break or ideographic space sends a player to another font.
    for table in font["cmap"].tables:
        if table.isUnicode() and ord(" ") in table.cmap:
            for char in filter(str.isspace, text):
                table.cmap.setdefault(ord(char), table.cmap[ord(" ")])


def _embolden(font: "TTFont", distance: float) -> None:
    """Move every outline outwards. Players' own bold is too slight, and differs among them."""
    glyphs, metrics = font["glyf"], font["hmtx"]
    for name in font.getGlyphOrder():
        glyph = glyphs[name]
        if glyph.numberOfContours <= 0:
            continue
        # A view of the glyph's own x and y pairs, so changing it moves the outline.
        points = np.frombuffer(glyph.coordinates.array, complex)
        ends = np.array(glyph.endPtsOfContours)
        following = np.arange(1, len(points) + 1)
        following[ends] = [0, *(ends[:-1] + 1)]
        edges = points[following] - points
        # Outer contours should run clockwise, but the sign of the area knows better.
        outward = 1j if (points.conj() * edges).imag.sum() < 0 else -1j
        after = outward * edges / np.maximum(abs(edges), 1e-9)
        before = after[np.argsort(following)]
        # A mitred join, cut short at sharp corners.
        points += distance * (before + after) / np.maximum(1 + (before.conj() * after).real, 0.6)
        points[:] = points.round()
        (advance, bearing), left = metrics[name], glyph.xMin
        x, y = points.real, points.imag
        glyph.xMin, glyph.yMin, glyph.xMax, glyph.yMax = map(
            int, (x.min(), y.min(), x.max(), y.max())
        )
        metrics[name] = advance, bearing + glyph.xMin - left


def _rename(font: "TTFont", face: Typeface, family: str) -> None:
    names = {1: family, 2: "Regular", 3: family, 4: family, 6: family}
    names[10] = f"A subset of {face.font.name} for captions."
    font["name"].names = [
        each for each in font["name"].names if each.nameID in _CREDITS and each.langID in (0, 0x409)
    ]
    for number, stated in ((0, face.font.copyright), (13, face.font.license)):
        if stated and not font["name"].getDebugName(number):
            names[number] = stated
    for number, value in names.items():
        font["name"].removeNames(nameID=number)
        font["name"].setName(value, number, *_WINDOWS_ENGLISH)
    if "CFF " in font:
        font["CFF "].cff.fontNames = [family]


def _set_vertical_metrics(font: "TTFont", face: Typeface, line: float) -> None:
    """Give the font the common line, and call it regular so that no player makes it bolder.

    ASS sizes a font by its line and not by its em, so one ASS size then suits every font.
    """
    ascent, descent = (
        round(font["head"].unitsPerEm * part * line / LINE / face.scale)
        for part in (ASCENT, DESCENT)
    )
    font["head"].macStyle = 0
    font["hhea"].ascent, font["hhea"].descent, font["hhea"].lineGap = ascent, -descent, 0
    if "OS/2" in font:
        os2 = font["OS/2"]
        os2.usWinAscent, os2.usWinDescent = ascent, descent
        os2.sTypoAscender, os2.sTypoDescender, os2.sTypoLineGap = ascent, -descent, 0
        os2.usWeightClass, os2.fsSelection = 400, _REGULAR
