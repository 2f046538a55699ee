"""Measure a cue in its font, as every output draws it."""

import re
import unicodedata
from itertools import groupby
from typing import NamedTuple

from fontsearch.captions.cue import Cue
from fontsearch.captions.look import LINE, Look
from fontsearch.captions.shelf import Shelf
from fontsearch.captions.typeface import Typeface
from fontsearch.fontfiles.coverage import is_invisible

_WITH_MARKS = re.compile(r".[\u0300-\u036f\u3099\u309a]+|[\u1100-\u11ff]+")


class Run(NamedTuple):
    text: str
    styles: str
    face: Typeface


class SetCue(NamedTuple):
    """A cue as it is drawn. `zoom` is below 1 where it had to shrink to stay in the frame."""

    cue: Cue
    face: Typeface
    lines: list[list[Run]]
    zoom: float

    def top(self, look: Look) -> float:
        """How far down the frame the first line starts, in pixels."""
        spare = look.dimensions[1] - look.pixels * self.zoom * len(self.lines) * LINE
        places = {"top": look.edge, "middle": spare / 2, "bottom": spare - look.edge}
        return places[look.position_of(self.cue)]


def set_cue(cue: Cue, face: Typeface, shelf: Shelf, look: Look) -> SetCue:
    lines = [
        [run for text, styles in line for run in _runs(text, styles, face, shelf)]
        for line in cue.spans()
    ]
    widest = max(sum(run.face.width(run.text) for run in line) for line in lines)
    height = (look.dimensions[1] * 0.96 - look.edge) / look.pixels
    zoom = min(1.0, look.room / max(widest, 1e-9), height / (len(lines) * LINE))
    return SetCue(cue, face, lines, zoom)


def _runs(text: str, styles: str, face: Typeface, shelf: Shelf) -> list[Run]:
    # macOS saves が as か and a mark, which few fonts can put together.
    text = _WITH_MARKS.sub(lambda found: unicodedata.normalize("NFC", found[0]), text)
    if not face.square:
        text = re.sub(r"\s", " ", text)
    if face.draws(text):
        return [Run(text, styles, face)]
    faces: list[Typeface] = []
    for char in text:
        if is_invisible(char) and not char.isspace() and faces:
            faces.append(faces[-1])
        else:
            faces.append(face if face.draws(char) else shelf.lender(char) or face)
    groups = groupby(zip(text, faces, strict=True), key=lambda pair: pair[1])
    return [Run("".join(char for char, _ in group), styles, key) for key, group in groups]
