"""Where each cue goes when several are on screen: in reading order, and clear of the others."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from msgspec.structs import replace

from fontsearch.captions.cue import Cue, Place
from fontsearch.captions.look import BOX_PADDING, OUTLINE, Look
from fontsearch.captions.typesetting.layout import SetCue

_MOST_AT_ONCE = 20
_SIDE = 0.02
_LOWEST = Place(y=1)


class Spot(NamedTuple):
    """In pixels. `x` is the text's left side, centre or right side, as `column` is 0, 1 or 2."""

    x: float
    column: int
    top: float
    moved: bool

    def left(self, width: float) -> float:
        return self.x - width * self.column / 2


def stacked(cues: Sequence[SetCue], look: Look) -> list[Spot]:
    gap = 2 * (BOX_PADDING + OUTLINE) * look.pixels if look.box else 0
    lifts = _lifts(cues, look, gap)
    spots: list[Spot] = []
    shown: list[tuple[SetCue, Spot]] = []
    for cue, lift in zip(cues, lifts, strict=True):
        home, height = _home(cue, look), cue.height(look)
        shown = [pair for pair in shown[-_MOST_AT_ONCE:] if pair[0].cue.end > cue.cue.start]
        taken = [
            (spot.top - height - gap, spot.top + other.height(look) + gap)
            for other, spot in shown
            if _abreast(cue, home, other, spot, look)
        ]
        if not (taken or lift):
            spots.append(home)
            shown.append((cue, home))
            continue
        wanted = home.top - lift
        free = [
            top
            for top in (wanted, *(edge for pair in taken for edge in pair))
            if 0 <= top <= look.dimensions[1] - height
            and not any(first + 0.5 < top < last - 0.5 for first, last in taken)
        ]
        # A cue at the bottom moves up, and any other down.
        down = cue.cue.place is not None or look.position_of(cue.cue) != "bottom"
        top = min(
            free or [home.top],
            key=lambda top: (top < home.top if down else top > home.top, abs(top - wanted)),
        )
        spots.append(home._replace(top=top, moved=top != home.top))
        shown.append((cue, spots[-1]))
    return spots


def _lifts(cues: Sequence[SetCue], look: Look, gap: float) -> list[float]:
    """How far each cue at the bottom rises to leave room for those that are read after it."""
    low = [not cue.cue.place and look.position_of(cue.cue) == "bottom" for cue in cues]
    lifts, reach = [0.0] * len(cues), [cue.cue.start for cue in cues]
    for at in reversed(range(len(cues))):
        cue = cues[at].cue
        for later in range(at + 1, min(at + _MOST_AT_ONCE, len(cues)) if low[at] else 0):
            other = cues[later].cue
            if other.start >= cue.end:
                break
            shared = min(cue.end, other.end) - max(cue.start, other.start)
            together = 2 * shared >= min(cue.end - cue.start, other.end - other.start)
            # Without the last test, a chain of overlaps would climb up the frame.
            if low[later] and together and reach[later] < cue.end:
                lifts[at] = max(lifts[at], lifts[later] + cues[later].height(look) + gap)
                reach[at] = max(reach[at], reach[later])
    return lifts


def _home(cue: SetCue, look: Look) -> Spot:
    (width, height), place = look.dimensions, cue.cue.place
    if not place:
        return Spot(width / 2, 1, cue.top(look), False)
    wide, column = width_of(cue, look), place.column
    left = (0.5 if place.x is None else place.x) * width - wide * column / 2
    left = max(min(left, width * (1 - _SIDE) - wide), width * _SIDE)
    top = cue.top(look) if place.y is None else place.y * height
    return Spot(
        left + wide * column / 2, column, max(min(top, height - cue.height(look)), 0), False
    )


def width_of(cue: SetCue, look: Look) -> float:
    widest = max(sum(run.face.width(run.text) for run in line) for line in cue.lines)
    return widest * look.pixels * cue.zoom


def _abreast(cue: SetCue, spot: Spot, other: SetCue, its_spot: Spot, look: Look) -> bool:
    width, its_width = width_of(cue, look), width_of(other, look)
    return -width < spot.left(width) - its_spot.left(its_width) < its_width


def readable(cues: Iterable[Cue]) -> list[Cue]:
    """The dialogue, and copies of the signs and songs that have words, for a format that shows
    only text. A sign that is drawn in layers, or frame by frame, comes once.
    """
    found: list[Cue] = []
    latest: dict[str, Cue] = {}
    for cue in cues:
        if cue.is_dialogue:
            found.append(cue)
        elif cue.lines and cue.kind in ("sign", "song"):
            if (same := latest.get(cue.text)) and same.start <= cue.start <= same.end + 0.05:
                same.end = max(same.end, cue.end)
            else:
                found.append(replace(cue, source=[{}]))
                latest[cue.text] = found[-1]
    return found


def together(cues: Sequence[Cue], places: Sequence[object]) -> Iterator[list[int]]:
    """The numbers of the cues that share their times and place, each group from the top down.

    Players put a later cue above an earlier one, so a group is written as one cue.
    """
    for _, run in groupby(range(len(cues)), key=lambda at: (cues[at].start, cues[at].end)):
        groups: dict[object, list[int]] = {}
        for at in run:
            groups.setdefault(places[at], []).append(at)
        for group in groups.values():
            yield sorted(group, key=lambda at: (cues[at].place or _LOWEST).y or 0)
