"""The cue: the one type that crosses from readers and recogniser to fonts and writers."""

import math
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate, groupby
from typing import Any, Literal

import msgspec

from fontsearch.captions.markup import (
    KINDS,
    STYLES,
    Emphasis,
    Marks,
    Markup,
    marked_line,
    marks_of,
    stretches,
    within,
)
from fontsearch.captions.markup import squeeze as squeeze
from fontsearch.errors import FontsearchError
from fontsearch.languages.scripts import UNSPACED, compiled

LONGEST_TEXT = 2000
LATEST_TIME = 1000 * 3600
WORD_JOINER = "\u2060"
"""Invisible. Writers put it inside text that would otherwise be taken for markup."""

# With the colour codes that a recogniser prints to a terminal.
_UNPRINTABLE = re.compile(
    r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1f\x7f-\x9f\u2060\ud800-\udfff\ufeff\ufffe\uffff]"
)
# Few fonts draw accents, voicing marks and jamo apart. NFC of the whole text would also swap the
# variant kanji in people's names for common ones.
_DECOMPOSED = re.compile(r".[\u0300-\u036f\u3099\u309a\u1160-\u11ff]{1,8}")
_SEAMLESS_BREAK = f"(?<={UNSPACED})\n|\n(?={UNSPACED})"

Source = Literal["text", "voice", "given", "corrected"]
Kind = Literal["dialogue", "sign", "song", "comment", "drawing", "hidden"]
Alignment = Literal["left", "center", "right"]
_ALIGNMENTS: tuple[Alignment, ...] = ("left", "center", "right")


class TimedWord(msgspec.Struct, omit_defaults=True):
    start: float
    end: float
    text: str
    doubted: bool = False
    """The recogniser was not sure of it."""


class Place(msgspec.Struct, omit_defaults=True, frozen=True):
    """Where a subtitler put a cue, in shares of the frame. None is the usual place."""

    x: float | None = None
    """Of the side or the centre that `align` names."""
    y: float | None = None
    """Of the top of the text."""
    align: Alignment = "center"

    @classmethod
    def of(cls, x: float, y: float | None, column: int) -> "Place":
        """A place inside the frame. `column` is 0, 1 or 2, from the left."""
        return cls(_share(x), y and _share(y), _ALIGNMENTS[column])

    @property
    def column(self) -> int:
        return _ALIGNMENTS.index(self.align)


def _share(value: float) -> float:
    return round(min(max(value, 0), 1), 4)


class Header(msgspec.Struct, omit_defaults=True, frozen=True, kw_only=True, eq=False):
    """What belongs to a whole file. Each of its cues refers to it, so no list can lose it."""

    look: dict[str, Any] = {}
    """The settings of the `Look` that the cues were made for."""
    palette: dict[str, list[str]] = {}
    """The names of the fonts for each emotion."""
    format: str = ""
    lines: list[str] = []
    """The source's styles, regions and attached fonts, as its `format` writes them."""
    style: str = ""
    """The ASS style that most dialogue has, whose size is the look's."""
    events: list["Cue"] = []
    """The comments, drawings and other events that show no words."""

    def __repr__(self) -> str:
        return f"<Header of {len(self.lines)} lines>"

    def __eq__(self, other: object) -> bool:
        """Saving cues adds a look and a palette, and leaves them the same cues."""
        return isinstance(other, Header) and self.lines == other.lines

    def __hash__(self) -> int:
        return len(self.lines)


NO_HEADER = Header()


class Origin(msgspec.Struct, omit_defaults=True, kw_only=True):
    """How a styled cue came by its values, so that the next styling can tell what a user changed.

    It holds checksums, not copies, which an editor's "replace all" would change as well.
    """

    checks: str
    emotion_from: Source = "text"
    typed: list[Literal["phrase", "font"]] = []
    role: str | None = None
    """The place in the palette that the font fills, or None for a font searched for this cue."""
    face: tuple[str, str] | None = None
    """The font's id and style, which its name does not tell."""
    recording: str = ""
    """A checksum of the recording that it was judged by, whether or not it was heard there."""
    unjudged: bool = False
    """Its words are in a language that cannot be judged for emotion."""
    sensitivity: float | None = None
    lines: list[str] = []
    """Its lines before they were fitted, which count only while the fitted ones are untouched."""
    split: str = ""
    """Shared by the cues that were split from one. The first holds that one as `whole`."""
    whole: "Cue | None" = None
    turns: "list[Cue]" = []
    """A styled cue for each line, where the lines are two speakers'."""


