import pytest
from fontTools.ttLib import TTFont
from fontTools.ttLib.tables._g_l_y_f import flagOverlapSimple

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


def test_a_glyph_keeps_its_overlap_flag(tmp_path):
    font = TTFont(bundled("fonts") / "chewy.woff2")
    font["glyf"]["k"].flags[0] |= flagOverlapSimple
    font.save(tmp_path / "marked.woff2")
    unpack_lazily(lazy := TTFont(tmp_path / "marked.woff2"))
    marked = [name for name in "ijklm" if lazy["glyf"][name].flags[0] & flagOverlapSimple]
    assert marked == ["k"]
