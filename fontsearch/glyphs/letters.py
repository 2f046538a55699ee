"""Single letters, drawn and cut to their ink."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from PIL.ImageFont import FreeTypeFont

from fontsearch.fontfiles.coverage import contains

Values = NDArray[np.float32]


class Letter(NamedTuple):
    ink: Values
    """From 0 to 1."""
    top: float
    bottom: float
    """Heights above the baseline, in pixels."""

    def resized(self, width: int, height: int, smooth: bool = False) -> Values:
        method = Image.Resampling.BILINEAR if smooth else Image.Resampling.BOX
        return np.asarray(Image.fromarray(self.ink).resize((width, height), method))


ABSENT = Letter(np.zeros((1, 1), np.float32), 0, 0)


class Letters(dict[str, Letter]):
    """A font's letters, each drawn when it is first asked for."""

    def __init__(self, font: FreeTypeFont, characters: Sequence[int]) -> None:
        self.font, self.characters = font, characters

    def __missing__(self, letter: str) -> Letter:
        self[letter] = self._draw(letter) if contains(self.characters, ord(letter)) else ABSENT
        return self[letter]

    def _draw(self, letter: str) -> Letter:
        mask, (_, top) = self.font.getmask2(letter, "L", anchor="ls")
        if not all(mask.size):
            return ABSENT
        image = Image.new("L", mask.size)
        image.im.paste(mask, (0, 0, *mask.size))
        return trimmed(np.asarray(image) * np.float32(1 / 255), -top)


def trimmed(ink: Values, top: float) -> Letter:
    rows, columns = ((ink.max(axis, initial=0) > 0.2).nonzero()[0] for axis in (1, 0))
    if not len(rows):
        return ABSENT
    cut = ink[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
    return Letter(cut, float(top - rows[0]), float(top - rows[-1] - 1))
