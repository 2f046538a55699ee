"""Set a line of text so that every font's letters come out the same size to the eye."""

from statistics import median

from PIL import Image, ImageDraw
from PIL.ImageFont import FreeTypeFont

BASELINE = 0.72
"""Where the baseline lies in a line, as a share of its height."""
SAMPLE = "HENaen"
LETTER_HEIGHT = 0.56
"""The share of a line's height that a typical capital takes."""


def letter_height(font: FreeTypeFont, japanese: bool, sample: str = SAMPLE) -> float:
    """The font's apparent size in pixels: between its capitals and its lower case.

    `sample` is three capitals and three small letters, or what the font has in their place.
    """
    if japanese:
        return max(_ink_height(font, "あ"), _ink_height(font, "の") * 1.2, 1) * 0.85
    heights = [_ink_height(font, letter) for letter in sample.ljust(6, sample[:1] or "H")]
    capitals, small = median(heights[:3]), median(heights[3:])
    return max((capitals + min(small * 1.4, capitals)) / 2, capitals * 0.7, small, 1)


def _ink_height(font: FreeTypeFont, letter: str) -> float:
    _, top, _, bottom = font.getmask(letter).getbbox() or (0, 0, 0, 0)
    return float(bottom - top)


def set_line(
    font: FreeTypeFont, text: str, letters: float, size: tuple[int, int], baseline: float = BASELINE
) -> Image.Image:
    """White `text` on black, cut off at `size`. `letters` is the font's `letter_height`."""
    scale = letters / (LETTER_HEIGHT * size[1])
    large = Image.new("L", (max(round(size[0] * scale), 1), max(round(size[1] * scale), 1)))
    origin = (letters * 0.15, large.height * baseline)
    ImageDraw.Draw(large).text(origin, text, fill=255, font=font, anchor="ls")
    return large.resize(size, Image.Resampling.HAMMING)
