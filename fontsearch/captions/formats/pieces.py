"""Join a cue's markup and word times to the runs that it was laid out in."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from fontsearch.captions.look import BOX_OPACITY, WHITE, Colour, Look, code, is_light, rgb
from fontsearch.captions.markup import Marks, marked_line, squeeze
from fontsearch.captions.typesetting.layout import SetCue
from fontsearch.captions.typesetting.typeface import Typeface
from fontsearch.captions.wordtimes import Onset


class Piece(NamedTuple):
    text: str
    marks: Marks
    face: Typeface


def pieces_of(
    cue: SetCue, words: Sequence[Onset] = (), cuts: Iterable[int] = ()
) -> list[list[Piece]]:
    """The lines in pieces. Each of `words` is marked "word" with its number, and each letter in
    `cuts` is marked "cut" with its own.
    """
    if not (words or cue.cue.markup):
        return [
            [Piece(run.text, dict.fromkeys(run.styles, ""), run.face) for run in line]
            for line in cue.lines
        ]
    marks = cue.cue.marks()
    edges = pairwise([*(word.letter for word in words), len(marks)])
    for number, (first, last) in enumerate(edges):
        for each in marks[first:last]:
            each["word"] = str(number)
    for letter in filter(range(len(marks)).__contains__, cuts):
        marks[letter]["cut"] = str(letter)
    marks = _as_drawn(marks, cue)
    lines, at = [], 0
    for line in cue.lines:
        pieces = []
        for run in line:
            pieces += [Piece(*each, run.face) for each in marked_line(run.text, marks, at)]
            at += len(squeeze(run.text))
        lines.append(pieces)
    return lines


def _as_drawn(marks: list[dict[str, str]], cue: SetCue) -> list[dict[str, str]]:
    """Marks for each letter that is drawn. A font of capitals draws two for ß."""
    drawn = len(squeeze("".join(run.text for line in cue.lines for run in line)))
    if drawn > len(marks):
        letters = zip(squeeze("".join(cue.cue.lines)), marks, strict=True)
        marks = [each for letter, each in letters for _ in letter.upper()]
    return [marks[at * len(marks) // drawn] for at in range(drawn)]


def colour_of(marks: Marks, look: Look) -> Colour:
    """A speaker's own colour. White is the absence of one, so the look's takes its place."""
    own = rgb(marks["colour"]) if "colour" in marks else WHITE
    return look.fill_rgb if own == WHITE else own


def outline_of(colour: Colour, look: Look) -> Colour:
    """Words of a dark colour would vanish in the usual black outline."""
    return look.outline_rgb if look.outline or is_light(colour) else WHITE


def box_colour(look: Look) -> str:
    return f"{code(look.outline_rgb)}{round(255 * BOX_OPACITY):02x}"
