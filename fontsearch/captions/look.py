"""Where and how captions sit in the frame."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from functools import lru_cache
from math import dist
from typing import Any, Literal

import msgspec
from PIL import ImageColor

from fontsearch.captions.cue import Cue, header_of
from fontsearch.errors import UsageError

Position = Literal["bottom", "middle", "top"]
Colour = tuple[int, int, int]

WHITE = (255, 255, 255)
USUAL_FRAME = (1920, 1080)
SMALLEST_SIDE, LARGEST_SIDE = 16, 8192

# In units of the text size. Every font gets the same line, so baselines never jump between cues.
ASCENT, DESCENT = 0.98, 0.32
LINE = ASCENT + DESCENT
OUTLINE, SHADOW = 0.09, 0.035
SHADOW_OPACITY = 0.5
BOX_PADDING, BOX_SIDES, BOX_OPACITY = 0.1, 0.3, 0.75
_HIGHLIGHTS = (255, 225, 0), (0, 230, 118), (255, 64, 129)


@dataclass(frozen=True, kw_only=True)
class Look:
    """Sizes are in pixels of the frame. Whatever is None is not set, and takes its default."""

    frame: tuple[int, int] | None = None
    """Width and height: the video's own, or 1920 by 1080 when there is no video."""
    size: float | None = None
    """The em of an ordinary font. Other fonts are scaled to look as large."""
    position: Position | None = None
    """At the bottom, unless given."""
    margin: float | None = None
    """From the top or bottom edge."""
    colour: str | None = None
    """White, unless given."""
    outline: str | None = None
    """Black around light text and white around dark, unless given."""
    width: float | None = None
    """The most characters in a line."""
    highlight: bool | None = None
    """Mark each word as it is spoken."""
    highlight_colour: str | None = None
    """Yellow, or another colour that stands out from the text, unless given."""
    box: bool | None = None
    """Put a background, in the outline's colour, behind the text."""

    def __post_init__(self) -> None:
        width, height = self.dimensions
        if not (is_side(width) and is_side(height)):
            raise UsageError(
                f"frame {width}x{height}: has a side outside {SMALLEST_SIDE} to {LARGEST_SIDE}; "
                "give a frame such as 1920x1080"
            )
        _check("size", self.size, 4, LARGEST_SIDE // 8)
        _check("margin", self.margin, 0, LARGEST_SIDE // 2)
        _check("width", self.width, 4, 500)
        if self.position not in (None, "bottom", "middle", "top"):
            raise UsageError(f"position {self.position!r}: is unknown; give bottom, middle or top")
        for colour in (self.colour, self.outline, self.highlight_colour):
            if colour is not None:
                rgb(colour)

    def settings(self) -> dict[str, Any]:
        """What is set, as a cue file keeps it."""
        return {name: value for name, value in asdict(self).items() if value is not None}

    def over(self, base: "Look") -> "Look":
        """This look, with `base` for what it leaves unset. Sizes follow a change of frame."""
        zoom = min(self.frame) / min(base.frame) if self.frame and base.frame else 1
        size = base.size and min(max(base.size * zoom, 4), LARGEST_SIDE // 8)
        margin = base.margin and min(base.margin * zoom, LARGEST_SIDE // 2)
        return replace(replace(base, size=size, margin=margin), **self.settings())

    def for_cues(self, cues: Sequence[Cue]) -> "Look":
        """This look over the one that the cues remember."""
        return self.over(msgspec.convert(header_of(cues).look, Look, strict=False))

    @property
    def dimensions(self) -> tuple[int, int]:
        return self.frame or USUAL_FRAME

    @property
    def pixels(self) -> float:
        width, height = self.dimensions
        return self.size or min(height * 0.05, width * (0.085 if self._is_short else 0.056))

    @property
    def _is_short(self) -> bool:
        """Highlighted words in upright video come a few at a time, larger and nearer the face."""
        width, height = self.dimensions
        return bool(self.highlight) and height > width

    @property
    def edge(self) -> float:
        """The margin. In upright video it clears the buttons of phone apps."""
        width, height = self.dimensions
        usual = height * (0.26 if self._is_short else 0.16 if height > width else 0.055)
        return usual if self.margin is None else min(self.margin, 0.8 * height)

    @property
    def room(self) -> float:
        """The longest line, in units of the text size."""
        return self.dimensions[0] * 0.92 / self.pixels - 2 * (BOX_SIDES if self.box else OUTLINE)

    @property
    def fill_rgb(self) -> Colour:
        return rgb(self.colour or "white")

    @property
    def outline_rgb(self) -> Colour:
        return rgb(self.outline or ("black" if is_light(self.fill_rgb) else "white"))

    def highlight_on(self, text: Colour) -> Colour:
        """By default the first of a few colours that stands out from the text and its outline."""
        others = text, self.outline_rgb
        usual = (each for each in _HIGHLIGHTS if all(dist(each, other) > 150 for other in others))
        return rgb(self.highlight_colour) if self.highlight_colour else next(usual, _HIGHLIGHTS[0])

    def position_of(self, cue: Cue) -> Position:
        return "top" if cue.top else self.position or "bottom"


def is_side(pixels: int) -> bool:
    return SMALLEST_SIDE <= pixels <= LARGEST_SIDE


def is_light(colour: Colour) -> bool:
    red, green, blue = colour
    return 0.299 * red + 0.587 * green + 0.114 * blue > 70


def _check(name: str, value: float | None, least: int, most: int) -> None:
    if value is not None and not least <= value <= most:
        raise UsageError(f"{name} {value:g}: is out of range; give {least} to {most}")


def rgb(colour: str) -> Colour:
    if (found := _parsed(colour)) is None:
        raise UsageError(f"colour {colour!r}: is unknown; give a name or a code such as '#ffe066'")
    return found


def is_colour(text: str) -> bool:
    return _parsed(text) is not None


@lru_cache(maxsize=256)
def _parsed(colour: str) -> Colour | None:
    for spelling in (colour.strip(), f"#{colour.strip()}"):
        try:
            red, green, blue, *_ = ImageColor.getrgb(spelling)
        except ValueError:
            continue
        if max(red, green, blue) <= 255:
            return red, green, blue
    return None


def code(colour: Colour) -> str:
    return f"#{bytes(colour).hex()}"


def spelt(colour: str) -> str:
    """A colour's name if it was given by one, and otherwise its code."""
    return colour.lower() if colour.lower() in ImageColor.colormap else code(rgb(colour))
