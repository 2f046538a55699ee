"""TTML. It is written in the IMSC 1.1 text profile, and read in any profile that holds text."""

import re
from collections.abc import Iterator
from html import escape
from itertools import groupby
from typing import NamedTuple
from xml.etree.ElementTree import Element, ParseError

from fontsearch.captions.cue import Cue, checked, clock, cue_from_pieces, timed_words
from fontsearch.captions.formats.ass_script import number
from fontsearch.captions.formats.base import Files, Format, Track, plain_name
from fontsearch.captions.formats.direction import direction_mark, runs_right_to_left
from fontsearch.captions.formats.pieces import Piece, colour_of, pieces_of
from fontsearch.captions.formats.stacking import stacked
from fontsearch.captions.look import BOX_OPACITY, LINE, OUTLINE, WHITE, code, is_colour, rgb, spelt
from fontsearch.captions.markup import Marks
from fontsearch.errors import FontsearchError
from fontsearch.progress import Reporter

_ROOT = re.compile(r"(?:<[?!][^>]*>[^<]*){0,99}<(?:\w+:)?tt[\s>]|<\?xml")
_CLOCK = re.compile(r"(\d{1,4}):(\d\d):(\d\d(?:[.,]\d+)?)(?::(\d{1,4})(?:\.\d+)?)?")
_OFFSET = re.compile(r"(\d{1,20}(?:\.\d+)?)(h|ms|m|s|f|t)?")
_LENGTH = re.compile(r"([\d.]+)(%|px|c|rw|rh)")
_SWITCHES = {
    "i": ("fontStyle", "italic"),
    "b": ("fontWeight", "bold"),
    "u": ("textDecoration", "underline"),
    "strike": ("textDecoration", "lineThrough"),
}
# Styling that is neither the font's, which is chosen anew, nor held by a cue.
_UNKEPT = ("backgroundColor", "textEmphasis", "textCombine", "shear", "forcedDisplay")
_COLUMNS = {"left": 0, "start": 0, "right": 2, "end": 2}
_ALIGNMENTS = {"top": "before", "middle": "center", "bottom": "after"}
_ROWS = 100  # With so many rows of cells, a font's size in percent is one of the frame's height.

Settings = dict[str, str]


class Ttml(Format):
    name, suffix, input_suffixes = "TTML", ".ttml", (".ttml", ".dfxp", ".xml", ".itt")
    native, lacks = "ttml", ("class", "highlight")

    def recognises(self, text: str, suffix: str) -> bool:
        return bool(_ROOT.match(text)) or (suffix in self.input_suffixes and text.startswith("<"))

    def read(self, text: str, name: str, reporter: Reporter) -> list[Cue] | None:
        from defusedxml.ElementTree import fromstring  # type: ignore[import-untyped]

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

    def files(self, track: Track) -> Files:
        yield track.path, "\n".join(_document(track)).encode()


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
        self._by_id = {_own(each).get("id"): each for each in root.iterfind("{*}head//*")}
        self._styles: dict[Element, Settings] = {}
        self._count = 0

    def cues(self) -> list[Cue]:
        scope = _Scope(0, None, {"space": self._parameters.get("space", "")})
        bodies = self._root.iterfind("{*}body")
        return [cue for body in bodies for cue in self._cues(body, self._scope(body, scope))]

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
        area = {key: region[key] for key in ("origin", "extent", "displayAlign") if key in region}
        settings = region | outer.settings | area | self._style(element)
        # A language is markup only where it differs from that of the whole.
        if _local(element.tag) in ("body", "div") or own.get("lang") == self._parameters.get(
            "lang", ""
        ):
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
        spans, pieces, last = list(self._spans(element, scope)), [], " "
        for text, inner, reading in spans:
            if inner.settings.get("space") != "preserve" and text != "\n":
                text = text.lstrip(" ") if last.endswith((" ", "\n")) else text
            pieces.append((text, _marks(inner.settings) | reading | {"time": str(inner.begin)}))
            last = text or last
        self._count += 1
        place = f"{self._name}: cue {self._count}"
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
        if unkept := [key for key in _UNKEPT if _is_set(shown[0].settings.get(key, ""))]:
            cue.source = [{"tags": " ".join(unkept)}]
        yield checked(cue, place)

    def _spans(self, element: Element, scope: _Scope) -> Iterator[tuple[str, _Scope, Settings]]:
        """Each piece of text that shows, with its ruby reading if it has one."""
        settings = scope.settings
        if settings.get("display") == "none" or settings.get("visibility") == "hidden":
            return
        role = self._style(element).get("ruby", "")
        if role in ("text", "textContainer", "delimiter"):
            return
        readings = (e for e in element.iter() if role == "container" and self._is_reading(e))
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
        if not (origin := self._point(settings.get("origin", ""))):
            return
        width, height = self._point(settings.get("extent", "")) or (1 - origin[0], 1 - origin[1])
        spare = height - len(cue.lines) * 0.05 * LINE
        y = origin[1] + spare * {"center": 0.5, "after": 1}.get(settings.get("displayAlign", ""), 0)
        column = _COLUMNS.get(settings.get("textAlign", ""), 1)
        cue.put(origin[0] + width * column / 2, y, column)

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
    return value not in ("", "transparent", "none", "false") and not re.fullmatch("#.{6}00", value)