class Cue(msgspec.Struct, omit_defaults=True, kw_only=True):
    """Lines of plain text, shown from `start` to `end` in seconds.

    Styling fills in `emotion`, `phrase` and `font` where they are None, and keeps what a user set.
    """

    start: float
    end: float
    lines: list[str]
    emotion: dict[str, float] | None = None
    phrase: str | None = None
    font: str | None = None
    speaker: str | None = None
    kind: Kind = "dialogue"
    """Only dialogue is styled. The rest passes through, with its visible words in `lines`."""
    words: list[TimedWord] = []
    problems: list[str] = []
    """The names of the guidelines that it still breaks."""
    emphasis: list[Emphasis] = []
    markup: list[Markup] = []
    top: bool = False
    """The subtitler moved this cue up, out of the way of something in the picture."""
    place: Place | None = None
    source: list[dict[str, str]] = []
    """Its other fields in the format of its `header`, for each layer that it is drawn on."""
    origin: Origin | None = None
    header: Header = NO_HEADER

    @property
    def text(self) -> str:
        return joined(self.lines)

    @property
    def is_dialogue(self) -> bool:
        return self.kind == "dialogue"

    @property
    def is_empty(self) -> bool:
        return self.is_dialogue and not self.lines

    def put(self, x: float, y: float | None, column: int) -> None:
        """Set `top` and `place`. A cue in the middle of the top or the bottom needs no place."""
        self.top = y is not None and y < 0.35
        if abs(x - 0.5) > 0.01 or column != 1 or (y is not None and 0.15 < y < 0.7):
            self.place = Place.of(x, y, column)

    def marks(self) -> list[dict[str, str]]:
        """The emphasis and markup of each character but white space."""
        return marks_of(squeeze("".join(self.lines)), [*self.emphasis, *self.markup])

    def pieces(self, marks: Sequence[Marks] | None = None) -> list[list[tuple[str, Marks]]]:
        """Each line in pieces that have the same marks throughout."""
        if marks is None and not (self.emphasis or self.markup):
            return [[(line, {})] for line in self.lines]
        marks = marks or self.marks()
        starts = accumulate((len(squeeze(line)) for line in self.lines), initial=0)
        return [marked_line(line, marks, at) for line, at in zip(self.lines, starts, strict=False)]

    def spans(self) -> list[list[tuple[str, str]]]:
        """Each line as pieces of (text, styles), where styles are letters of "ibu", in order."""
        marks = marks_of(squeeze("".join(self.lines)), self.emphasis) if self.emphasis else None
        cue = msgspec.structs.replace(self, markup=[]) if self.markup else self
        return [
            [(text, "".join(style for style in STYLES if style in each)) for text, each in line]
            for line in cue.pieces(marks)
        ]

    def part(self, lines: list[str], at: int, start: float, end: float) -> "Cue":
        """A cue of `lines`, which are this one's text from its letter `at` on, with their markup.

        Letters are all characters but white space.
        """
        letters = squeeze("".join(self.lines))
        part = range(at, at + len(squeeze("".join(lines))))
        places = accumulate((len(squeeze(word.text)) for word in self.words), initial=0)
        spelt = "".join(squeeze(word.text) for word in self.words) == letters
        words = [
            word
            for word, place in zip(self.words, places, strict=False)
            if (place in part if spelt else start <= word.start < end)
        ]
        return msgspec.structs.replace(
            self,
            start=start,
            end=end,
            lines=lines,
            words=words,
            emphasis=within(self.emphasis, letters, part),
            markup=within(self.markup, letters, part),
        )


def header_of(cues: Iterable[Cue]) -> Header:
    return next((cue.header for cue in cues if cue.header is not NO_HEADER), NO_HEADER)


def with_header(cues: Sequence[Cue], **changes: Any) -> list[Cue]:
    """Copies of the cues, which share their header with these fields changed."""
    header = msgspec.structs.replace(header_of(cues), **changes)
    return [msgspec.structs.replace(cue, header=header) for cue in cues]


def with_events(dialogue: list[Cue], cues: Sequence[Cue]) -> list[Cue]:
    """The dialogue, with those of `cues` that pass through put back among it."""
    events = [cue for cue in cues if not cue.is_dialogue]
    return sorted([*dialogue, *events], key=lambda cue: cue.start) if events else dialogue


def folded(cues: Sequence[Cue]) -> list[Cue]:
    """The cues that have words, with the other events in their header. With none, all stay."""
    shown, events = [cue for cue in cues if cue.lines], [cue for cue in cues if not cue.lines]
    events = [msgspec.structs.replace(cue, header=NO_HEADER) for cue in events]
    return with_header(shown, events=events) if shown and events else list(cues)


