"""Measure a cue in its font, as every output draws it."""

import re
from itertools import groupby
from typing import NamedTuple

from fontsearch.captions.cue import Cue, composed
from fontsearch.captions.look import LINE, Look
from fontsearch.captions.typesetting.pool import FontPool, wanted_texts
from fontsearch.captions.typesetting.typeface import MOST_FOREIGN, Typeface
from fontsearch.fontfiles.coverage import is_invisible
from fontsearch.languages.scripts import CJK, compiled, without_emoji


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

    def height(self, look: Look) -> float:
        return look.pixels * self.zoom * len(self.lines) * LINE

    def top(self, look: Look) -> float:
        """How far down the frame the first line starts, in pixels."""
        spare, edge = look.dimensions[1] - self.height(look), look.edge
        places = {"top": edge, "middle": spare / 2, "bottom": spare - edge}
        return min(max(places[look.position_of(self.cue)], 0), spare)


def set_cue(cue: Cue, face: Typeface, pool: FontPool, look: Look) -> SetCue:
    lines = [
        [run for text, styles in line for run in _runs(text, styles, own, pool)]
        for line, own in zip(cue.spans(), _line_faces(cue, face, pool), strict=True)
    ]
    widest = max(sum(run.face.width(run.text) for run in line) for line in lines)
    height = (look.dimensions[1] * 0.96 - look.edge) / look.pixels
    zoom = min(1.0, look.room / max(widest, 1e-9), height / (len(lines) * LINE))
    return SetCue(cue, face, lines, zoom)


def _line_faces(cue: Cue, face: Typeface, pool: FontPool) -> list[Typeface]:
    """A second speaker has a font of their own, and so has a line in a script that `face` lacks."""
    faces = [face] * len(cue.lines)
    turns = cue.origin.turns if cue.origin else []
    if [turn.text for turn in turns] == cue.lines and turns[0].font == cue.font:
        faces[1:] = map(pool.of, turns[1:])
    for at, line in enumerate(cue.lines):
        if faces[at].foreign_share(line) > MOST_FOREIGN:
            found = map(pool.stand_in, wanted_texts(without_emoji(line)))
            faces[at] = next(filter(None, found), None) or pool.unranked(line) or faces[at]
    return faces


def _runs(text: str, styles: str, face: Typeface, pool: FontPool) -> list[Run]:
    text = composed(text)
    if face.script != CJK:
        text = re.sub(r"\s", " ", text)
    text = face.cased(text)
    if face.draws(text) and without_emoji(text) == text:
        return [Run(text, styles, face)]
    # All the letters that are borrowed come from one font, if one has them.
    letters = wanted_texts(face.lacks(text))[-1]
    lender = pool.stand_in(letters) if letters else None
    clusters = compiled(r"\X").findall(text)
    faces: list[Typeface] = []
    for cluster in clusters:
        if faces and is_invisible(cluster[0]) and not cluster.isspace():
            faces.append(faces[-1])
        elif not without_emoji(cluster):
            faces.append(pool.fallback(cluster))
        else:
            able = (each for each in (face, lender) if each and each.draws(cluster))
            faces.append(next(able, None) or pool.fallback(cluster))
    groups = groupby(zip(clusters, faces, strict=True), key=lambda pair: pair[1])
    return [Run("".join(part for part, _ in group), styles, key) for key, group in groups]