def _marks(settings: Settings) -> Settings:
    marks = {
        key: "" for key, (name, on) in _SWITCHES.items() if on in settings.get(name, "").split()
    }
    if settings.get("fontStyle") == "oblique":
        marks["i"] = ""
    if is_colour(colour := settings.get("color", "")) and rgb(colour) != WHITE:
        marks["colour"] = spelt(colour)
    return marks | ({"lang": settings["lang"]} if settings.get("lang") else {})


def _document(track: Track) -> Iterator[str]:
    look, (width, height) = track.look, track.look.dimensions
    speakers = dict.fromkeys(cue.cue.speaker for cue in track.drawn if cue.cue.speaker)
    agents = {name: f"speaker{at}" for at, name in enumerate(speakers, 1)}
    regions: dict[str, str] = {}
    paragraphs = []
    for cue, spot in zip(track.drawn, stacked(track.drawn, look), strict=True):
        # Cues in one region are shown in the file's order, which is the order of reading.
        position, edge = look.position_of(cue.cue), min(look.edge / height, 0.3)
        top = {"top": edge, "middle": 0.25, "bottom": 0.5}[position]
        box, align = (0.02, top, 0.96, 0.5 if position == "middle" else 0.5 - edge), "center"
        if place := cue.cue.place:
            x, position, align = spot.x / width, "top", place.align
            across = (1 - x, 2 * min(x, 1 - x), x)[place.column]
            box = (
                x - across * place.column / 2,
                spot.top / height,
                across,
                cue.height(look) / height,
            )
        area = 'tts:origin="{:.2%} {:.2%}" tts:extent="{:.2%} {:.2%}"'.format(*box)
        area += f' tts:displayAlign="{_ALIGNMENTS[position]}" tts:textAlign="{align}"'
        region = regions.setdefault(area, f"region{len(regions) + 1}")
        given = f'begin="{clock(cue.cue.start)}" end="{clock(cue.cue.end)}" region="{region}"'
        given += f' ttm:agent="{agents[cue.cue.speaker]}"' if cue.cue.speaker else ""
        given += f' tts:fontSize="{cue.zoom:.0%}"' if cue.zoom < 1 else ""
        turned = all(map(runs_right_to_left, cue.cue.lines))
        given += ' tts:direction="rtl" tts:unicodeBidi="embed"' if turned else ""
        lines = (
            direction_mark(plain) + "".join(_span(piece, track) for piece in line)
            for plain, line in zip(cue.cue.lines, pieces_of(cue), strict=True)
        )
        paragraphs.append(f"      <p {given}>{'<br/>'.join(lines)}</p>")
    yield '<?xml version="1.0" encoding="UTF-8"?>'
    yield '<tt xmlns="http://www.w3.org/ns/ttml"'
    for prefix, part in {"tts": "styling", "ttm": "metadata", "ttp": "parameter"}.items():
        yield f'    xmlns:{prefix}="http://www.w3.org/ns/ttml#{part}"'
    yield '    ttp:contentProfiles="http://www.w3.org/ns/ttml/profile/imsc1.1/text"'
    yield f'    ttp:cellResolution="{_ROWS} {_ROWS}" xml:lang="">\n  <head>\n    <metadata>'
    for name, key in agents.items():
        named = f'<ttm:name type="alias">{escape(name)}</ttm:name>'
        yield f'      <ttm:agent xml:id="{key}" type="character">{named}</ttm:agent>'
    yield "    </metadata>\n    <styling>"
    yield (
        f'      <style xml:id="caption" tts:color="{code(look.fill_rgb)}" '
        f'tts:fontSize="{look.pixels / height * _ROWS:.0%}" tts:lineHeight="{LINE:.0%}" '
        f'tts:textOutline="{code(look.outline_rgb)} {OUTLINE:.0%}"/>'
    )
    yield "    </styling>\n    <layout>"
    yield from (f'      <region xml:id="{key}" {area}/>' for area, key in regions.items())
    yield '    </layout>\n  </head>\n  <body style="caption">\n    <div>'
    yield from (*paragraphs, "    </div>\n  </body>\n</tt>\n")


def _span(piece: Piece, track: Track) -> str:
    marks, look = piece.marks, track.look
    given = {"tts:fontFamily": f'"{plain_name(piece.face)}", proportionalSansSerif'}
    given |= _switched(marks)
    if (colour := colour_of(marks, look)) != look.fill_rgb:
        given["tts:color"] = code(colour)
    if look.box:
        given["tts:backgroundColor"] = f"{code(look.outline_rgb)}{round(255 * BOX_OPACITY):02x}"
    if "lang" in marks:
        given["xml:lang"] = marks["lang"]
    text = escape(piece.text, quote=False)
    if "ruby" in marks:
        given["tts:ruby"], reading = "container", escape(marks["ruby"])
        text = f'<span tts:ruby="base">{text}</span><span tts:ruby="text">{reading}</span>'
    attributes = " ".join(f'{key}="{escape(each)}"' for key, each in given.items())
    return f"<span {attributes}>{text}</span>"


def _switched(marks: Marks) -> Settings:
    on = (setting for key, setting in _SWITCHES.items() if key in marks)
    groups = groupby(on, key=lambda setting: setting[0])
    return {f"tts:{name}": " ".join(value for _, value in same) for name, same in groups}
