"""Draw each cue on a transparent frame: the paper's subtitle images."""

import re
from functools import lru_cache, partial
from io import BytesIO
from itertools import groupby
from pathlib import Path
from typing import Any

from PIL import Image, ImageChops, ImageDraw
from PIL.features import check
from PIL.ImageFont import FreeTypeFont, Layout

from fontsearch.captions.cue import with_events
from fontsearch.captions.formats.base import Files, Format, Track
from fontsearch.captions.formats.cue_json import json_bytes
from fontsearch.captions.formats.direction import (
    first_direction,
    has_right_to_left,
    runs_right_to_left,
)
from fontsearch.captions.formats.pieces import Piece, colour_of, outline_of, pieces_of
from fontsearch.captions.formats.stacking import Spot, stacked
from fontsearch.captions.look import (
    ASCENT,
    BOX_OPACITY,
    BOX_PADDING,
    BOX_SIDES,
    LINE,
    OUTLINE,
    SHADOW,
    SHADOW_OPACITY,
    Look,
)
from fontsearch.captions.typesetting.layout import SetCue
from fontsearch.captions.typesetting.typeface import DRAWN_BOLD_GROWTH, Typeface, unwanted_features
from fontsearch.errors import FontsearchError
from fontsearch.fontfiles.opening import open_font

_RULES = {"u": 1 / 8, "strike": -0.3}
_SLANT = 0.2
_TIMING_LIST = "timing.json"
# Not read as JSON, so that a list that was broken by an edit still tells which images it had.
_LISTED_IMAGE = re.compile(r'"image":\s*"(\d{4,}\.png)"')


class PngFolder(Format):
    name, suffix = "a folder of PNGs", ""
    native, lacks = "png", (*Format.lacks, "highlight")

    def files(self, track: Track) -> Files:
        if any(has_right_to_left(cue.cue.text) for cue in track.drawn) and not check("raqm"):
            raise FontsearchError(
                f"{track.path}: right-to-left text needs FriBiDi, which Pillow cannot find; "
                "install it (libfribidi0, or fribidi in Homebrew), or write ASS or video"
            )
        names = _image_names(len(track.drawn))
        images = {id(cue.cue): name for cue, name in zip(track.drawn, names, strict=True)}
        listed = with_events([cue.cue for cue in track.drawn], track.cues)
        yield track.path / _TIMING_LIST, json_bytes(listed, images, track.look)
        painter, progress = Painter(track.look), track.reporter.stage("Drawing")
        for at, spot in enumerate(stacked(track.drawn, track.look)):
            yield track.path / names[at], painter.png(track.drawn[at], spot)
            progress(at + 1, len(names))

    def companions(self, path: Path, most_cues: int) -> list[Path]:
        return [path / name for name in (_TIMING_LIST, *_image_names(most_cues))]

    def earlier_companions(self, path: Path) -> list[Path]:
        timing = path / _TIMING_LIST
        text = timing.read_text("utf-8", "replace") if timing.is_file() else ""
        return [path / name for name in _LISTED_IMAGE.findall(text)]


def _image_names(count: int) -> list[str]:
    digits = max(4, len(str(count)))
    return [f"{number:0{digits}}.png" for number in range(1, count + 1)]


