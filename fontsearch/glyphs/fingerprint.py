"""Tell which fonts share their Latin letters, as a family's editions for other scripts do."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL.ImageFont import Layout

from fontsearch.fontfiles.opening import open_font
from fontsearch.glyphs.letters import Letter, Letters, Values
from fontsearch.records import FontFile

SAME_LETTERS = 0.02
"""Editions of one design differ by less than this, and look-alikes by more."""

_LETTERS, _STRAIGHT = "abegkrstyGKMQRSW", "EHLT"
_SIZE, _GRID, _FINISH = 200, 8, 2


def latin_fingerprint(source: Path | bytes, style: FontFile) -> Values:
    """The finish of the outlines, then the proportions and a small picture of each of some letters.

    It does not depend on how large the letters are on their em.
    """
    letters = Letters(open_font(source, style, _SIZE, Layout.BASIC), style.characters)
    drawn = [letters[letter] for letter in _LETTERS]
    boxes = np.array([letter.ink.shape for letter in drawn])
    pictures = [letter.resized(_GRID, _GRID).ravel() for letter in drawn]
    # Small pictures miss rounded corners, which add slanting edges, and cuts, which add length.
    straight = np.hstack([_edges(letters[letter]) for letter in _STRAIGHT])
    roundness = straight.min(0).sum() / (straight.max(0).sum() + 1)
    length = np.log1p(sum(np.hypot(*_edges(letter)).sum() for letter in drawn) / boxes.mean())
    rows = np.hstack([boxes / boxes.mean() * _GRID, pictures])
    return np.concatenate([[roundness * 1.5, length * 0.8], rows.ravel()], dtype=np.float32)


def _edges(letter: Letter) -> Values:
    """How steeply the ink changes at each pixel, downwards and across."""
    return np.abs(np.gradient(np.pad(letter.ink, 2)), dtype=np.float32).reshape(2, -1)


def shared_letters(fingerprints: Values, within: float = SAME_LETTERS) -> NDArray[np.intp]:
    """For each font, the position of the first one with the same Latin letters, often itself."""
    firsts = np.arange(len(fingerprints))
    finish = fingerprints[:, :_FINISH]
    letters = fingerprints[:, _FINISH:].reshape(len(fingerprints), len(_LETTERS), -1)
    typical = letters.mean(1)
    for place, own in enumerate(letters):
        if firsts[place] != place or not own[:, 2:].any():
            continue
        near = (firsts > place) & (np.abs(finish - finish[place]).max(1) < within)
        near &= np.abs(typical - typical[place]).mean(1) < 2 * within
        # By the median letter, since editions of one design often redraw a few.
        distances = np.median(np.abs(letters[near] - own).mean(2), 1)
        firsts[near.nonzero()[0][distances < within]] = place
    return firsts
