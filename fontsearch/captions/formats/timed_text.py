"""The text of SRT and WebVTT cues, which share their shape: words among HTML-like tags.

pysubs2 is not used: it lets WebVTT notes into the text, drops typed `{braces}`, and passes over a
broken cue in silence.
"""

import html
import re
from collections.abc import Iterator
from html.entities import html5
from typing import NamedTuple

from fontsearch.captions.cue import WORD_JOINER
from fontsearch.captions.formats.ass_script import packed_colour, rgb_of, tags_of
from fontsearch.captions.look import code, is_colour, spelt
from fontsearch.captions.markup import STYLES, Marks

# SRT has no escapes, so only tags that players know count as tags: "<3" and "a < b" are text.
_SRT_TAG = re.compile(
    r"</?(?:i|b|u|s|em|strong|br|ruby|rt|c)(?:\.[\w.-]+| ?/)?>"
    r"|</?(?:font|span|v)(?: [^<>\n]*)?>|\{\\[a-z0-9][^{}\n]*\}|\{(?:/|y:)?[ibu]\}"
    # Machine translation puts spaces into tags, and converters leave ASS's hard spaces as padding.
    r"|<(?: ?/ ?[ibu] ?| i|i )>|(?-i:(?:\\h){2,}|^\\h|\\h$)",
    re.IGNORECASE | re.MULTILINE,
)
_WEBVTT_TAG = re.compile(r"</?(?:[a-z]+|\d+:[\d:.]+|(?<=/))(?:[\s./][^<>]*)?>", re.IGNORECASE)
_PARTS = re.compile(r". ?(/?) ?(?:[yY]:)?(\d[\d:.]*|[a-zA-Z]*)((?:\.[^\s.]*)*)(.*).", re.DOTALL)
_SRT_ENTITY = re.compile(r"&(#\d{1,7};|#x[0-9a-fA-F]{1,6};|[a-zA-Z0-9]+;)")
_COLOUR = re.compile(r"""(?<![\w-])color\s*[=:]\s*["']?\s*(rgba?\([\d\s,.]*\)|#?\w+)""", re.I)
_SAME_AS = {"em": "i", "strong": "b", "s": "strike"}
_SWITCHES = (*STYLES, "strike")
_SPACES = {"br": "\n", "\\h": " "}
_DEEPEST = 32


class _Element(NamedTuple):
    name: str
    marks: dict[str, str]


def marked_text(body: str, *, webvtt: bool) -> list[tuple[str, Marks]]:
    """A cue's text in pieces. Their marks may also name a "voice", and the last "time" before."""
    unescape = html.unescape if webvtt else _unescape_srt
    pieces: list[tuple[str, dict[str, str]]] = []
    inside: list[_Element] = []
    time: dict[str, str] = {}
    at = base = 0
    for tag in [*(_WEBVTT_TAG if webvtt else _SRT_TAG).finditer(body), None]:
        text = unescape(body[at : tag.start() if tag else None])
        if any(element.name == "rt" for element in inside):
            for _, marks in pieces[base:]:
                marks["ruby"] = marks.get("ruby", "") + text
        elif text:
            pieces.append((text, _merged(inside) | time))
        if tag is None:
            break
        at = tag.end()
        for name, marks_or_end in _switches(tag[0]):
            if name[:1].isdigit():
                time = {"time": name}
            elif name in _SPACES:
                pieces.append((_SPACES[name], {}))
            elif marks_or_end is not None:
                # A new voice ends the last one, whose end tag may be left out.
                inside = [each for each in inside[-_DEEPEST:] if not name == each.name == "v"]
                inside.append(_Element(name, marks_or_end))
            else:
                inside = _closed(inside, name)
            if name == "ruby" or (name == "rt" and marks_or_end is None):
                inside, base = _closed(inside, "rt"), len(pieces)
    return list(pieces)


def _merged(inside: list[_Element]) -> dict[str, str]:
    marks = {key: value for element in inside for key, value in element.marks.items()}
    classes = [element.marks["class"] for element in inside if "class" in element.marks]
    return marks | ({"class": ".".join(classes)} if classes else {})


def _closed(inside: list[_Element], name: str) -> list[_Element]:
    """Only the innermost ends, but a style that was switched on twice is off at once."""
    found = [at for at, element in enumerate(inside) if element.name == name]
    ended = found if name in (*STYLES, "override") else found[-1:]
    return [element for at, element in enumerate(inside) if at not in ended]


def _switches(tag: str) -> Iterator[tuple[str, dict[str, str] | None]]:
    """The elements that a tag starts, with their marks, and those that it ends, with None."""
    if tag.startswith("\\h"):
        yield "\\h", None
    elif tag.startswith("{\\"):
        for name, value, _ in tags_of(tag[1:-1]):
            if (name := _SAME_AS.get(name, name)) in _SWITCHES:
                yield name, {name: ""} if value == "1" else None
            elif name in ("c", "1c"):
                colour = code(rgb_of(packed_colour(value, in_tag=True)))
                yield "override", {"colour": colour} if value else None
    elif parts := _PARTS.fullmatch(tag):
        ends, name, classes, note = parts.groups()
        name = _SAME_AS.get(name.lower(), name.lower())
        marks = {name: ""} if name in _SWITCHES else {}
        if classes := ".".join(filter(None, classes.split("."))):
            marks["class"] = classes
        if name in ("v", "lang") and (note := " ".join(html.unescape(note).split())):
            marks["voice" if name == "v" else name] = note
        elif colour_given := colour_in(note):
            marks["colour"] = colour_given
        yield name, None if ends else marks


def colour_in(text: str) -> str | None:
    """The text colour that HTML attributes or CSS declarations give."""
    found = [colour for colour in _COLOUR.findall(text) if is_colour(colour)]
    return spelt(found[-1]) if found else None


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


def tagged(text: str, marks: Marks) -> str:
    for style in filter(marks.__contains__, reversed(STYLES)):
        text = f"<{style}>{text}</{style}>"
    return text
