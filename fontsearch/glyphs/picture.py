"""The picture of a font that the glyph model looks at."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from PIL.ImageFont import FreeTypeFont

from fontsearch.fontfiles.coverage import contains, draws
from fontsearch.fontfiles.scripts import scripts_of
from fontsearch.glyphs.lettering import SAMPLE, letter_height, set_line
from fontsearch.glyphs.letters import Letter, Letters

DRAWING_SIZE = 80
LINE_SIZE = (352, 48)
CELL_WIDTH = 44
LATIN_LINES = ("Handgloves Rocky", "Wet fjord BAGS 27", "aegrnRGS")
JAPANESE_LINES = ("あの本を読んだきれいな人", "カメラと時計がすぐ来るよ", "あのな時本さ人カ")
"""Two lines of text, then letters that are each enlarged to show their serifs and terminals."""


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


def draw_picture(letters: Letters, lines: Sequence[str], height: float) -> NDArray[np.uint8]:
    *text, enlarged = lines
    rows = [np.asarray(set_line(letters.font, line, height, LINE_SIZE)) for line in text]
    return np.vstack([*rows, _cells([letters[letter] for letter in enlarged])])


def _cells(letters: list[Letter]) -> NDArray[np.uint8]:
    row = np.zeros(LINE_SIZE[::-1], np.uint8)
    for left, letter in zip(range(0, LINE_SIZE[0], CELL_WIDTH), letters, strict=False):
        height, width = letter.ink.shape
        scale = min((LINE_SIZE[1] - 4) / height, (CELL_WIDTH - 3) / width)
        height, width = max(round(height * scale), 1), max(round(width * scale), 1)
        row[2 : 2 + height, left : left + width] = 255 * letter.resized(width, height, smooth=True)
    return row


def picture_of(
    letters: Letters, japanese: bool, lines: Sequence[str] = (), zoom: float = 1
) -> NDArray[np.uint8]:
    """`lines` and `zoom` vary the picture for training."""
    height = drawn_height(letters.font, letters.characters, japanese)
    lines = lines or (JAPANESE_LINES if japanese else LATIN_LINES)
    return draw_picture(
        letters, [drawable(each, letters.characters) for each in lines], height / zoom
    )