def unfolded(cues: Sequence[Cue]) -> list[Cue]:
    """The reverse of `folded`: every event of the file, in one list."""
    if not (events := header_of(cues).events):
        return list(cues)
    return with_header(sorted([*events, *cues], key=lambda cue: cue.start), events=[])


def joined(lines: Iterable[str]) -> str:
    """The words on one line. A break in Japanese leaves no space behind."""
    text = "\n".join(lines)
    if "\n" in text and not text.isascii():
        text = compiled(_SEAMLESS_BREAK).sub("", text)
    return text.replace("\n", " ")


def _drawable(text: str) -> str:
    return composed(_UNPRINTABLE.sub("", text))


def composed(text: str) -> str:
    return _DECOMPOSED.sub(lambda found: unicodedata.normalize("NFC", found[0]), text)


def clean_lines(lines: Iterable[str]) -> list[str]:
    """Trimmed lines with no blank ones, control characters or line ends inside."""
    parts = (part for line in lines for part in line.replace("\t", " ").splitlines())
    return [kept for part in parts if (kept := _drawable(part).strip())]


def cue_from_pieces(start: float, end: float, pieces: Iterable[tuple[str, Marks]]) -> Cue:
    """The reverse of `Cue.pieces`, for pieces that hold their line ends."""
    pieces = [(_drawable(text), marks) for text, marks in pieces]
    cue = Cue(start=start, end=end, lines=clean_lines(["".join(text for text, _ in pieces)]))
    used = {key for _, marks in pieces for key in marks}
    for style in filter(used.__contains__, STYLES):
        cue.emphasis += [Emphasis(style, *found[1:]) for found in stretches(style, pieces)]
    for kind in filter(used.__contains__, KINDS):
        cue.markup += [Markup(kind, *found) for found in stretches(kind, pieces)]
    return cue


def timed_words(pieces: Iterable[tuple[str, float]], cue: Cue) -> list[TimedWord]:
    """The words of a cue, from pieces of its text and the times at which they start."""
    words: list[TimedWord] = []
    visible = (piece for piece in pieces if piece[0])
    for time, same in groupby(visible, key=lambda piece: piece[1]):
        start = round(min(max(time, cue.start), cue.end), 3)
        for line in clean_lines(["".join(text for text, _ in same)]):
            if words:
                words[-1].end = max(start, words[-1].start)
            words.append(TimedWord(start, cue.end, line))
    return words


def checked(cue: Cue, place: str) -> Cue:
    """A clean copy of a cue from outside. `place` names it in the error if it is broken."""
    if not (0 <= cue.start < LATEST_TIME and 0 <= cue.end < LATEST_TIME):
        raise FontsearchError(f"{place}: has a time outside 0 to 1,000 hours; correct its times")
    if cue.end < cue.start:
        raise FontsearchError(f"{place}: ends before it starts; correct its times")
    lines = clean_lines(cue.lines)
    timed = sum(len(word.text) for word in cue.words) // 2  # An edit may have shortened the lines.
    sizes = sum(map(len, lines)), timed, len(cue.emphasis), len(cue.markup), len(cue.words)
    if max(sizes) > LONGEST_TEXT:
        raise FontsearchError(f"{place}: is over {LONGEST_TEXT:,} characters long; split it")
    emotion = probabilities(cue.emotion, place) if cue.emotion else None
    font = (cue.font or "").strip() or None
    speaker = cue.speaker and " ".join(clean_lines([cue.speaker]))
    return msgspec.structs.replace(
        cue, lines=lines, emotion=emotion, font=font, speaker=speaker or None
    )


def probabilities(weights: Mapping[str, float], place: str) -> dict[str, float]:
    """Weights under lower-case names, scaled to add up to 1 unless they do so within rounding."""
    emotion = {name.strip().lower(): float(weight) for name, weight in weights.items()}
    total = sum(emotion.values())
    if not (0 < total < math.inf and min(emotion.values()) >= 0):
        raise FontsearchError(
            f"{place}: its emotion is not a set of probabilities; give numbers from 0 to 1, "
            'such as {"angry": 1}'
        )
    return emotion if abs(total - 1) < 0.02 else {name: p / total for name, p in emotion.items()}


def clock(seconds: float, point: str = ".") -> str:
    """A time such as 01:02:03.456."""
    minutes, milliseconds = divmod(round(seconds * 1000), 60_000)
    return (
        f"{minutes // 60:02}:{minutes % 60:02}:{milliseconds // 1000:02}"
        f"{point}{milliseconds % 1000:03}"
    )


def describe(cue: Cue, position: int) -> str:
    return f"cue {position + 1} at {clock(cue.start)}"
