"""Read TTML, in any profile that holds text."""

import re
from collections.abc import Iterator
from typing import NamedTuple
from xml.etree.ElementTree import Element, ParseError

from fontsearch.captions.cue import LONGEST_TEXT, Cue, Header, checked, cue_from_pieces, timed_words
from fontsearch.captions.formats.ass_script import number
from fontsearch.captions.formats.limits import MOST_CUES, MOST_PARTS, check_count, check_source
from fontsearch.captions.look import LINE, WHITE, is_colour, rgb, spelt
from fontsearch.errors import FontsearchError
from fontsearch.progress import Reporter

SWITCHES = {
    "i": ("fontStyle", "italic"),
    "b": ("fontWeight", "bold"),
    "u": ("textDecoration", "underline"),
    "strike": ("textDecoration", "lineThrough"),
}
STYLING = {
    "backgroundColor": "tts",
    "textEmphasis": "tts",
    "textCombine": "tts",
    "forcedDisplay": "itts",
}
"""What only TTML can say of some words, with the prefix of its namespace."""
METADATA = ("title", "desc", "copyright")

_PARAGRAPH = re.compile(r"<(?:\w+:)?p\b")
_CLOCK = re.compile(r"(\d{1,4}):(\d\d):(\d\d(?:[.,]\d+)?)(?::(\d{1,4})(?:\.\d+)?)?")
_OFFSET = re.compile(r"(\d{1,20}(?:\.\d+)?)(h|ms|m|s|f|t)?")
_LENGTH = re.compile(r"([\d.]+)(%|px|c|rw|rh)")
_CLEAR = re.compile(r"#.{6}00|rgba\(.*, *0 *\)")
_COLUMNS = {"left": 0, "start": 0, "right": 2, "end": 2}
_AREA = ("origin", "position", "extent", "displayAlign", "writingMode")
_VERTICAL = {"tbrl": "rl", "tb": "rl", "tblr": "lr"}
_ALONG = {"center": 0.5, "after": 1.0, "right": 1.0, "bottom": 1.0}

Settings = dict[str, str]


def read_ttml(text: str, name: str, reporter: Reporter) -> list[Cue] | None:
    from defusedxml.ElementTree import fromstring  # type: ignore[import-untyped]

    check_count(text.count("<"), MOST_PARTS, "tags", name)
    check_count(len(_PARAGRAPH.findall(text)), MOST_CUES, "cues", name)
    try:
        root = fromstring(text.strip(), forbid_entities=True, forbid_external=True)
    except ParseError as error:
        line = error.position[0] + text[: len(text) - len(text.lstrip())].count("\n")
        raise FontsearchError(
            f"{name}: is not valid XML on line {line} ({str(error).partition(':')[0]}); "
            "check its tags, and write & as &amp;"
        ) from error
    except ValueError as error:
        raise FontsearchError(
            f"{name}: declares XML entities, which are not read; remove its DOCTYPE"
        ) from error
    try:
        return _Reader(root, name, reporter).cues() if _local(root.tag) == "tt" else None
    except RecursionError as error:
        raise FontsearchError(
            f"{name}: has elements or styles nested too deeply, or in a circle; export it again"
        ) from error


def _local(name: str) -> str:
    """Files use the namespaces of several drafts of the standard, so only the name counts."""
    return name.rpartition("}")[2]


def _own(element: Element) -> Settings:
    return {_local(key): value.strip() for key, value in element.attrib.items()}


class _Scope(NamedTuple):
    """What an element hands down to those inside it."""

    begin: float
    end: float | None
    settings: Settings


