"""Set a passage at other widths, keeping as many of its subtitler's breaks as the width allows."""

from collections import Counter
from dataclasses import replace
from itertools import pairwise
from math import log

import numpy as np
from numpy.typing import NDArray

from fontsearch.linebreak.decisions import SPAN
from fontsearch.linebreak.tokens import FULL_STOP, NO_MARK, parts
from training.linebreak.corpus import AUTOMATIC_LINES, CUE_END, Labels, Passage

SENTENCES = {"wikipedia", "spoken"}
"""Sources with no breaks at all: each sentence is one cue."""
_LONG_LINES = {"cucumber", "ztm"}


def _neighbours(passage: Passage) -> list[tuple[str, str]]:
    words = [parts(unit.text)[1].lower() for unit in passage.units]
    if passage.lang == "ja":
        return [(f"{word[-1:]}|", f"{word[-2:]}||") for word in words]
    return [(f"{word}|", f"|{after}") for word, after in pairwise([*words, ""])]


def with_strengths(passages: list[Passage], teachers: list[Passage]) -> list[Passage]:
    """Rate each boundary by how often the teachers break beside the same words."""
    seen, broken = Counter[str](), Counter[str]()
    for teacher in teachers:
        for pair, end in zip(_neighbours(teacher), teacher.ends, strict=True):
            seen.update(pair)
            broken.update(pair if end else ())
    odds = {key: log((broken[key] + 1) / (seen[key] - broken[key] + 3) * 3) for key in seen}
    rated = []
    for passage in passages:
        strengths = np.array([sum(odds.get(key, 0) for key in two) for two in _neighbours(passage)])
        strengths *= 0.5 if passage.lang == "ja" else 1
        strengths += 2.0 * (passage.marks > NO_MARK) + 3.0 * (passage.marks == FULL_STOP)
        strengths += np.array([0, -1.5, 0.3, 1, 1.5])[passage.dependencies.clip(0)]
        rated.append(replace(passage, strengths=strengths))
    return rated


def draw_layout(passage: Passage, random: np.random.Generator) -> tuple[int, float, bool]:
    """A width, the length past which a line is split, and whether a cue that fits is one line.

    A width is a ceiling. Google's subtitlers stay well under it, so their own lines are kept
    over a range of widths, and only wider settings join them.
    """
    usual = random.random() < 0.7
    if passage.lang == "en":
        if passage.source in AUTOMATIC_LINES:
            width = int(random.integers(36, 65) if usual else random.integers(22, 65))
            return width, width, True
        width = int(random.integers(32, 46) if usual else random.integers(22, 67))
        return width, width, width > random.uniform(44, 52)
    if passage.source in _LONG_LINES:
        width = int(random.integers(27, 38) if usual else random.integers(14, 38))
        return width, width, False
    width = int(random.integers(19, 26) if usual else random.integers(9, 35))
    if passage.source in SENTENCES:
        return width, width * random.uniform(0.75, 1), False
    return width, width + 4 * (width >= 19), width > random.uniform(25, 31)


def lay_out(
    passage: Passage, first: int, sizes: NDArray[np.float32], limit: float, join: bool
) -> Labels:
    """Whether a line ends after each unit from `first` on. `sizes` has their gaps and widths."""
    count = len(sizes)
    ends, strengths = passage.ends[first : first + count], passage.strengths[first : first + count]
    right = sizes.sum(1).cumsum()
    left = right - sizes[:, 1]
    automatic = passage.source in AUTOMATIC_LINES
    breaks = (ends == CUE_END if join or automatic else ends > 0).astype(np.int64)
    breaks[-1] = 1
    merits = strengths + (0 if automatic else 100 * ends)
    spans = list(pairwise([0, *(np.flatnonzero(breaks) + 1)]))
    while spans:
        start, stop = spans.pop()
        length = right[stop - 1] - left[start]
        if stop - start > 1 and (length > limit or stop - start > SPAN):
            head = right[start : stop - 1] - left[start]
            extra = np.ceil(head / limit) + np.ceil((length - head) / limit)
            cost = 16 * (head / length - 0.5) ** 2 + 1.5 * extra
            cut = start + int((merits[start : stop - 1] - cost).argmax()) + 1
            breaks[cut - 1] = 1
            spans += [(start, cut), (cut, stop)]
    return breaks
