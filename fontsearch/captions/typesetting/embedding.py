"""Cut fonts down to the characters in use, as static files that every player draws alike."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple
from unicodedata import normalize

import numpy as np

from fontsearch.captions.look import ASCENT, DESCENT, LINE
from fontsearch.captions.typesetting.layout import SetCue
from fontsearch.captions.typesetting.typeface import Typeface, unwanted_features
from fontsearch.errors import FontsearchError
from fontsearch.fontfiles.opening import saved

if TYPE_CHECKING:
    from fontTools.ttLib import TTFont

# Copyright, trademark, maker, designer, licence and its address.
_CREDITS = [0, 7, 8, 9, 13, 14]
_WINDOWS_ENGLISH = (3, 1, 0x409)
_REGULAR = 0x40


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
    from fontsearch.fontfiles.subsetting import static_subset

    identity = f"{face.font.id}\n{face.file.style}\n{face.scale}\n{face.growth}\n{line}\n{text}"
    family = f"Caption{hashlib.sha256(identity.encode()).hexdigest()[:8].upper()}"
    try:
        with static_subset(face.path, face.file, text, unwanted_features(text)) as font:
            if face.growth:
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


def _embolden(font: "TTFont", distance: float) -> None:
    """Move every outline outwards. Players' own bold is too slight, and differs among them."""
    if "glyf" not in font:
        _to_truetype(font)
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


def _to_truetype(font: "TTFont") -> None:
    """PostScript outlines are programs, and have no points to move."""
    from fontTools.fontBuilder import FontBuilder
    from fontTools.pens.cu2quPen import Cu2QuPen
    from fontTools.pens.ttGlyphPen import TTGlyphPen

    glyphs = {}
    for name, outline in font.getGlyphSet().items():
        pen = TTGlyphPen(None)
        outline.draw(Cu2QuPen(pen, font["head"].unitsPerEm / 1000, reverse_direction=True))
        glyphs[name] = pen.glyph()
    del font["CFF "]
    builder = FontBuilder(font=font)
    builder.isTTF = True
    builder.setupGlyf(glyphs)
    builder.setupMaxp()
    font.sfntVersion, font.recalcBBoxes = "\0\1\0\0", True
    for name, glyph in glyphs.items():
        font["hmtx"][name] = font["hmtx"][name][0], glyph.xMin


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