class _Reader:
    def __init__(self, root: Element, name: str, reporter: Reporter) -> None:
        self._root, self._name, self._reporter = root, name, reporter
        self._parameters = _own(root)
        wholes = root, *root.iterfind("{*}body"), *root.iterfind("{*}body/{*}div")
        self._language = next(filter(None, (_own(each).get("lang") for each in wholes)), "")
        self._by_id = {_own(each).get("id"): each for each in root.iterfind("{*}head//*")}
        self._styles: dict[Element, Settings] = {}
        self._count = 0

    def cues(self) -> list[Cue]:
        scope = _Scope(0, None, {"space": self._parameters.get("space", "")})
        bodies = self._root.iterfind("{*}body")
        cues = [cue for body in bodies for cue in self._cues(body, self._scope(body, scope))]
        about = {name: self._root.findtext(f"{{*}}head//{{*}}{name}", "") for name in METADATA}
        about["lang"] = self._language
        lines = [f"{name}: {' '.join(text.split())}" for name, text in about.items() if text]
        header = Header(format="ttml", lines=lines)
        for cue in cues:
            cue.header = header
        return cues

    def _cues(self, element: Element, scope: _Scope) -> Iterator[Cue]:
        if _local(element.tag) == "image" or "backgroundImage" in scope.settings:
            raise FontsearchError(
                f"{self._name}: holds pictures of subtitles; give the text profile"
            )
        if _local(element.tag) == "p":
            yield from self._paragraph(element, scope)
            return
        if "".join([element.text or "", *(child.tail or "" for child in element)]).strip():
            self._reporter.note(
                f"{self._name}: text after cue {self._count} is in no <p>, so it is left out"
            )
        for child in (each for each in element if _local(each.tag) in ("div", "p", "image")):
            yield from self._cues(child, inner := self._scope(child, scope))
            if _own(element).get("timeContainer") == "seq":
                scope = scope._replace(begin=inner.end or scope.begin)

    def _scope(self, element: Element, outer: _Scope) -> _Scope:
        own = _own(element)
        begin = outer.begin + self._seconds(own.get("begin", "0s"))
        starts = {"end": outer.begin, "dur": begin}
        ends = [start + self._seconds(own[key]) for key, start in starts.items() if key in own]
        end = min([*ends, *filter(None, [outer.end])], default=None)
        found = self._by_id.get(own["region"]) if "region" in own else None
        region = {} if found is None else self._style(found)
        # A region gives its place whole, and its other styles only where nothing else does.
        area = {} if found is None else {key: region.get(key, "") for key in _AREA}
        settings = region | outer.settings | area | self._style(element)
        # A language is markup only where it differs from that of the whole.
        if own.get("lang") == self._language:
            settings.pop("lang", None)
        return _Scope(begin, end, settings)

    def _style(self, element: Element) -> Settings:
        if element not in self._styles:
            named = (self._by_id.get(name) for name in _own(element).get("style", "").split())
            others = [*(each for each in named if each is not None), *element.iterfind("{*}style")]
            found = {key: value for each in others for key, value in self._style(each).items()}
            self._styles[element] = found | _own(element)
        return self._styles[element]

    def _seconds(self, text: str) -> float:
        given = self._parameters
        over, _, under = given.get("frameRateMultiplier", "1 1").partition(" ")
        slowing = (number(over) or 1) / (number(under) or 1)
        rate = (number(given.get("frameRate", "")) or 30) * slowing
        if found := _CLOCK.fullmatch(text):
            whole = int(found[1]) * 3600 + int(found[2]) * 60 + float(found[3].replace(",", "."))
            # A timecode that drops no frames counts slow seconds.
            slow = (
                given.get("timeBase") == "smpte" and given.get("dropMode", "nonDrop") == "nonDrop"
            )
            return whole / (slowing if slow else 1) + int(found[4] or 0) / rate
        if found := _OFFSET.fullmatch(text):
            ticks = number(given.get("tickRate", "")) or (rate if "frameRate" in given else 1)
            units = {"h": 3600, "m": 60, "ms": 0.001, "f": 1 / rate, "t": 1 / ticks}
            return float(found[1]) * units.get(found[2], 1)
        raise FontsearchError(
            f"{self._name}: cue {self._count + 1} has a time that cannot be read ({text[:60]!r}); "
            "write it as 00:01:02.500"
        )

    def _paragraph(self, element: Element, scope: _Scope) -> Iterator[Cue]:
        place = f"{self._name}: cue {self._count + 1}"
        check_count(sum(1 for _ in element.iter()), 2 * LONGEST_TEXT, "tags", place)
        check_source(sum(map(len, element.itertext())), place)
        spans, pieces, last = list(self._spans(element, scope)), [], " "
        for text, inner, reading in spans:
            if inner.settings.get("space") != "preserve" and text != "\n":
                text = text.lstrip(" ") if last.endswith((" ", "\n")) else text
            pieces.append((text, _marks(inner.settings) | reading | {"time": str(inner.begin)}))
            last = text or last
        self._count += 1
        if not (shown := [inner for text, inner, _ in spans if text.strip()]):
            return
        if any(inner.end is None for inner in shown):
            raise FontsearchError(f"{place} has no end; give it an end or a dur")
        start, end = min(each.begin for each in shown), max(each.end or 0 for each in shown)
        cue = cue_from_pieces(round(start, 3), round(end, 3), pieces)
        if any(inner.begin != start for inner in shown):
            cue.words = timed_words([(text, float(marks["time"])) for text, marks in pieces], cue)
        cue.speaker = self._speaker(shown[0].settings)
        self._place(cue, shown[0].settings)
        yield checked(cue, place)

    def _spans(self, element: Element, scope: _Scope) -> Iterator[tuple[str, _Scope, Settings]]:
        """Each piece of text that shows, with its ruby reading if it has one."""
        settings = scope.settings
        if settings.get("display") == "none" or settings.get("visibility") == "hidden":
            return
        role = self._style(element).get("ruby", "")
        if role in ("text", "textContainer", "delimiter"):
            return
        readings = filter(self._is_reading, element.iter() if role == "container" else ())
        reading = "".join("".join(each.itertext()).strip() for each in readings)

        def words(text: str | None) -> Iterator[tuple[str, _Scope, Settings]]:
            if text and role != "container":
                kept = settings.get("space") == "preserve"
                yield text if kept else re.sub(r"[ \t\r\n]+", " ", text), scope, {}

        yield from words(element.text)
        for child in element:
            if _local(child.tag) == "br":
                yield "\n", scope, {}
            elif _local(child.tag) == "span":
                for text, inner, own in self._spans(child, self._scope(child, scope)):
                    yield text, inner, {"ruby": reading} if reading else own
            yield from words(child.tail)

    def _is_reading(self, element: Element) -> bool:
        return self._style(element).get("ruby") == "text"

    def _speaker(self, settings: Settings) -> str | None:
        if not (names := settings.get("agent", "").split()):
            return None
        agent = self._by_id.get(names[0])
        return (agent.findtext("{*}name") if agent is not None else None) or names[0]

    def _place(self, cue: Cue, settings: Settings) -> None:
        along, column = (
            settings.get("displayAlign", ""),
            _COLUMNS.get(settings.get("textAlign", ""), 1),
        )
        if mode := _VERTICAL.get(settings.get("writingMode", "")):
            # Where it must be set across, the top keeps it clear of the others.
            cue.top, line = True, -1 if along == "after" else 0
            cue.source = [{"settings": f"vertical:{mode} line:{line} align:start"}]
            return
        extent, origin = (self._point(settings.get(name, "")) for name in ("extent", "origin"))
        if extent and not origin and settings.get("position"):
            origin = self._origin(settings["position"], extent)
        # A region with no place is the whole frame, but players keep to the bottom unless told.
        if not (origin or along):
            return
        left, top = origin or (0, 0)
        width, height = extent or (1 - left, 1 - top)
        y = top + (height - len(cue.lines) * 0.05 * LINE) * _ALONG.get(along, 0)
        cue.put(left + width * column / 2, y, column)

    def _origin(self, position: str, extent: tuple[float, float]) -> tuple[float, float]:
        """Of a region placed as a CSS background is, as by "center bottom 5%"."""
        sides = re.findall(
            r"(left|right|top|bottom|center)(?:(?<!center) +(\d\S*))?|(\d\S*)", position
        )
        sides += [("center", "", "")] * (2 - len(sides))
        if sides[0][0] in ("top", "bottom") or sides[1][0] in ("left", "right"):
            sides.reverse()
        origin = []
        for axis, (side, offset, alone) in enumerate(sides[:2]):
            spare, length = 1 - extent[axis], offset or alone
            step = (self._point(f"{length} {length}") or (0, 0))[axis]
            step *= spare if length.endswith("%") else 1
            origin.append(spare * (share := _ALONG.get(side, 0)) + (-step if share else step))
        return origin[0], origin[1]

    def _point(self, text: str) -> tuple[float, float] | None:
        """Two lengths, as shares of the frame's width and height."""
        pixels = [number(size) for size, _ in _LENGTH.findall(self._parameters.get("extent", ""))]
        cells = [number(size) for size in self._parameters.get("cellResolution", "32 15").split()]
        shares = []
        for at, (size, unit) in enumerate(_LENGTH.findall(text)):
            whole = {"px": pixels, "c": cells}.get(unit, [100.0, 100.0])[at : at + 1]
            shares += [number(size) / whole[0]] if any(whole) else []
        return (shares[0], shares[1]) if len(shares) == 2 else None


def _is_set(value: str) -> bool:
    return value not in ("", "transparent", "none", "false") and not _CLEAR.fullmatch(value)


def _marks(settings: Settings) -> Settings:
    marks = {
        key: "" for key, (name, on) in SWITCHES.items() if on in settings.get(name, "").split()
    }
    # Japanese has no italics, so its subtitles are sheared.
    if settings.get("fontStyle") == "oblique" or number(settings.get("shear", "").rstrip("%")):
        marks["i"] = ""
    if is_colour(colour := settings.get("color", "")) and rgb(colour) != WHITE:
        marks["colour"] = spelt(colour)
    if styling := [f"{key}:{settings[key]}" for key in STYLING if _is_set(settings.get(key, ""))]:
        marks["styling"] = ";".join(styling)
    return marks | ({"lang": settings["lang"]} if settings.get("lang") else {})
