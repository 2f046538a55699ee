"""Read SRT and WebVTT, which share their shape: a timing line, then text with HTML-like tags.

pysubs2 is not used: it lets WebVTT notes into the text, drops typed `{braces}`, and passes over a
broken cue in silence.
"""

import html
import re
from collections.abc import Iterator
from html.entities import html5
from itertools import groupby

from fontsearch.captions.cue import STYLES, WORD_JOINER, Cue, checked, cue_from_spans
from fontsearch.captions.reporter import Reporter
from fontsearch.errors import FontsearchError

_TIME = r"(?:(\d{1,4}):)?([0-5]?\d):([0-5]?\d)(?:[.,:](\d{1,6}))?"
# Hours or a fraction must be there, or "10:30 --> 11:00" in a cue's text would start a cue.
_FULL = r"(?=\d+:\d+[.,:]\d)"
_TIMING = re.compile(rf"\s*{_FULL}{_TIME}\s*(?:-{{1,3}}|[–—])>\s*{_TIME}(\s.*)?")
_LOOKS_TIMED = re.compile(r"\s*\S{0,3}\d:\S{1,16}\s{0,9}(?:[-–—→>]|\d+:\d+:\d)|\s*-->\s*\d+:")
_SURELY_TIMED = re.compile(r"\s*[-\w:]{1,9}:\w+:\w+[.,]\w+\s*-+>")
_WEBVTT_ASIDE = re.compile(r"(?:WEBVTT|NOTE|STYLE|REGION)(?:\s|$)")
_WEBVTT_LINE = re.compile(r"\sline:(\d+(?:\.\d+)?)(%?)")

# SRT has no escapes, so only tags that players know count as tags: "<3" and "a < b" are text.
_SRT_TAG = re.compile(
    r"<(/?)(i|b|u|s|em|strong|br|ruby|rt|c)(?:\.[\w.-]+| ?/)?>"
    r"|<(/?)(?:font|span|v)(?: [^<>\n]*)?>|\{\\[a-z0-9][^{}\n]*\}|\{(/?)([ibu])\}",
    re.IGNORECASE,
)
_WEBVTT_TAG = re.compile(r"<(/?)([a-z]+|\d+:[\d:.]+|(?<=/))(?:[\s./][^<>]*)?>", re.IGNORECASE)
_SRT_ENTITY = re.compile(r"&(#\d{1,7};|#x[0-9a-fA-F]{1,6};|[a-zA-Z0-9]+;)")
_SRT_TOP = re.compile(r"\{(?=\\)[^{}]*\\an[789]")
_SAME_AS = {"em": "i", "strong": "b"}


def read_timed_text(text: str, name: str, reporter: Reporter, *, webvtt: bool) -> list[Cue]:
    lines = text.split("\n")
    timings = {
        at: found
        for at, line in enumerate(lines)
        if ">" in line and (found := _TIMING.fullmatch(line))
    }
    reader = _Between(lines, name, reporter, webvtt)
    starts = [*timings, len(lines)]
    reader.text(0, starts[0], after_timing=False)
    cues: list[Cue] = []
    for (at, timing), stop in zip(timings.items(), starts[1:], strict=True):
        body = reader.text(at + 1, stop, after_timing=True)
        parts = timing.groups()
        top = _is_high(parts[8] or "") if webvtt else bool(_SRT_TOP.search(body))
        cue = cue_from_spans(
            seconds(*parts[:4]), seconds(*parts[4:8]), _spans(body, webvtt), top=top
        )
        cues.append(checked(cue, f"{name}: cue {len(cues) + 1} on line {at + 1}"))
    return cues


def seconds(hours: str | None, minutes: str, whole: str, fraction: str | None) -> float:
    exact = int(hours or 0) * 3600 + int(minutes) * 60 + float(f"{whole}.{fraction or 0}")
    return round(exact, 3)


