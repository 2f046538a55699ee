"""Which way a line runs."""

import re
from collections import Counter
from collections.abc import Sequence
from unicodedata import bidirectional

from fontsearch.captions.cue import Cue, cue_from_pieces
from fontsearch.captions.markup import KINDS, Marks

_MAYBE = re.compile("[\u0590-\u08ff\u200f\ufb1d-\ufdff\ufe70-\ufefc\U0001e800-\U0001efff]")
_STOPS = ".,!?:;،…"
# Dots alone may start a line that carries on a sentence.
_STOP_FIRST = re.compile(r"[\"']?(?:[,!?:;،]|\.(?!\.))")
_TURNED = re.compile(rf"((?:[\"']?[{_STOPS}]+[\"']?)?) *(.*?)((?: ?-)?)")
_MIRRORED = {"(": ")", "[": "]", ")": "(", "]": "["}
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


def vertical_settings(cue: Cue) -> str:
    """The settings, as WebVTT writes them, of a cue that runs down the frame. Otherwise ""."""
    settings = cue.source[0].get("settings", "") if cue.source else ""
    return " ".join(settings.split()) if "vertical:" in settings else ""


def restore_order(cues: Sequence[Cue]) -> bool:
    """Mend a file made for players that set every line from the left, and say if it was one.

    Its lines have their stops typed first and their dashes last, so that both showed rightly there.
    """
    lines = [line for cue in cues for line in cue.lines if runs_right_to_left(line)]
    first = sum(bool(_STOP_FIRST.match(line)) for line in lines)
    if first <= sum(line[-1] in _STOPS for line in lines):
        return False
    for cue in cues:
        pieces = [piece for line in cue.pieces() for piece in (*_turned(line), ("\n", {}))]
        mended = cue_from_pieces(cue.start, cue.end, pieces)
        cue.lines, cue.emphasis = mended.lines, mended.emphasis
        cue.markup = mended.markup + [mark for mark in cue.markup if mark.kind not in KINDS]
    return True


def _turned(pieces: list[tuple[str, Marks]]) -> list[tuple[str, Marks]]:
    line = "".join(text for text, _ in pieces)
    if not (runs_right_to_left(line) and (found := _TURNED.fullmatch(line))):
        return pieces
    chars = [(char, marks) for text, marks in pieces for char in text]
    stops, words, dash = (chars[slice(*found.span(part))] for part in (1, 2, 3))
    # A bracket with no partner is the mirror image of one that belongs at the other end.
    counts = Counter(found[2])
    if words and (first := words[0])[0] in "([" and counts[first[0]] > counts[_MIRRORED[first[0]]]:
        words = [*words[1:], (_MIRRORED[first[0]], first[1])]
    elif words and (last := words[-1])[0] in ")]" and counts[last[0]] > counts[_MIRRORED[last[0]]]:
        words = [(_MIRRORED[last[0]], last[1]), *words[:-1]]
    return [*reversed(dash), *words, *reversed(stops)]
