"""Split a cue, or join two, keeping their markup and word times."""

from itertools import accumulate

from msgspec.structs import replace

from fontsearch.captions.cue import Cue, clean_lines, cue_from_pieces, joined, squeeze
from fontsearch.captions.markup import KINDS, Marks, locate
from fontsearch.captions.styling.guidelines import gap
from fontsearch.captions.styling.turns import turns
from fontsearch.captions.wordtimes import onsets
from fontsearch.errors import UsageError


def split(cue: Cue, at: int | None) -> list[Cue]:
    """Before its letter number `at`, or else at its line break or the word nearest its middle."""
    text, count, words = "\n".join(cue.lines), len(squeeze(cue.text)), onsets(cue)
    if at is None and len(cue.lines) > 1:
        at = len(squeeze(cue.lines[0]))
    elif at is None:
        at = min((word.letter for word in words), key=lambda n: abs(n - count / 2), default=0)
    if not 0 < at < count:
        raise UsageError("cue: has no words on one side of the split; put the cursor between two")
    by_length = cue.start + (cue.end - cue.start) * at / count
    time = round(next((word.time for word in words if word.letter == at), by_length), 3)
    place = list(accumulate(len(each.strip()) for each in text)).index(at) + 1
    end = round(time - gap(), 3) if time - gap() > cue.start else time
    cue = _on_its_own(cue)
    return [
        cue.part(clean_lines([text[:place]]), 0, cue.start, end),
        cue.part(clean_lines([text[place:]]), at, time, cue.end),
    ]


def merge(first: Cue, second: Cue) -> Cue:
    """The first one's settings hold. Another speaker keeps a line of their own."""
    first, second = (replace(cue, lines=_by_turn(cue)) for cue in (first, second))
    seam = [*first.lines[-1:], *second.lines[:1]]
    apart = first.speaker != second.speaker or len(_by_turn(replace(first, lines=seam))) > 1
    between = "\n" if apart else " " * (joined(seam) != "".join(seam))
    start, end = min(first.start, second.start), max(first.end, second.end)
    both = cue_from_pieces(start, end, [*_pieces(first), (between, {}), *_pieces(second)])
    letters = [squeeze(cue.text) for cue in (first, second)]
    tags = [
        replace(mark, near=shift + locate(mark, own).start)
        for cue, own, shift in zip((first, second), letters, (0, len(letters[0])), strict=True)
        for mark in cue.markup
        if mark.kind not in KINDS
    ]
    return replace(
        _on_its_own(first),
        start=start,
        end=end,
        lines=both.lines,
        words=[*first.words, *second.words],
        emphasis=both.emphasis,
        markup=[*both.markup, *tags],
    )


def _by_turn(cue: Cue) -> list[str]:
    return [joined(turn.lines) for turn in turns(cue)] if cue.lines else []


def _pieces(cue: Cue) -> list[tuple[str, Marks]]:
    line_end: tuple[str, Marks] = ("\n", {})
    return [piece for line in cue.pieces() for piece in (line_end, *line)][1:]


def _on_its_own(cue: Cue) -> Cue:
    """Without what would let styling put it back as it was."""
    origin = cue.origin and replace(cue.origin, lines=[], split="", whole=None, turns=[])
    return replace(cue, origin=origin)
