"""With the bundled fonts, whose real shapes are the point."""

from io import BytesIO

import pytest
from PIL import ImageFont

from fontsearch.captions import Cue, Look
from fontsearch.captions.typesetting.embedding import subsets
from fontsearch.captions.typesetting.layout import set_cue
from fontsearch.captions.typesetting.pool import FontPool
from fontsearch.captions.typesetting.typeface import BOLD_GROWTH
from fontsearch.languages.scripts import CJK
from fontsearch.search import Index


@pytest.fixture
def pool():
    return FontPool(Index.open(), embeddable=True)


def as_drawn(pool, name, text):
    """The ink of `text` in the embedded subset, sized by its line as ASS does."""
    face = pool.named(name)
    cue = set_cue(Cue(start=0, end=1, lines=[text]), face, pool, Look())
    font = ImageFont.truetype(BytesIO(subsets([cue])[face].data), 1000)
    return font.font_variant(size=200_000 / sum(font.getmetrics())).getmask(text)


def test_fonts_look_the_same_size(pool):
    names = ["Inter", "Bangers", "Creepster", "Anton", "Chewy", "Pacifico", "Lora"]
    heights = [as_drawn(pool, name, "H").size[1] for name in names]
    assert max(heights) < 1.3 * min(heights)


def test_only_thin_strokes_are_thickened(pool):
    assert pool.named("Anton").growth == 0
    thick = sum(as_drawn(pool, "Josefin Sans", "lo"))
    pool.named("Josefin Sans").growth = 0
    assert thick > 1.5 * sum(as_drawn(pool, "Josefin Sans", "lo"))


@pytest.mark.parametrize("name", ["Plain", "Rage"], ids=["TrueType", "PostScript"])
def test_bold_is_thickened_in_either_kind_of_outline(index, name):
    pool = FontPool(index, embeddable=True)
    face = pool.named(name)
    cue = set_cue(Cue(start=0, end=1, lines=["H"]), face, pool, Look())
    bold = cue._replace(lines=[[run._replace(face=face.bold) for run in cue.lines[0]]])
    fonts = subsets([cue, bold])
    plain_ink, bold_ink = (
        ImageFont.truetype(BytesIO(fonts[each].data), 1000).getmask("H").size[1]
        for each in (face, face.bold)
    )
    assert bold_ink - plain_ink == pytest.approx(2000 * BOLD_GROWTH / face.scale, abs=3)


def test_a_yen_sign_does_not_pass_for_a_backslash(pool):
    assert not pool.named("Zen Kurenaido", CJK).draws("C:\\new")
    assert pool.named("BIZ UDPGothic", CJK).draws("C:\\new")
