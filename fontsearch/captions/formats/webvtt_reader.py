"""Read WebVTT, with its voices, classes, style blocks, regions, notes and placement."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from fontsearch.captions.cue import Cue, Header, checked, cue_from_pieces, timed_words
from fontsearch.captions.formats.ass_script import SUBSET, Fields, number
from fontsearch.captions.formats.cue_blocks import Block, Splitter, seconds
from fontsearch.captions.formats.rolling import unrolled
from fontsearch.captions.formats.speakers import name_speakers
from fontsearch.captions.formats.timed_text import colour_in, marked_text
from fontsearch.captions.markup import Marks
from fontsearch.progress import Reporter

OWN_STYLE = "/* Caption styles, made by fontsearch. */"
NAMED_COLOURS = ("white", "lime", "cyan", "red", "yellow", "magenta", "blue", "black")
"""The classes that WebVTT itself defines."""

_OWN_CLASS = re.compile(r"font-[\w-]+|size-\d+|colour-[0-9a-f]{6}|strike|light-outline|spoken")
_SELECTOR = re.compile(r"""::cue(?:\(\s*(?:\w*\.([\w-]+)|v\[voice=["']?([^"'\]]+)["']?\])\s*\))?""")
_STAMP = re.compile(r"(?:(\d{1,4}):)?(\d\d?):(\d\d?)(?:\.(\d{1,6}))?")
_REGION = re.compile(r"^(?:REGION\b.*(?:\n.+)*|Region:.*)", re.MULTILINE)
_REGION_SETTING = re.compile(r"(?<!\S)([a-z]+)[:=](\S+)")
_COLUMNS = {"left": 0, "start": 0, "line-left": 0, "right": 2, "end": 2, "line-right": 2}
_LINE = 0.0533  # A line of text, as a share of the height.


class Colours:
    """The colours that a track's style blocks give to classes and to voices."""

    def __init__(self, css: str) -> None:
        self._of = {(name, ""): name for name in NAMED_COLOURS}
        for rule in re.sub(r"/\*.*?(?:\*/|$)", "", css, flags=re.DOTALL).split("}"):
            selectors, _, declarations = rule.partition("{")
            if colour := colour_in(declarations):
                found = (_SELECTOR.fullmatch(each.strip()) for each in selectors.split(","))
                self._of |= {(each[1] or "", each[2] or ""): colour for each in found if each}
        self.plain = self._of.get(("", ""))

    def of(self, classes: str, voice: str | None) -> str | None:
        keys = [*((name, "") for name in reversed(classes.split("."))), ("", voice or "")]
        return next((self._of[key] for key in keys if any(key) and key in self._of), None)


def css_of(lines: Sequence[str]) -> str:
    blocks = "\n".join(lines).split("\n\n")
    return "\n".join(block[5:] for block in blocks if block.startswith("STYLE"))


def read_webvtt(text: str, name: str, reporter: Reporter) -> list[Cue] | None:
    splitter = Splitter(text, name, reporter, webvtt=True)
    blocks = list(splitter.blocks())
    first = blocks[0].line if blocks else len(text)
    opening: list[str] = []
    for aside in (aside for line, aside in splitter.asides if line < first):
        if aside.startswith(("WEBVTT", "NOTE", "STYLE", "REGION")):
            opening.append(aside)
        else:  # A blank line ends a style block, so the rules after one need a block of their own.
            opening.append(f"STYLE\n{aside}")
    own = [each for each in opening if OWN_STYLE in each or SUBSET.search(each)]
    colours = Colours(css_of("\n\n".join(opening).split("\n")))
    regions = _regions("\n\n".join(opening))
    cues: list[Cue] = []
    notes = [(line, text) for line, text in reversed(splitter.asides) if line > first]
    for number_, block in enumerate(blocks, 1):
        while notes and (notes[-1][0] < block.line):
            cues += _note(notes.pop()[1], block.start)
        place = f"{name}: cue {number_} on line {block.line}"
        cues += (checked(cue, place) for cue in _cues(block, colours, regions, bool(own)))
    cues += (cue for _, text in reversed(notes) for cue in _note(text, blocks[-1].end))
    cues = unrolled([cue for cue in cues if cue.lines]) or cues
    name_speakers([cue for cue in cues if cue.lines])
    lines = "\n\n".join(each for each in opening if each not in own).splitlines()
    look = {"colour": colours.plain} if colours.plain not in (None, "#ffffff") else {}
    header = Header(look=look, format="vtt", lines=lines)
    for cue in cues:
        cue.header = header
    return cues if blocks or text.lstrip().startswith("WEBVTT") else None


