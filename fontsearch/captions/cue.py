"""The cue: the one type that crosses from readers and recogniser to fonts and writers."""

import math
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby
from typing import Literal

import msgspec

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

Style = Literal["i", "b", "u"]
STYLES: tuple[Style, ...] = ("i", "b", "u")
Source = Literal["text", "voice", "given", "corrected"]


class Emphasis(msgspec.Struct, omit_defaults=True):
    """Italic, bold or underlined words. They are found again after an edit or a new break."""

    style: Style
    text: str = ""
    """Empty for the whole cue."""
    near: int = 0
    """Where the words began, in characters other than spaces, to tell repeats apart."""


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


class Cue(msgspec.Struct, kw_only=True):
    """Lines of plain text, shown from `start` to `end` in seconds.

    Styling fills in `emotion`, `phrase` and `font` where they are None, and keeps what a user set.
    """

    start: float
    end: float
    lines: list[str]
    emotion: dict[str, float] | None = None
    phrase: str | None = None
    font: str | None = None
    emphasis: list[Emphasis] = []
    top: bool = False
    """The subtitler moved this cue up, out of the way of something in the picture."""
    origin: Origin | None = None

    @property
    def text(self) -> str:
        return joined(self.lines)

    def spans(self) -> list[list[tuple[str, str]]]:
        """Each line as pieces of (text, styles), where styles are letters of "ibu", in order."""
        if not self.emphasis:
            return [[(line, "")] for line in self.lines]
        letters = squeeze("".join(self.lines))
        marked: dict[str, set[int]] = {style: set() for style in STYLES}
        for emphasis in self.emphasis:
            marked[emphasis.style].update(_locate(emphasis, letters))
        styles = ["".join(s for s in STYLES if at in marked[s]) for at in range(len(letters))]
        lines, at = [], 0
        for line in self.lines:
            styled = []
            for char in line:
                if char.isspace():
                    inside = 0 < at < len(styles)
                    shared = [s for s in styles[at] if s in styles[at - 1]] if inside else []
                    styled.append((char, "".join(shared)))
                else:
                    styled.append((char, styles[at]))
                    at += 1
            groups = groupby(styled, key=lambda pair: pair[1])
            lines.append([("".join(char for char, _ in group), key) for key, group in groups])
        return lines


def joined(lines: Iterable[str]) -> str:
    """The words on one line. A break in Japanese leaves no space behind."""
    return compiled(_SEAMLESS_BREAK).sub("", "\n".join(lines)).replace("\n", " ")


def squeeze(text: str) -> str:
    """The text without white space, which is what stays the same when lines are broken anew."""
    return "".join(text.split())


def _locate(emphasis: Emphasis, letters: str) -> range:
    wanted = squeeze(emphasis.text) or letters
    starts = [found.start() for found in re.finditer(f"(?={re.escape(wanted)})", letters)]
    if not starts:
        return range(0)
    start = min(starts, key=lambda start: abs(start - emphasis.near))
    return range(start, start + len(wanted))


def _drawable(text: str) -> str:
    return composed(_UNPRINTABLE.sub("", text))


def composed(text: str) -> str:
    return _DECOMPOSED.sub(lambda found: unicodedata.normalize("NFC", found[0]), text)


def clean_lines(lines: Iterable[str]) -> list[str]:
    """Trimmed lines with no blank ones, control characters or line ends inside."""
    parts = (part for line in lines for part in line.replace("\t", " ").splitlines())
    return [kept for part in parts if (kept := _drawable(part).strip())]


def cue_from_spans(
    start: float, end: float, spans: Iterable[tuple[str, str]], *, top: bool = False
) -> Cue:
    """The reverse of `Cue.spans`, for pieces that hold their line ends."""
    pieces = [(_drawable(text), styles) for text, styles in spans]
    lines = clean_lines(["".join(text for text, _ in pieces)])
    emphasis = [found for style in STYLES for found in _emphases(style, pieces)]
    return Cue(start=start, end=end, lines=lines, emphasis=emphasis, top=top)


def _emphases(style: Style, pieces: list[tuple[str, str]]) -> Iterator[Emphasis]:
    visible = [style in styles for text, styles in pieces if text.strip()]
    if visible and all(visible):
        yield Emphasis(style)
        return
    at = 0
    for marked, group in groupby(pieces, key=lambda piece: style in piece[1]):
        words = " ".join("".join(text for text, _ in group).split())
        if marked and words:
            yield Emphasis(style, words, at)
        at += len(squeeze(words))


def checked(cue: Cue, place: str) -> Cue:
    """A clean copy of a cue from outside. `place` names it in the error if it is broken."""
    if not (0 <= cue.start < LATEST_TIME and 0 <= cue.end < LATEST_TIME):
        raise FontsearchError(f"{place}: has a time outside 0 to 1,000 hours; correct its times")
    if cue.end < cue.start:
        raise FontsearchError(f"{place}: ends before it starts; correct its times")
    lines = clean_lines(cue.lines)
    if max(sum(map(len, lines)), len(cue.emphasis)) > LONGEST_TEXT:
        raise FontsearchError(f"{place}: is over {LONGEST_TEXT:,} characters long; split it")
    emotion = probabilities(cue.emotion, place) if cue.emotion else None
    font = (cue.font or "").strip() or None
    return msgspec.structs.replace(cue, lines=lines, emotion=emotion, font=font)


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
