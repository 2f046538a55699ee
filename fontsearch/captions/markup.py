"""Markup is kept beside a cue's plain text, and tied to its words.

Places count letters, by which is meant all characters but white space, so they stay the same when
lines are broken anew.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import Literal, TypeVar

import msgspec

Style = Literal["i", "b", "u"]
STYLES: tuple[Style, ...] = ("i", "b", "u")
Kind = Literal["colour", "strike", "class", "lang", "ruby", "styling", "tags", "hidden"]
KINDS: tuple[Kind, ...] = ("colour", "strike", "class", "lang", "ruby", "styling")
"""The kinds that cover words. The others stand between two letters."""

Marks = Mapping[str, str]
"""What holds for a piece of text: a value for each kind of markup, and "" for each style."""


class Emphasis(msgspec.Struct, omit_defaults=True):
    """Italic, bold or underlined words. They are found again after an edit or a new break."""

    style: Style
    text: str = ""
    """Empty for the whole cue."""
    near: int = 0
    """Where the words began, in letters, to tell repeats apart."""


class Markup(msgspec.Struct, omit_defaults=True):
    """A colour, WebVTT classes, a language, ruby or TTML styling, found as `Emphasis` is.

    ASS's other override `tags`, and its `hidden` text, stand before `text`, or else at the end.
    """

    kind: Kind
    value: str = ""
    text: str = ""
    near: int = 0


Mark = TypeVar("Mark", Emphasis, Markup)


def squeeze(text: str) -> str:
    """The text without white space, which is what stays the same when lines are broken anew."""
    return "".join(text.split())


def locate(mark: Emphasis | Markup, letters: str) -> range:
    """The letters that a mark covers. For one that stands between two, only the start counts."""
    between = isinstance(mark, Markup) and mark.kind not in KINDS
    if not (wanted := squeeze(mark.text)):
        return range(len(letters) if between else 0, len(letters))
    start = mark.near
    if start < 0 or not letters.startswith(wanted, start):
        starts = [found.start() for found in re.finditer(f"(?={re.escape(wanted)})", letters)]
        if not starts:
            return range(min(max(start, 0), len(letters)), 0)
        start = min(starts, key=lambda start: abs(start - mark.near))
    return range(start, start + len(wanted))


def marks_of(letters: str, marks: Iterable[Emphasis | Markup]) -> list[dict[str, str]]:
    """The marks of each letter."""
    found: list[dict[str, str]] = [{} for _ in letters]
    for mark in marks:
        key, value = (mark.style, "") if isinstance(mark, Emphasis) else (mark.kind, mark.value)
        for at in locate(mark, letters) if key in (*STYLES, *KINDS) else ():
            found[at][key] = value
    return found


def marked_line(line: str, marks: Sequence[Marks], at: int) -> list[tuple[str, Marks]]:
    """A line whose first letter is number `at`, in pieces. A space has what both sides share."""
    marked: list[tuple[str, Marks]] = []
    for char in line:
        if not char.isspace():
            marked.append((char, marks[at]))
            at += 1
        elif 0 < at < len(marks):
            marked.append((char, dict(marks[at - 1].items() & marks[at].items())))
        else:
            marked.append((char, {}))
    groups = groupby(marked, key=lambda pair: pair[1])
    return [("".join(char for char, _ in group), key) for key, group in groups]


def stretches(key: str, pieces: Sequence[tuple[str, Marks]]) -> Iterator[tuple[str, str, int]]:
    """The value, words and place of each stretch that has a mark. The whole has no words."""
    values = {marks.get(key) for text, marks in pieces if text.strip()}
    at = 0
    for value, group in groupby(pieces, key=lambda piece: piece[1].get(key)):
        words = " ".join("".join(text for text, _ in group).split())
        if value is not None and words:
            if len(values) == 1 and key != "ruby":
                yield value, "", 0
                return
            yield value, words, at
        at += len(squeeze(words))


def within(marks: Iterable[Mark], letters: str, part: range) -> list[Mark]:
    """The marks of some of the letters, for a cue that holds only those."""
    kept = []
    for mark in marks:
        found = locate(mark, letters)
        start, stop = max(found.start, part.start), min(found.stop, part.stop)
        if isinstance(mark, Markup) and mark.kind not in KINDS:
            # Tags go on working after the place where they stand.
            due = found.start >= part.start or mark.kind == "tags"
            wanted = due and (start < part.stop or part.stop == len(letters))
            stop = min(max(stop, start + 1), part.stop)
        else:
            wanted = start < stop
        if wanted:
            text = mark.text and letters[start:stop]
            near = start - part.start if text else 0
            text = mark.text if text == squeeze(mark.text) else text
            kept.append(msgspec.structs.replace(mark, text=text, near=near))
    return kept
