"""Read SRT and WebVTT, which share their shape: a timing line, then text with HTML-like tags.

pysubs2 is not used: it lets WebVTT notes into the text, drops typed `{braces}`, and passes over a
broken cue in silence.
"""

import html
import re
from collections.abc import Iterator
from html.entities import html5

from fontsearch.captions.cue import WORD_JOINER, Cue, checked, cue_from_pieces
from fontsearch.captions.formats.cue_blocks import Splitter
from fontsearch.captions.markup import STYLES
from fontsearch.progress import Reporter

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
    cues: list[Cue] = []
    for block in Splitter(text, name, reporter, webvtt=webvtt).blocks():
        top = _is_high(block.settings) if webvtt else bool(_SRT_TOP.search(block.text))
        pieces = [(text, dict.fromkeys(each, "")) for text, each in _spans(block.text, webvtt)]
        cue = cue_from_pieces(block.start, block.end, pieces)
        cue.top = top
        cues.append(checked(cue, f"{name}: cue {len(cues) + 1} on line {block.line}"))
    return cues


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
    return _SRT_ENTITY.sub(lambda e: e[0] if _unescape_srt(e[0]) == e[0] else split(e), text)


def tagged(text: str, styles: str) -> str:
    for style in reversed(styles):
        text = f"<{style}>{text}</{style}>"
    return text
