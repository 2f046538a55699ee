"""Which way a line runs."""

import re
from unicodedata import bidirectional

_MAYBE = re.compile("[\u0590-\u08ff\u200f\ufb1d-\ufdff\ufe70-\ufefc\U0001e800-\U0001efff]")
_STRONG = {"L": False, "R": True, "AL": True}


def has_right_to_left(text: str) -> bool:
    return bool(_MAYBE.search(text))


def first_direction(text: str) -> bool | None:
    """Whether the first letter runs right to left, which is all that players go by."""
    return next((_STRONG[kind] for kind in map(bidirectional, text) if kind in _STRONG), None)


def runs_right_to_left(line: str) -> bool:
    """By most of its words, so that a Hebrew sentence may begin with a Latin name."""
    if not has_right_to_left(line) or line.startswith("\u200e"):
        return False
    words = [first_direction(word) for word in line.split()]
    return line.startswith("\u200f") or words.count(True) >= words.count(False)


def direction_mark(line: str) -> str:
    """The invisible character that a line needs in front if its first letter would mislead."""
    if not has_right_to_left(line) or (wanted := runs_right_to_left(line)) == first_direction(line):
        return ""
    return "\u200f" if wanted else "\u200e"
