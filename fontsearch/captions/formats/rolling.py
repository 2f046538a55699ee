"""Undo rolling captions, such as YouTube's, in which each line comes again as it scrolls up."""

from collections.abc import Sequence
from itertools import pairwise

from msgspec.structs import replace

from fontsearch.captions.cue import Cue
from fontsearch.captions.markup import squeeze

_TOUCHING = 0.05


def unrolled(cues: Sequence[Cue]) -> list[Cue] | None:
    """Each line once, from when it first shows. None if the captions do not roll."""
    repeats = [0, *(_repeated(*pair) for pair in pairwise(cues))]
    # A refrain repeats whole cues. Only rolling moves a line up, or holds it for an instant.
    rolls = sum(
        0 < count < len(cue.lines) or (count > 0 and cue.end - cue.start < _TOUCHING)
        for cue, count in zip(cues, repeats, strict=False)
    )
    if rolls < max(1 if any(cue.words for cue in cues) else 2, len(cues) / 3):
        return None
    once: list[Cue] = []
    for cue, count in zip(cues, repeats, strict=True):
        if count == len(cue.lines):
            once[-1].end = max(once[-1].end, cue.end)
            continue
        new = cue.part(
            cue.lines[count:], len(squeeze("".join(cue.lines[:count]))), cue.start, cue.end
        )
        # Their placement at the left edge is part of the rolling.
        once.append(replace(new, place=None, source=[]))
    return once


def _repeated(before: Cue, cue: Cue) -> int:
    """How many of a cue's first lines were the last lines of the one before."""
    if abs(cue.start - before.end) > _TOUCHING:
        return 0
    # A line with word times is being spoken, even if it was said just before too.
    most = min(len(before.lines), len(cue.lines) - bool(cue.words))
    return next((n for n in range(most, 0, -1) if before.lines[-n:] == cue.lines[:n]), 0)
