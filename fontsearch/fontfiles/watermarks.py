"""Tell the characters for which a font shows something else, such as a trial font's logo.

A logo gives itself away if unrelated characters share its shape, or if it has far more outline or
strokes than a letter. The limits lie just above what honest fonts of Google Fonts reach.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Hashable, Mapping
from functools import cache
from itertools import accumulate, combinations
from statistics import quantiles
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from fontsearch.fontfiles.scripts import script_of

LATIN = range(0x180)
"""The characters that are judged by their pictures."""

_LOOK_ALIKES = ["il1|!", "o0dq)]}>", "c([{<", "s5$", "z2", "b8", "g69q", "uv", "x*", "y\\"]
_STROKES = "\"'`,.:;-_~^=+*<>()[]{}/\\|"
# A font of blocks or scribbles gives few shapes to all of its letters, and hides nothing.
_FEWEST_SHAPES = 10
# No honest design gives this many characters of one script the same shape.
_TOO_MANY_ALIKE = 7
# The length of an outline, where that of the font's more intricate letters is 1.
_LONGEST_SIGN, _LONGEST_LETTER, _LONGEST = 1.4, 1.7, 3.0
_SHORTEST_LOGO = 0.9
_ROW_DIFFERENCE, _LEAST_CORRELATION = 0.03, 0.7
_TRIAL = re.compile(r"\b(demo|trial|evaluation|personal[ _-]?use)\b", re.I)
_INTRICATE = "#$%&*@Ww"


class Picture(NamedTuple):
    """A character's ink, cropped."""

    size: tuple[int, int]
    pixels: bytes


def is_trial(notice: str) -> bool:
    """`notice` is what the font says of itself."""
    return bool(_TRIAL.search(notice))


def sharing(outlines: Mapping[int, Hashable]) -> set[int]:
    """The characters whose outline is a copy of another's."""
    return {point for group in _groups(outlines) for point in group}


def logos(
    pictures: Mapping[int, Picture], outlines: Mapping[int, Hashable], trial: bool
) -> set[int]:
    """Characters that show a stand-in.

    Hinting draws copies differently from one kind of character to the next, and copies may be
    stored differently, so both pictures and stored outlines are compared.
    """
    letters = {shape for point, shape in pictures.items() if point < 0x80 and chr(point).isalpha()}
    if len(letters) < _FEWEST_SHAPES:
        return _crowded(outlines) if not letters else set()
    plain = {point: shape for point, shape in pictures.items() if point < 0x80}
    measured = _outline_lengths([*{*plain.values()}])
    usual = _usual([measured[shape] for shape in letters])
    lengths = {point: measured[shape] / usual for point, shape in plain.items()}
    found = {point for point, length in lengths.items() if length > _longest(chr(point))}
    for shapes in (pictures, {point: outlines[point] for point in pictures}):
        found.update(*(group for group in _groups(shapes) if not _may_share(group, lengths)))
    if trial:
        found |= _near_copies([p for p in plain if lengths[p] >= _SHORTEST_LOGO], pictures, found)
    return found | _crowded(outlines)


def lettered(pictures: Mapping[int, Picture]) -> set[int]:
    """ASCII characters that show a word, however small: a line across meets too many strokes."""
    strokes = {point: _strokes(picture) for point, picture in pictures.items()}
    letters = [count for point, count in strokes.items() if chr(point).isalpha()]
    if len(letters) < _FEWEST_SHAPES:
        return set()
    most = 2 * _usual(letters)
    return {p for p, count in strokes.items() if count > most + 2 * (chr(p) in _INTRICATE)}


def _strokes(picture: Picture) -> int:
    """The most that are met across or down, leaving out two lines that may graze a curve."""
    inked = _ink(picture) > 127
    counts = ((np.diff(each, prepend=False) & each).sum(1) for each in (inked, inked.T))
    return max(int(np.sort(each)[-3:][0]) for each in counts)


def borrowed_shapes(pictures: Mapping[int, Picture]) -> set[int]:
    """Accented letters that show another letter, as in fonts that put Cyrillic in their place."""
    found = set()
    for group in _groups(pictures):
        if owners := {_base(point) for point in group if point < 0x80}:
            found |= {
                p for p in group if _base(p) and not any(_alike({_base(p), o}) for o in owners)
            }
    return found


def _usual(letters: list[int]) -> float:
    """The measure of the font's more intricate letters."""
    return quantiles(letters, n=10, method="inclusive")[-1]


