from io import BytesIO

import pytest
from fontTools.pens.recordingPen import DecomposingRecordingPen
from fontTools.ttLib import TTFont, newTable
from fontTools.ttLib.tables._k_e_r_n import KernTable_format_0

from fontsearch.fontfiles.opening import saved
from fontsearch.fontfiles.subsetting import static_subset
from fontsearch.records import FontFile
from fontsearch.storage import bundled
from tests.support.fonts import make_font


def cut(path, text):
    return TTFont(BytesIO(saved(static_subset(path, FontFile(), text))))


def outline(font, char):
    glyphs, name = font.getGlyphSet(), font.getBestCmap()[ord(char)]
    glyphs[name].draw(pen := DecomposingRecordingPen(glyphs))
    return font["hmtx"][name], pen.value


@pytest.mark.parametrize("name", ["chewy", "creepster", "knewave"])
def test_packed_outlines_match_those_that_fonttools_unpacks(name):
    whole = TTFont(path := bundled("fonts") / f"{name}.woff2")
    text = "".join(chr(code) for code in whole.getBestCmap() if code % 3)
    subset = cut(path, text)
    assert subset["maxp"].numGlyphs < whole["maxp"].numGlyphs
    for char in text:
        assert outline(subset, char) == outline(whole, char)


def test_a_subset_may_have_no_outlines():
    assert set(cut(bundled("fonts") / "chewy.woff2", " \u3000").getBestCmap()) == {0x20, 0x3000}


def test_old_kerning_is_kept(tmp_path):
    font = TTFont(BytesIO(make_font()))
    a, v, x = (font.getBestCmap()[ord(char)] for char in "AVX")
    font["kern"], pairs = newTable("kern"), KernTable_format_0()
    pairs.coverage, pairs.kernTable = 1, {(a, v): -80, (a, x): -10}
    font["kern"].version, font["kern"].kernTables = 0, [pairs]
    font.save(path := tmp_path / "a.ttf")
    assert cut(path, "AV")["kern"].kernTables[0].kernTable == {("A", "V"): -80}
    assert "kern" not in cut(path, "B")
