"""The parts of an ASS file around its events, and what its override tags do."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property, lru_cache
from math import isfinite

from fontsearch.captions.look import LINE, Colour

STYLE_FIELDS = (
    "Name, Fontname, Fontsize, PrimaryColour, SecondaryColour, OutlineColour, BackColour, "
    "Bold, Italic, Underline, StrikeOut, ScaleX, ScaleY, Spacing, Angle, BorderStyle, Outline, "
    "Shadow, Alignment, MarginL, MarginR, MarginV, Encoding"
)
EVENT_FIELDS = "Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text"
OVERRIDES = re.compile(r"(?<!\\)\{([^{}]*)\}")
SUBSET = re.compile(r"Caption[0-9A-F]{8}")
"""The name of a font that an earlier run embedded."""
SWITCHES = {"i": "italic", "b": "bold", "u": "underline", "s": "strikeout"}
RESTATED = {"fn", "fe", "c", "1c", *SWITCHES}
"""The tags that writers make again from a cue's font, emphasis and colours."""

_TAG = re.compile(
    r"\\\s*(fn|r|[1-4][ac]|[a-zA-Z]+)(\((?:[^()]|\([^()]*\))*\)?|[^\\]*)|[^\\]+|\\", re.ASCII
)
# ASS numbers places like a keypad. SSA and the `\a` tag have numbers of their own.
_KEYPAD = {5: 7, 6: 8, 7: 9, 9: 4, 10: 5, 11: 6}

Fields = dict[str, str]


def field_names(line: str) -> list[str]:
    return [field.strip() for field in line.lower().split(",")]


_USUAL = "Default,Arial,18,&H00FFFFFF,&H000000FF,&H00000000,&H00000000,0,0,0,0,100,100,0,0,1,2,0,2"
USUAL_STYLE = dict(zip(field_names(STYLE_FIELDS), f"{_USUAL},20,20,20,1".split(","), strict=True))


class Script:
    """Everything but the events, from the lines of an ASS or SSA file."""

    def __init__(self, lines: Iterable[str]) -> None:
        self.info: list[str] = []
        self.styles: dict[str, Fields] = {}
        self.fonts: list[str] = []
        self.others: list[str] = []
        """Attached pictures, and editors' own sections."""
        names, section = field_names(STYLE_FIELDS), "[script info]"
        for line in lines:
            key, _, rest = line.strip().partition(":")
            if heading := section_of(line, section):
                section = heading
            if section == "[events]" or not line.strip():
                continue
            if key.lower() == "format" and "styles" in section:
                names = field_names(rest)
            elif key.lower() == "style":
                self._add(dict(zip(names, map(str.strip, rest.split(",")), strict=False)))
            elif section == "[script info]":
                self.info += [] if heading else [line]
            elif section == "[fonts]":
                self.fonts += [] if heading else [line]
            elif "styles" not in section:
                self.others.append(line)

    def _add(self, style: Fields) -> None:
        if "tertiarycolour" in style:
            style["outlinecolour"] = style.get("backcolour", "0")
            style["alignment"] = str(keypad(style.get("alignment", "2")))
        known = {name: style.get(name, usual) for name, usual in USUAL_STYLE.items()}
        self.styles[known["name"].lstrip("*")] = known

    def style(self, name: str) -> Fields:
        found = self.styles.get(name.strip().lstrip("*"))
        return found or self.styles.get("Default") or USUAL_STYLE

    def setting(self, name: str) -> float:
        pairs = (line.partition(":") for line in self.info)
        return next((number(value) for key, _, value in pairs if key.strip() == name), 0)

    @cached_property
    def resolution(self) -> tuple[float, float]:
        """The size that places are measured in. A missing side is taken as players take it."""
        width, height = (max(self.setting(name), 0) for name in ("PlayResX", "PlayResY"))
        height = height or (1024 if width == 1280 else width * 3 / 4) or 288
        return width or (1280 if height == 1024 else height * 4 / 3), height

    def lines(self) -> Iterator[str]:
        yield "[Script Info]"
        yield from (line for line in self.info if not line.lower().startswith("scripttype"))
        yield from ("ScriptType: v4.00+", "", "[V4+ Styles]", f"Format: {STYLE_FIELDS}")
        yield from (f"Style: {','.join(style.values())}" for style in self.styles.values())
        section = ""
        # libass would take any section after the fonts, but for the events, for more of a font.
        for line in (*self.others, *(["[Fonts]", *self.fonts] if self.fonts else [])):
            if heading := section_of(line, section):
                section = heading
            if heading or line.startswith(("fontname:", "filename:")):
                yield ""
            yield line


def section_of(line: str, current: str) -> str | None:
    """The section that a line starts. A line of an attachment may be in brackets by chance."""
    line = line.strip().lstrip("\ufeff")
    if not (line.startswith("[") and line.endswith("]")):
        return None
    packed = current in ("[fonts]", "[graphics]") and line == line.upper() and " " not in line
    return None if packed and line != "[EVENTS]" else line.lower()


def line_of(style: Fields) -> float:
    """A style's size in ems. ASS sizes a font by its line, and that of most is like Arial's."""
    return LINE if SUBSET.fullmatch(style["fontname"]) else 1.15


def tags_of(block: str) -> list[tuple[str, str, str]]:
    """The name, value and whole text of each tag between two braces. A remark has no name."""
    return [(tag[1] or "", (tag[2] or "").strip(), tag[0]) for tag in _TAG.finditer(block)]


def number(text: str) -> float:
    with suppress(ValueError):
        return value if isfinite(value := float(text)) else 0
    return 0


def keypad(ssa_alignment: str) -> int:
    return _KEYPAD.get(value := int(number(ssa_alignment)), value)


@lru_cache(maxsize=256)
def packed_colour(text: str, *, in_tag: bool = False) -> int:
    """Alpha, blue, green and red, from the high byte down. A style may give it in decimal."""
    digits = re.match(r"[&Hh]*([0-9a-fA-F]{1,8})", text)
    if digits and (in_tag or text[0] in "&Hh"):
        return int(digits[1], 16)
    return int(number(text)) & 0xFFFFFFFF


def rgb_of(packed: int) -> Colour:
    return packed & 255, packed >> 8 & 255, packed >> 16 & 255


def style_colour(colour: Colour, opacity: float = 1.0) -> str:
    return f"&H{round(255 * (1 - opacity)):02X}{bytes(reversed(colour)).hex().upper()}"


@lru_cache(maxsize=256)
def colour_tag(colour: Colour, name: str = "c") -> str:
    return rf"\{name}&H{bytes(reversed(colour)).hex().upper()}&"