def _note(text: str, time: float) -> list[Cue]:
    note = Cue(start=time, end=time, lines=[], kind="comment", source=[{"text": text}])
    return [note] if text.startswith("NOTE") else []


def _regions(opening: str) -> dict[str, Fields]:
    """Each region's settings by its id, from REGION blocks or an older draft's `Region:` lines."""
    found = (dict(_REGION_SETTING.findall(each)) for each in _REGION.findall(opening))
    return {settings["id"]: settings for settings in found if "id" in settings}


def _cues(block: Block, colours: Colours, regions: dict[str, Fields], own: bool) -> Iterator[Cue]:
    """A cue for each voice, so that each has its speaker and can have its own font."""
    voice, pieces = None, []
    for text, marks in marked_text(block.text, webvtt=True):
        voice = marks.get("voice") if text.strip() else voice
        pieces.append((voice, text, _coloured(marks, colours, own)))
    for voice, turn in groupby(pieces, key=lambda piece: piece[0]):
        spoken = [(text, marks) for _, text, marks in turn]
        cue = cue_from_pieces(block.start, block.end, spoken)
        cue.speaker = voice
        if any("time" in marks for _, marks in spoken):
            cue.words = timed_words([(text, _time(marks)) for text, marks in spoken], cue)
        settings = dict(each.partition(":")[::2] for each in block.settings.split())
        if "vertical" in settings:
            cue.top = True  # Where it must be set across, that keeps it clear of the others.
        elif (region := regions.get(settings.get("region", ""))) and "line" not in settings:
            _put_in(cue, region, _COLUMNS.get(settings.get("align", ""), 1))
        else:
            _place(cue, settings)
        fields = {"id": block.label, "settings": " ".join(block.settings.split())}
        fields["timed"] = "yes" if cue.words and not own else ""
        cue.source = [kept] if (kept := {key: each for key, each in fields.items() if each}) else []
        yield cue


def _coloured(marks: Marks, colours: Colours, own: bool) -> Marks:
    if "class" not in marks and "voice" not in marks:
        return marks
    found, classes = dict(marks), marks.get("class", "").split(".")
    if colour := colours.of(found.pop("class", ""), marks.get("voice")):
        found["colour"] = colour
    if own and "strike" in classes:
        found["strike"] = ""
    if kept := [name for name in classes if name and not (own and _OWN_CLASS.fullmatch(name))]:
        found["class"] = ".".join(dict.fromkeys(kept))
    return found


def _time(marks: Marks) -> float:
    found = _STAMP.fullmatch(marks.get("time", ""))
    return seconds(*found.groups()) if found else 0


def _put_in(cue: Cue, region: Fields, column: int) -> None:
    """A region fills from its bottom."""
    (own_x, own_y), (x, y) = (
        map(_share, region.get(name, "0%,100%").partition(",")[::2])
        for name in ("regionanchor", "viewportanchor")
    )
    width, height = _share(region.get("width", "100%")), number(region.get("lines", "3")) * _LINE
    bottom = y + height * (1 - own_y)
    cue.put(x + width * (column / 2 - own_x), bottom - len(cue.lines) * _LINE, column)


def _share(percentage: str) -> float:
    return number(percentage.removesuffix("%")) / 100


def _place(cue: Cue, settings: dict[str, str]) -> None:
    line, _, edge = settings.get("line", "auto").partition(",")
    y, tall = None, len(cue.lines) * _LINE
    if line.endswith("%"):
        y = _share(line) - tall * {"center": 0.5, "end": 1}.get(edge, 0)
    elif line.lstrip("-").isdecimal() and line != "-1":
        y = number(line) * _LINE + (line[0] == "-") * (1 + _LINE - tall)
    position, _, side = settings.get("position", "").partition(",")
    column = _COLUMNS.get(settings.get("align", ""), 1)
    x = _share(position) if position.endswith("%") else column / 2
    if side:  # The position is then of that side of the box, in which the text is aligned.
        x += _share(settings.get("size", "")) * (column - _COLUMNS.get(side, 1)) / 2
    cue.put(x, y, column)
