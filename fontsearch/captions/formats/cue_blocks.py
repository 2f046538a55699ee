"""Split SRT or WebVTT into cues. Every line ends up in a cue, in a warning or in an error.

Files lose their blank lines, numbers and arrows, so timing lines are found first, and the lines
between two of them are then sorted into text, the next cue's label, comments and broken cues.
"""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import NamedTuple, NoReturn

from fontsearch.captions.cue import LONGEST_TEXT, WORD_JOINER
from fontsearch.captions.formats.limits import check_source, lines_of
from fontsearch.errors import FontsearchError
from fontsearch.progress import Reporter

# A third field that is too large for seconds is an error, and not a fraction of minutes:seconds.
_TIME = r"(?!\d+:\d+:(?:\d{3}|[6-9]\d))(?:(\d{1,4}):)?([0-5]?\d):([0-5]?\d)(?:[.,:](\d{1,6}))?"
# Hours or a fraction must be there, or "10:30 --> 11:00" in a cue's text would start a cue.
_FULL = r"(?=\d+:\d+[.,:]\d)"
_TIMING = re.compile(rf"{_FULL}{_TIME}\s*(?:-{{1,3}}|[–—])>\s*{_TIME}(\s.*)?")
_SETTING = "[XYxy][12]|vertical|line|position|size|align|region"
_SRT_SETTINGS = re.compile(rf"(?:\s+(?:(?:{_SETTING}):\s*\S*|[ADLST]:\S+))*")
# Players pass over a misspelt setting, so a WebVTT line that starts with one holds nothing else.
_WEBVTT_SETTINGS = re.compile(rf"\s+(?:(?:{_SETTING})\b|[\w-]+:\S).*|")
_WEBVTT_ASIDE = re.compile(r"(?:WEBVTT|NOTE|STYLE|REGION)(?:\s|$)")
_NUMBER = re.compile(r"[#(\[]?\s?(\d{1,9})\s?[-.,:;)\]]?")
# Files joined end to end keep their byte-order marks, and right-to-left editors mark every line.
_INVISIBLE = re.compile(r"[\0\x1a\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff]")

# Damaged times, with O or l for a digit, any separator, and the spaces that translators put in.
_DIGITS, _SEPARATOR = r"[\dOol]{1,6}", r"\s?[:：.,，،;]\s?"
_ARROW = r"\s{0,9}(?:[-–—=]{1,4}\s?>|→)\s{0,9}"
_STAMP = rf"{_DIGITS}(?:{_SEPARATOR}{_DIGITS}){{2,3}}"
_EXACT = rf"{_DIGITS}(?:\s?[:：]\s?{_DIGITS}){{2}}{_SEPARATOR}{_DIGITS}"
_NO_WORDS = r"[\W\d]{0,12}"
_SURELY_TIMED = re.compile(
    rf"{_EXACT}{_ARROW}|{_ARROW}{_EXACT}|^{_NO_WORDS}{_EXACT}.{{1,9}}{_EXACT}"
    rf"|\d:\d\d\.\d{{3}}{_ARROW}|{_ARROW}\d\d:\d\d\.\d{{3}}"
    rf"|^{_NO_WORDS}{_STAMP}\s*-{{2,4}}>|-->\s*{_STAMP}$|^[-\w:]{{1,9}}:\w+:\w+[.,]\w+\s*-+>"
    rf"|^{_NO_WORDS}(?:{_DIGITS}{_SEPARATOR}){{2,3}}\d{{3}}.{{0,6}}\d\d?:\d\d[.,]\d{{3}}$"
    rf"|^{_NO_WORDS}(?:\d\d?{_SEPARATOR}){{3}}\d{{3}}\W{{1,9}}{_STAMP}$"
    rf"|^0\d:\d\d:\d\d[.,]\d{{3}}\W*$|^0\d:\d\d:\d\d\W{{1,9}}0\d:\d\d:\d\d$"
)
# Enough where a timing line is due.
_LOOKS_TIMED = re.compile(
    rf"\S{{0,3}}\d:\S{{1,16}}\s{{0,9}}(?:[-–—→>]|\d+:\d+:\d)|-->\s*\d+:|{_NO_WORDS}\d\s*-->\s*\d"
)