class _Between:
    """Sorts the lines between two timing lines into cue text, labels, asides and broken cues."""

    def __init__(self, lines: list[str], name: str, reporter: Reporter, webvtt: bool) -> None:
        self._lines, self._name, self._reporter, self._webvtt = lines, name, reporter, webvtt

    def text(self, start: int, stop: int, *, after_timing: bool) -> str:
        groups = groupby(range(start, stop), key=lambda at: bool(self._lines[at].strip()))
        blocks = [list(block) for filled, block in groups if filled]
        if blocks and stop < len(self._lines) and self._ends_in_label(blocks[-1], start, stop):
            blocks[-1].pop()
        kept: list[int] = []
        for block in filter(None, blocks):
            # YouTube's cues begin with a line of one space, and some SRT files are double-spaced.
            gapless = all(self._lines[start : block[0]]) if block is blocks[0] else False
            spaced = block is blocks[0] and len(block) == 1 and not self._webvtt
            attached = after_timing and (gapless or spaced)
            if self._webvtt and not attached and _WEBVTT_ASIDE.match(self._lines[block[0]]):
                continue
            self._refuse_broken(block, attached)
            if attached or (after_timing and not (self._webvtt and kept)):
                kept += block
            elif after_timing:
                self._reporter.note(
                    f"{self._name}: the text on line {block[0] + 1} is in no cue, so it is left "
                    "out, as players do; give it a timing line or remove the blank line above it"
                )
        return "\n".join(self._lines[at] for at in kept)

    def _ends_in_label(self, block: list[int], start: int, stop: int) -> bool:
        """Whether the block's last line is the number or the name of the next cue."""
        last = self._lines[block[-1]]
        alone = len(block) == 1 and (block[0] > start or start == 0)
        touches_next = block[-1] == stop - 1
        if _is_number(last):
            return alone or touches_next
        return self._webvtt and alone and touches_next and not _LOOKS_TIMED.match(last)

    def _refuse_broken(self, block: list[int], attached: bool) -> None:
        lines = [self._lines[at] for at in block]
        numbered = not attached and _is_number(lines[0])
        for position, line in enumerate(lines):
            expected = not attached and position < 2
            if _SURELY_TIMED.match(line) or (expected and _LOOKS_TIMED.match(line)):
                problem = f"has times that cannot be read ({line.strip()[:60]!r})"
                break
        else:
            if not numbered:
                return
            position, problem = 0, "has no timing line"
        cue = f"cue {lines[0].strip()}" if numbered else "the cue"
        point = "." if self._webvtt else ","
        raise FontsearchError(
            f"{self._name}: {cue} on line {block[position] + 1} {problem}; "
            f"give it times such as 00:01:02{point}500 --> 00:01:04{point}000"
        )


def _is_number(line: str) -> bool:
    # Files joined end to end keep their byte-order marks.
    return line.strip().lstrip("\ufeff").isdecimal()


def _is_high(settings: str) -> bool:
    line = _WEBVTT_LINE.search(settings)
    return line is not None and float(line[1]) < (35 if line[2] else 6)


def _spans(body: str, webvtt: bool) -> Iterator[tuple[str, str]]:
    unescape = html.unescape if webvtt else _unescape_srt
    inside: set[str] = set()
    at = 0
    for tag in [*(_WEBVTT_TAG if webvtt else _SRT_TAG).finditer(body), None]:
        # A ruby reading would repeat its word if it were set in the line.
        if "rt" not in inside:
            text = body[at : tag.start() if tag else None]
            yield unescape(text), "".join(style for style in STYLES if style in inside)
        if tag is None:
            return
        at = tag.end()
        for kind, opens in _switches(tag):
            (inside.add if opens else inside.discard)(kind)
            if kind == "ruby":
                inside.discard("rt")
            elif kind == "br":
                yield "\n", ""


def _switches(tag: re.Match[str]) -> list[tuple[str, bool]]:
    if tag[0].startswith("{\\"):
        return [(kind, on == "1") for kind, on in re.findall(r"\\([ibu])([01])", tag[0])]
    kind = (tag[2] or tag.groups()[-1] or "").lower()
    return [(_SAME_AS.get(kind, kind), tag[0][1] != "/")]


def _unescape_srt(text: str) -> str:
    """Only whole entities, so that "R&D" and "?a=1&copy=2" stay as typed."""
    return _SRT_ENTITY.sub(
        lambda found: (
            html.unescape(found[0]) if found[1][0] == "#" else html5.get(found[1], found[0])
        ),
        text,
    )


def shield_srt(text: str) -> str:
    """Typed text, with an invisible character inside whatever a reader would take for markup."""

    def split(found: re.Match[str]) -> str:
        return found[0][0] + WORD_JOINER + found[0][1:]

    text = _SRT_TAG.sub(split, text)
    text = _SRT_ENTITY.sub(lambda e: e[0] if _unescape_srt(e[0]) == e[0] else split(e), text)
    if _TIMING.fullmatch(text) or _SURELY_TIMED.match(text):
        return WORD_JOINER + text.replace(">", f"{WORD_JOINER}>")
    return text
