"""WebVTT, written with the style sheet and the fonts that a page needs to show it."""

import html
import re
from collections.abc import Mapping
from itertools import groupby
from pathlib import Path
from urllib.parse import quote

from fontsearch.captions.cue import Cue, clock
from fontsearch.captions.formats.base import Files, Format, Track, credit, plain_name, style_names
from fontsearch.captions.formats.timed_text import read_timed_text, tagged
from fontsearch.captions.look import LINE, OUTLINE, Look
from fontsearch.captions.typesetting.embedding import subsets
from fontsearch.captions.typesetting.layout import SetCue
from fontsearch.captions.typesetting.typeface import Typeface
from fontsearch.errors import UsageError
from fontsearch.progress import Reporter

# Browsers size cues at this share of the video's shorter side.
_BROWSER_SIZE = 0.05
_DIRECTIONS = [(1, 0), (0.7, 0.7), (0, 1), (-0.7, 0.7), (-1, 0), (-0.7, -0.7), (0, -1), (0.7, -0.7)]


class WebVtt(Format):
    name, suffix, input_suffixes = "WebVTT", ".vtt", (".vtt", ".webvtt")
    carries_fonts = True

    def recognises(self, text: str, suffix: str) -> bool:
        return text.startswith("WEBVTT") or suffix == self.suffix

    def read(self, text: str, name: str, reporter: Reporter) -> list[Cue] | None:
        cues = read_timed_text(text, name, reporter, webvtt=True)
        return cues if cues or text.lstrip().startswith("WEBVTT") else None

    def files(self, track: Track) -> Files:
        """The fonts, the style sheet and the track. A track's own STYLE cannot load fonts."""
        out, cues, look = track.path, track.drawn, track.look
        folder, fonts = self.companion_folder(out), subsets(cues, web=True)
        files = {folder / f"{each.family}{each.suffix}": each.data for each in fonts.values()}
        classes = {
            face: "font-" + re.sub(r"\W+", "-", name.lower())
            for face, name in style_names(fonts).items()
        }
        faces = [
            f"/* {credit(face)} */\n@font-face {{\n  font-family: {subset.family};\n"
            f'  src: url("{quote(folder.name)}/{subset.family}{subset.suffix}") format("woff2");\n'
            f"  size-adjust: {face.scale:.1%};\n}}"
            for face, subset in fonts.items()
        ]
        rules = [_common_rule(look)]
        for face, subset in fonts.items():
            # The font's own name serves where the track is used without the sheet.
            stack = f'{subset.family}, "{plain_name(face)}", sans-serif'
            rules.append(f"::cue(.{classes[face]}) {{ font-family: {stack}; }}")
        sizes = sorted({_percent(cue, look) for cue in cues} - {100})
        rules += [f"::cue(.size-{percent}) {{ font-size: {percent}%; }}" for percent in sizes]
        sheet = ["/* Caption styles, made by fontsearch. */", *faces, *rules, ""]
        files[out.with_suffix(".css")] = "\n".join(sheet).encode()
        blocks = ["WEBVTT", "\n".join(["STYLE", *rules])]
        blocks += (_block(cue, classes, look) for cue in cues)
        files[out] = ("\n\n".join(blocks) + "\n").encode()
        return files.items()

    def companions(self, path: Path, most_cues: int) -> list[Path]:
        return [path.with_suffix(".css")]

    def companion_folder(self, path: Path) -> Path:
        return path.with_suffix(".fonts")

    def earlier_companions(self, path: Path) -> list[Path]:
        return [*self.companion_folder(path).glob(f"Caption{'[0-9A-F]' * 8}.woff2")]

    def check(self, track: Track, *, trial: bool) -> None:
        if re.search(r"[\ud800-\udfff]", track.path.name):
            raise UsageError(
                f"{track.path}: is not named in UTF-8, as a web page needs; choose another name"
            )


def _percent(cue: SetCue, look: Look) -> int:
    return max(1, round(100 * cue.zoom * look.pixels / min(look.dimensions) / _BROWSER_SIZE))


def _common_rule(look: Look) -> str:
    fill, outline = (f"#{bytes(colour).hex()}" for colour in (look.fill_rgb, look.outline_rgb))
    # `::cue` allows no stroke, so the outline is a ring of shadows.
    ring = ", ".join(
        f"{x * OUTLINE:.3f}em {y * OUTLINE:.3f}em 0.02em {outline}" for x, y in _DIRECTIONS
    )
    return (
        f"::cue {{\n  color: {fill};\n  background: transparent;\n  line-height: {LINE:g};\n"
        f"  text-shadow: {ring};\n}}"
    )


def _block(cue: SetCue, classes: Mapping[Typeface, str], look: Look) -> str:
    percent = _percent(cue, look)
    size = "" if percent == 100 else f".size-{percent}"
    lines = [""] * len(cue.lines)
    for at, line in enumerate(cue.lines):
        for face, runs in groupby(line, key=lambda run: run.face):
            text = "".join(tagged(html.escape(run.text, quote=False), run.styles) for run in runs)
            lines[at] += f"<c.{classes[face]}{size}>{text}</c>"
    timing = f"{clock(cue.cue.start)} --> {clock(cue.cue.end)}{_setting(cue, look)}"
    return "\n".join([timing, *lines])


def _setting(cue: SetCue, look: Look) -> str:
    position, height = look.position_of(cue.cue), look.dimensions[1]
    if position == "bottom" and look.margin is None and look.dimensions[0] >= height:
        return ""  # The player's own place, which it moves clear of its controls.
    # By the top of the text, since Chromium ignores `line:90%,end`.
    return f" line:{cue.top(look) / height:.1%}"