def _groups(shapes: Mapping[int, Hashable]) -> list[list[int]]:
    first: dict[Hashable, int] = {}
    later = defaultdict(list)
    for point, shape in shapes.items():
        if (owner := first.setdefault(shape, point)) != point:
            later[owner].append(point)
    return [[owner, *others] for owner, others in later.items()]


def _ink(picture: Picture) -> NDArray[np.int16]:
    return np.frombuffer(picture.pixels, np.uint8).reshape(picture.size[::-1]).astype(np.int16)


def _near_copies(
    intricate: list[int], pictures: Mapping[int, Picture], known: set[int]
) -> set[int]:
    """A logo is often moved or squeezed to fit. So are a blocky design's letters and digits."""
    marks = {pictures[point] for point in known.intersection(intricate)}
    for first, second in combinations(intricate, 2):
        pair = {_base(first), _base(second)}
        unrelated = not (all(map(str.isalnum, pair)) or _alike(pair))
        if unrelated and _near(pictures[first], pictures[second]):
            marks.add(pictures[first])
    return {point for point, each in pictures.items() if any(_near(each, mark) for mark in marks)}


def _near(first: Picture, second: Picture) -> bool:
    """Whether one is the other moved or stretched sideways, which keeps each row's share of ink."""
    if first.size[1] != second.size[1]:
        return False
    rows, other_rows = (ink.sum(1) / ink.sum() for ink in map(_ink, (first, second)))
    if np.abs(rows - other_rows).sum() > _ROW_DIFFERENCE:
        return False
    images = (Image.frombytes("L", *each) for each in (first, second))
    small = [np.asarray(each.resize((8, 8), Image.Resampling.BILINEAR)).ravel() for each in images]
    return all(map(np.ptp, small)) and bool(np.corrcoef(small)[0, 1] > _LEAST_CORRELATION)


def _outline_lengths(pictures: list[Picture]) -> dict[Picture, int]:
    """All are measured at once, one below the other with a blank row between them."""
    tops = [*accumulate((picture.size[1] + 1 for picture in pictures), initial=0)]
    sheet = np.zeros((tops[-1] + 1, max(picture.size[0] for picture in pictures) + 2), np.int16)
    for top, ((width, height), pixels) in zip(tops, pictures, strict=False):
        ink = np.frombuffer(pixels, np.uint8).reshape(height, width)
        sheet[top + 1 : top + 1 + height, 1 : 1 + width] = ink
    rows = np.abs(np.diff(sheet, axis=0)).sum(1) + np.abs(np.diff(sheet[:-1], axis=1)).sum(1)
    return dict(zip(pictures, np.add.reduceat(rows, tops[:-1]).tolist(), strict=True))


def _longest(char: str) -> float:
    return _LONGEST if char in _INTRICATE else _LONGEST_LETTER if char.isalpha() else _LONGEST_SIGN


@cache
def _base(point: int) -> str:
    """The ASCII character that it is built on, in lower case, if there is one."""
    first = unicodedata.normalize("NFD", chr(point))[0]
    return first.lower() if first.isascii() else ""


def _alike(bases: set[str]) -> bool:
    return len(bases) < 2 or any(bases.issubset(each) for each in (*_LOOK_ALIKES, _STROKES))


def _may_share(group: list[int], lengths: Mapping[int, float]) -> bool:
    """Whether the shape can honestly be that of the group's ASCII characters, or else of all."""
    if len({_base(point) or chr(point).lower() for point in group}) >= _TOO_MANY_ALIKE:
        return False
    owners = [point for point in group if point < 0x80]
    bases = set(map(_base, owners or group)) - {""}
    if not owners:
        return _alike(bases)
    if all(map(str.isalpha, bases)):
        return len(bases) <= 2 or _alike(bases)  # A blocky design may not tell H from K.
    unrelated = len(set(map(_base, group)) - {""}) > 1
    return _alike(bases) and not (unrelated and lengths[owners[0]] > _LONGEST_SIGN)


def _crowded(outlines: Mapping[int, Hashable]) -> set[int]:
    """Scripts borrow shapes from each other, so only letters of one script count together."""
    found = set()
    for group in (group for group in _groups(outlines) if len(group) >= _TOO_MANY_ALIKE):
        letters = defaultdict(set)
        for char in map(chr, group):
            if char.isalpha() and unicodedata.is_normalized("NFKD", char):
                letters[script_of(char)].add(char.lower())
        if any(len(each) >= _TOO_MANY_ALIKE for name, each in letters.items() if name != "latin"):
            found.update(group)
    return found
