import pytest
from fontTools.ttLib import TTFont

from fontsearch.fontfiles.woff2 import unpack_lazily
from fontsearch.storage import bundled


@pytest.mark.parametrize("name", ["chewy", "luckiest-guy"])
def test_outlines_match_those_that_fonttools_unpacks(name):
    path = bundled("fonts") / f"{name}.woff2"
    lazy, whole = TTFont(path), TTFont(path)
    unpack_lazily(lazy)
    assert "glyf" in lazy.tables
    assert any(whole["glyf"][glyph].isComposite() for glyph in whole.getGlyphOrder())
    for glyph in reversed(whole.getGlyphOrder()):
        ours, theirs = (
            font["glyf"][glyph].compile(font["glyf"], recalcBBoxes=False) for font in (lazy, whole)
        )
        assert ours == theirs
