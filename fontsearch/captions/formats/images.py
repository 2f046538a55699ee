"""Draw each cue on a transparent frame: the paper's subtitle images."""

import re
from functools import lru_cache
from io import BytesIO
from pathlib import Path

from PIL import Image, ImageChops, ImageDraw
from PIL.ImageFont import FreeTypeFont, Layout

from fontsearch.captions.formats.base import Files, Format, Track
from fontsearch.captions.formats.cue_json import json_bytes
from fontsearch.captions.look import ASCENT, LINE, OUTLINE, SHADOW, SHADOW_OPACITY, Look
from fontsearch.captions.typesetting.layout import Run, SetCue, stacked
from fontsearch.captions.typesetting.typeface import Typeface, unwanted_features
from fontsearch.fontfiles.opening import open_font

_SLANT = 0.2
_EMBOLDEN = 0.008
_TIMING_LIST = "timing.json"
# Not read as JSON, so that a list that was broken by an edit still tells which images it had.
_LISTED_IMAGE = re.compile(r'"image":\s*"(\d{4,}\.png)"')


class PngFolder(Format):
    name, suffix = "a folder of PNGs", ""

    def files(self, track: Track) -> Files:
        names = _image_names(len(track.drawn))
        images = {id(cue.cue): name for cue, name in zip(track.drawn, names, strict=True)}
        yield track.path / _TIMING_LIST, json_bytes(track.cues, images, track.look)
        painter, progress = Painter(track.look), track.reporter.stage("Drawing")
        for at, cue in enumerate(stacked(track.drawn, track.look)):
            yield track.path / names[at], painter.png(cue)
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

    def png(self, cue: SetCue) -> bytes:
        look = self._look
        size = look.pixels * cue.zoom
        # Only the band that holds the text is drawn on, with a line to spare for tall letters.
        top = round(cue.top(look) - size)
        band = look.dimensions[0], round(size * (len(cue.lines) * LINE + 2))
        fill, outline = Image.new("L", band), Image.new("L", band)
        for number, line in enumerate(cue.lines):
            widths = [self._width(run, size) for run in line]
            x = (band[0] - sum(widths)) / 2
            baseline = cue.top(look) - top + size * (ASCENT + number * LINE)
            for run, width in zip(line, widths, strict=True):
                fill = ImageChops.lighter(fill, self._ink(run, band, x, baseline, size, 0))
                outline = ImageChops.lighter(
                    outline, self._ink(run, band, x, baseline, size, OUTLINE)
                )
                x += width
        drop = round(size * SHADOW)
        shadow = ImageChops.offset(outline, drop, drop).point(lambda level: level * SHADOW_OPACITY)
        text = Image.new("RGB", band, look.outline_rgb)
        text.paste(look.fill_rgb, mask=fill)
        text.putalpha(ImageChops.screen(outline, shadow))
        frame = Image.new("RGBA", look.dimensions, (*look.outline_rgb, 0))
        frame.paste(text, (0, top))
        saved = BytesIO()
        frame.save(saved, "PNG", compress_level=2)
        return saved.getvalue()

    def _width(self, run: Run, size: float) -> float:
        font = self._font(run.face, size)
        return font.getlength(run.text, features=_features(font, run))

    def _ink(
        self, run: Run, band: tuple[int, int], x: float, baseline: float, size: float, grow: float
    ) -> Image.Image:
        font = self._font(run.face, size)
        stroke = size * (grow + run.face.growth + _EMBOLDEN * ("b" in run.styles))
        ink = Image.new("L", band)
        pen = ImageDraw.Draw(ink)
        features = _features(font, run)
        pen.text((x, baseline), run.text, 255, font, "ls", features=features, stroke_width=stroke)
        if "u" in run.styles:
            left, right = x - stroke, x + self._width(run, size) + stroke
            under = baseline + size / 8
            pen.rectangle((left, under - stroke, right, under + size / 20 + stroke), 255)
        if "i" not in run.styles:
            return ink
        shear = (1, _SLANT, -_SLANT * baseline, 0, 1, 0)
        return ink.transform(band, Image.Transform.AFFINE, shear, Image.Resampling.BICUBIC)


def _features(font: FreeTypeFont, run: Run) -> list[str] | None:
    shaped = font.layout_engine == Layout.RAQM
    return [f"-{tag}" for tag in unwanted_features(run.text)] if shaped else None