class Painter:
    """Draws as libass draws the ASS output, with no need for ffmpeg."""

    def __init__(self, look: Look) -> None:
        self._look = look
        self._font = lru_cache(maxsize=32)(self._open)

    @staticmethod
    def _open(face: Typeface, size: float) -> FreeTypeFont:
        return open_font(face.path, face.file, max(1.0, size * face.scale))

    def png(self, cue: SetCue, spot: Spot) -> bytes:
        look = self._look
        size = look.pixels * cue.zoom
        # Only the band that holds the text is drawn on, with a line to spare for tall letters.
        top = round(spot.top - size)
        band = look.dimensions[0], round(size * (len(cue.lines) * LINE + 2))
        text, outline = Image.new("RGB", band, look.outline_rgb), Image.new("L", band)
        widest = 0.0
        for number, line in enumerate(map(_left_to_right, pieces_of(cue), cue.cue.lines)):
            widths = [self._width(piece, size) for piece in line]
            x, widest = spot.left(sum(widths)), max(widest, sum(widths))
            baseline = spot.top - top + size * (ASCENT + number * LINE)
            for piece, width in zip(line, widths, strict=True):
                ink = partial(self._ink, piece, band, x, baseline, size)
                colour, edge = colour_of(piece.marks, look), ink(OUTLINE)
                if (around := outline_of(colour, look)) != look.outline_rgb:
                    text.paste(around, mask=edge)
                text.paste(colour, mask=ink(0))
                outline = ImageChops.lighter(outline, edge)
                x += width
        if look.box:
            across, down = (look.pixels * (each + OUTLINE) for each in (BOX_SIDES, BOX_PADDING))
            behind, left, upper = Image.new("L", band), spot.left(widest), spot.top - top
            box = (
                left - across,
                upper - down,
                left + widest + across,
                upper + cue.height(look) + down,
            )
            ImageDraw.Draw(behind).rectangle(box, round(255 * BOX_OPACITY))
        else:
            drop = round(size * SHADOW)
            behind = ImageChops.offset(outline, drop, drop).point(lambda v: v * SHADOW_OPACITY)
        text.putalpha(ImageChops.screen(outline, behind))
        frame = Image.new("RGBA", look.dimensions, (*look.outline_rgb, 0))
        frame.paste(text, (0, top))
        saved = BytesIO()
        frame.save(saved, "PNG", compress_level=2)
        return saved.getvalue()

    def _width(self, piece: Piece, size: float) -> float:
        font = self._font(piece.face, size)
        return font.getlength(piece.text, **_shaping(font, piece))

    def _ink(
        self,
        piece: Piece,
        band: tuple[int, int],
        x: float,
        baseline: float,
        size: float,
        grow: float,
    ) -> Image.Image:
        font, marks = self._font(piece.face, size), piece.marks
        stroke = size * (grow + piece.face.growth + DRAWN_BOLD_GROWTH * ("b" in marks))
        ink = Image.new("L", band)
        pen, shaping = ImageDraw.Draw(ink), _shaping(font, piece)
        pen.text((x, baseline), piece.text, 255, font, "ls", stroke_width=stroke, **shaping)
        for rule in (baseline + size * drop for name, drop in _RULES.items() if name in marks):
            left, right = x - stroke, x + self._width(piece, size) + stroke
            pen.rectangle((left, rule - stroke, right, rule + size / 20 + stroke), 255)
        if "i" not in marks:
            return ink
        shear = (1, _SLANT, -_SLANT * baseline, 0, 1, 0)
        return ink.transform(band, Image.Transform.AFFINE, shear, Image.Resampling.BICUBIC)


def _left_to_right(line: list[Piece], plain: str) -> list[Piece]:
    """The pieces as they lie on screen, each marked with the direction to shape it in."""
    if not has_right_to_left(plain):
        return line
    base = runs_right_to_left(plain)
    # A piece runs against the line if all its letters do, or has none and is between two such.
    letters = [{first_direction(char) for char in piece.text} - {None} for piece in line]
    against = [
        found == {not base}
        or (
            not found
            and 0 < at < len(line) - 1
            and letters[at - 1] == letters[at + 1] == {not base}
        )
        for at, found in enumerate(letters)
    ]
    ordered: list[Piece] = []
    for turned, group in groupby(zip(against, line, strict=True), key=lambda pair: pair[0]):
        pieces = [piece for _, piece in group]
        ordered += reversed(pieces) if turned else pieces
    direction = {"direction": "rtl" if base else "ltr"}
    ordered = [piece._replace(marks={**piece.marks, **direction}) for piece in ordered]
    return ordered[::-1] if base else ordered


def _shaping(font: FreeTypeFont, piece: Piece) -> dict[str, Any]:
    if font.layout_engine != Layout.RAQM:
        return {}
    features = [f"-{tag}" for tag in unwanted_features(piece.text)]
    return {"features": features, "direction": piece.marks.get("direction")}