class Block(NamedTuple):
    line: int
    start: float
    end: float
    settings: str
    text: str
    label: str


def seconds(hours: str | None, minutes: str, whole: str, fraction: str | None) -> float:
    exact = int(hours or 0) * 3600 + int(minutes) * 60 + float(f"{whole}.{fraction or 0}")
    return round(exact, 3)


def shield_line(line: str, next_number: int | None) -> str:
    """A line of text, with invisible characters put in if it would be read as another cue's."""
    bare = _bare(line)
    number = _NUMBER.fullmatch(bare)
    if _TIMING.fullmatch(bare) or _surely_timed(bare) or (number and int(number[1]) == next_number):
        return WORD_JOINER + line.replace("->", f"-{WORD_JOINER}>")
    return line


def _bare(line: str) -> str:
    return _INVISIBLE.sub("", line).strip()


def _surely_timed(line: str) -> bool:
    # So begins text that our own writers have marked as text.
    if line.startswith((WORD_JOINER, "<c.")) or len(line) > LONGEST_TEXT:
        return False
    # The first search spares nearly every line of text the second.
    return bool(re.search(r"\d\s?\W\s?\w", line) and _SURELY_TIMED.search(line))


class Splitter:
    def __init__(self, text: str, name: str, reporter: Reporter, *, webvtt: bool) -> None:
        self._name, self._reporter, self._webvtt = name, reporter, webvtt
        self._lines = lines_of(text, name, text.count("->"))
        self._bare = [_bare(line) for line in self._lines]
        self.asides: list[tuple[int, str]] = []
        """The line and text of WebVTT's header, notes, styles and regions, as they are passed."""

    def blocks(self) -> Iterator[Block]:
        timings = {
            at: found
            for at, line in enumerate(self._bare)
            if ">" in line and (found := _TIMING.fullmatch(line))
        }
        edges = [-1, *timings, len(self._lines)]
        label = None
        for count, (at, stop) in enumerate(pairwise(edges)):
            rows = [row for row in range(at + 1, stop) if self._bare[row]]
            labelled = bool(rows) and stop in timings and self._is_label(rows, edges, count, label)
            next_label = None if labelled is False else rows.pop()
            # A broken cue upsets the numbering, so it is looked for before that is complained of.
            kept = self._text(at, rows, label, next_label, warn=bool(timings))
            if labelled is None and next_label is not None:
                raise FontsearchError(
                    f"{self._name}: line {next_label + 1} ({self._bare[next_label][:60]!r}) may be "
                    "text or the next cue's number; part the cues with one blank line, and number "
                    "them 1, 2, 3"
                )
            if at in timings:
                *times, rest = timings[at].groups("")
                settings = (_WEBVTT_SETTINGS if self._webvtt else _SRT_SETTINGS).match(rest)
                known = settings[0] if settings else ""
                words = rest.removeprefix(known)
                if _surely_timed(rest.strip()):
                    self._refuse_times(at, label)
                if self._webvtt and not kept and any(":" not in word for word in known.split()):
                    self._refuse(at, label, "has text among its settings")
                text = "\n".join([words, *(self._lines[row] for row in kept)])
                check_source(len(text), f"{self._name}: the cue on line {at + 1}")
                name = "" if label is None else self._bare[label]
                yield Block(at + 1, seconds(*times[:4]), seconds(*times[4:]), known, text, name)
            label = next_label

    def _number(self, row: int | None) -> int | None:
        found = row is not None and _NUMBER.fullmatch(self._bare[row])
        return int(found[1]) if found else None

    def _is_label(
        self, rows: list[int], edges: list[int], count: int, label: int | None
    ) -> bool | None:
        """Whether the last row of cue `count` labels the next cue, or None if that is in doubt."""
        row, (at, stop, after) = rows[-1], edges[count : count + 3]
        number, before = self._number(row), self._number(label)
        set_off = row == 0 or (row - 1 > at and not self._bare[row - 1])
        touches, distance = row == stop - 1, None if label is None else at - label
        if number is None:
            if not touches or self._timed(row) or (count == 0 and not (self._webvtt and set_off)):
                return False
            if self._webvtt and set_off:
                return True
            in_doubt = set_off or (label is not None and before is None)
        elif (
            count == 0 or before == number - 1 or (set_off and (touches or stop - row == distance))
        ):
            return True
        elif label is None and len(rows) == 1:
            return False
        else:
            # With no blank line above it, only the numbering tells a label from a line like "1984".
            last = next(each for each in range(after - 1, stop - 1, -1) if self._bare[each])
            if self._number(last) == number + 1 and after < len(self._lines):
                return True
            in_doubt = touches if label is not None else number == count + 1
        return None if in_doubt else False

    def _timed(self, row: int) -> bool:
        return bool(_LOOKS_TIMED.match(self._bare[row])) or _surely_timed(self._bare[row])

    def _text(
        self, at: int, rows: list[int], label: int | None, next_label: int | None, *, warn: bool
    ) -> list[int]:
        """The rows that are the text of the cue timed on row `at`, which is -1 before the first."""
        number, next_number = self._number(label), self._number(next_label)
        due = None if number is None or next_number == number + 1 else number + 1
        runs = groupby(enumerate(rows), key=lambda pair: pair[1] - pair[0])
        kept: list[int] = []
        for position, block in enumerate([row for _, row in run] for _, run in runs):
            # YouTube's cues begin with a line of one space, and some SRT files are double-spaced.
            gapless = position == 0 and all(self._lines[at + 1 : block[0]])
            spaced = position == 0 and len(block) == 1 and not self._webvtt
            attached = at >= 0 and (gapless or spaced)
            if self._webvtt and not attached and self._is_aside(block, header=at < 0):
                self.asides.append((block[0] + 1, "\n".join(self._bare[row] for row in block)))
                continue
            self._refuse_broken(block, attached, due, next_number)
            if at < 0 or (self._webvtt and kept):
                if warn:
                    self._note(block, "is in no cue, so it is left out, as players do")
                continue
            # In a double-spaced file, only a wider gap parts two cues.
            if kept and block[0] - kept[-1] > kept[0] - at:
                if number is None or (due is not None and next_number is not None):
                    self._refuse(block[0], None, "has no timing line")
                if due is not None:
                    self._note(block, "has no times of its own, so it joins the cue above")
            kept += block
        return kept

    def _is_aside(self, block: list[int], *, header: bool) -> bool:
        first, last = self._bare[block[0]], self._bare[block[-1]]
        if first.startswith("WEBVTT"):
            for row in block[1:]:
                if _LOOKS_TIMED.match(self._bare[row]):
                    self._refuse_times(row, None)
        # People leave blank lines between the rules of a STYLE block.
        return bool(_WEBVTT_ASIDE.match(first)) or (header and last.endswith("}"))

    def _refuse_broken(
        self, block: list[int], attached: bool, due: int | None, next_number: int | None
    ) -> None:
        """`due` is the number of a cue that should come next, and whose timing was not found."""
        label = None
        for position, row in enumerate(block):
            expected = label is not None or (not attached and position < 2)
            if _surely_timed(self._bare[row]) or (expected and self._timed(row)):
                self._refuse_times(row, label)
            if label is not None:
                break
            if (number := self._number(row)) is None:
                continue
            if position == 0:
                label = None if attached else row
            elif number == due and (next_number is None or next_number == number + 1):
                label = row
        if label is not None:
            self._refuse(label, label, "has no timing line")

    def _refuse_times(self, row: int, label: int | None) -> NoReturn:
        self._refuse(row, label, f"has times that cannot be read ({self._bare[row][:60]!r})")

    def _refuse(self, row: int, label: int | None, problem: str) -> NoReturn:
        number, point = self._number(label), "." if self._webvtt else ","
        raise FontsearchError(
            f"{self._name}: {'the cue' if number is None else f'cue {number}'} on line {row + 1} "
            f"{problem}; give it a line of times such as 00:01:02{point}500 --> 00:01:04{point}000"
        )

    def _note(self, block: list[int], fate: str) -> None:
        self._reporter.note(
            f"{self._name}: the text on line {block[0] + 1} {fate}; give it a timing line if it "
            "is a cue"
        )
