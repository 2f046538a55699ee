"""The picture of a font that the glyph model looks at."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from PIL.ImageFont import FreeTypeFont

from fontsearch.fontfiles.coverage import contains, draws
from fontsearch.fontfiles.scripts import scripts_of
from fontsearch.glyphs.lettering import SAMPLE, letter_height, set_line

DRAWING_SIZE = 56
LINE_SIZE = (352, 48)
LATIN_LINES = ("Handgloves Rocky", "Wet fjord BAGS 27")
JAPANESE_LINES = ("あの本を読んだきれいな人", "カメラと時計がすぐ来るよ")


def is_japanese(characters: Sequence[int]) -> bool:
    """Chinese and Korean fonts hold kana too, but were not designed around them."""
    if not draws(characters, "あの"):
        return False
    scripts = scripts_of(characters)
    return "japanese" in scripts or not any(s.startswith(("chinese", "korean")) for s in scripts)


def drawable(text: str, characters: Sequence[int]) -> str:
    """`text` as far as the font can set it, in the other case where it has only one."""
    choices = ((letter, letter.swapcase()) for letter in text)
    return "".join(
        next((each for each in pair if each == " " or contains(characters, ord(each))), "")
        for pair in choices
    )


def drawn_height(font: FreeTypeFont, characters: Sequence[int], japanese: bool) -> float:
    """`letter_height`, by the letters that the font has."""
    return letter_height(font, japanese, drawable(SAMPLE, characters))


def draw_picture(font: FreeTypeFont, lines: Sequence[str], letters: float) -> NDArray[np.uint8]:
    return np.vstack([np.asarray(set_line(font, line, letters, LINE_SIZE)) for line in lines])


def picture_of(
    font: FreeTypeFont, characters: Sequence[int], lines: Sequence[str] = (), zoom: float = 1
) -> NDArray[np.uint8]:
    """`lines` and `zoom` vary the picture for training."""
    japanese = is_japanese(characters)
    letters = drawn_height(font, characters, japanese)
    lines = lines or (JAPANESE_LINES if japanese else LATIN_LINES)
    return draw_picture(font, [drawable(line, characters) for line in lines], letters / zoom)
