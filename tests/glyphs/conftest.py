from functools import cache

import pytest
from fontTools.pens.recordingPen import DecomposingRecordingPen
from fontTools.pens.transformPen import TransformPen
from fontTools.pens.ttGlyphPen import TTGlyphPen

from fontsearch.fontfiles.reading import read_data
from fontsearch.glyphs.picture import JAPANESE_LINES
from tests.support.fonts import cut, edited
from tests.support.indexes import real_font

SAMPLED = "".join([*map(chr, range(32, 127)), *JAPANESE_LINES])


def _transformed(font, matrix):
    def change(tables):
        outlines, glyphs = tables.getGlyphSet(), {}
        for name in outlines:
            recorded, pen = DecomposingRecordingPen(outlines), TTGlyphPen(None)
            outlines[name].draw(recorded)
            recorded.replay(TransformPen(pen, matrix))
            glyphs[name] = pen.glyph()
        for name, glyph in glyphs.items():
            tables["glyf"][name] = glyph
            glyph.recalcBounds(tables["glyf"])
            tables["hmtx"][name] = round(tables["hmtx"][name][0] * matrix[0]), glyph.xMin
        tables.flavor = None

    return edited(font, change)


@pytest.fixture(scope="session")
def face():
    """A bundled font, cut to `characters`, and with its outlines through an affine `matrix`."""

    @cache
    def made(name, matrix=None, characters=SAMPLED):
        font = cut(real_font(name), characters)
        return read_data(_transformed(font, matrix) if matrix else font, name).faces[0]

    return made
