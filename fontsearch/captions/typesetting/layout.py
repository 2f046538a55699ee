"""Measure a cue in its font, as every output draws it."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from fontsearch.captions.cue import Cue, composed
from fontsearch.captions.look import LINE, Look
from fontsearch.captions.typesetting.pool import FontPool
from fontsearch.captions.typesetting.typeface import Typeface
from fontsearch.fontfiles.coverage import is_invisible
from fontsearch.languages.scripts import CJK

_MOST_AT_ONCE = 20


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
    shift: float = 0.0
    """How far it is moved from the edge to clear cues that are on screen already, in pixels."""

    def height(self, look: Look) -> float:
        return look.pixels * self.zoom * len(self.lines) * LINE

    def top(self, look: Look) -> float:
        """How far down the frame the first line starts, in pixels."""
        spare, edge = look.dimensions[1] - self.height(look), look.edge + self.shift
        places = {"top": edge, "middle": spare / 2 + self.shift, "bottom": spare - edge}
        return min(max(places[look.position_of(self.cue)], 0), spare)


def set_cue(cue: Cue, face: Typeface, pool: FontPool, look: Look) -> SetCue:
    lines = [
        [run for text, styles in line for run in _runs(text, styles, face, pool)]
        for line in cue.spans()
    ]
    widest = max(sum(run.face.width(run.text) for run in line) for line in lines)
    height = (look.dimensions[1] * 0.96 - look.edge) / look.pixels
    zoom = min(1.0, look.room / max(widest, 1e-9), height / (len(lines) * LINE))
    return SetCue(cue, face, lines, zoom)


def stacked(cues: Sequence[SetCue], look: Look) -> Iterator[SetCue]:
    """Cues that overlap in time, moved apart as a player would move them."""
    shown: list[SetCue] = []
    for cue in cues:
        shown = [other for other in shown[-_MOST_AT_ONCE:] if other.cue.end > cue.cue.start]
        shift = 0.0
        for other in sorted(shown, key=lambda other: other.shift):
            if other.cue.top == cue.cue.top and other.shift < shift + cue.height(look):
                shift = max(shift, other.shift + other.height(look))
        shown.append(cue._replace(shift=shift))
        yield shown[-1]


def _runs(text: str, styles: str, face: Typeface, pool: FontPool) -> list[Run]:
    text = composed(text)
    if face.script != CJK:
        text = re.sub(r"\s", " ", text)
    text = face.cased(text)
    if face.draws(text):
        return [Run(text, styles, face)]
    faces: list[Typeface] = []
    for char in text:
        if is_invisible(char) and not char.isspace() and faces:
            faces.append(faces[-1])
        else:
            faces.append(face if face.draws(char) else pool.fallback(char))
    groups = groupby(zip(text, faces, strict=True), key=lambda pair: pair[1])
    return [Run("".join(char for char, _ in group), styles, key) for key, group in groups]
