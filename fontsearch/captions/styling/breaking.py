"""Break a text into lines, and the lines into cues of two at most."""

import math
from collections.abc import Callable, Iterable
from itertools import accumulate

from fontsearch.captions.cue import squeeze
from fontsearch.captions.look import Look
from fontsearch.captions.styling.sentences import ends_sentence
from fontsearch.languages import Language
from fontsearch.languages.units import joined
from fontsearch.linebreak.places import break_places

# Costs, where a break costs minus the log of its probability. A cue's end counts double.
_NEW_CUE, _SECOND_LINE, _LAST_RESORT = 3.0, 2.0, 30.0
_UNEVEN, _STRAY_WORDS, _IN_MID_CLAUSE = 8.0, 5.0, 3.0

TimeCost = Callable[[int, int], float]
"""What it costs to show the letters from one count to another as a cue."""


def line_width(look: Look, lang: Language) -> float:
    """The most characters in a new line: the usual number, or as many as fit the frame."""
    return max(2, min(look.width or lang.line_width, int(look.room / lang.group.advance)))


class Breaks:
    """The places where a text may break. It comes in pieces, each with the pause before it."""

    def __init__(self, pieces: Iterable[tuple[str, float]], lang: Language, width: float) -> None:
        self._units, chances = break_places(pieces, lang, width)
        self._width = width
        self._costs = [0.0, *(-math.log(chance) if chance else _LAST_RESORT for chance in chances)]
        self._gaps = [lang.width(unit.gap) for unit in self._units]
        self._ends = [0.0, *accumulate(lang.width(unit.gap + unit.text) for unit in self._units)]
        self._letters = [0, *accumulate(len(squeeze(unit.text)) for unit in self._units)]
        texts = [unit.text for unit in self._units]
        stops = map(ends_sentence, texts, [*texts[1:], ""])
        self._sentences = [0, *accumulate(stops)]

    def one_cue(self, fits: Callable[[str], bool] = bool) -> list[str] | None:
        """The text on one line or two that `fits` accepts, if it can be done."""
        count = len(self._units)
        options = sorted(self._layouts(0, count), key=lambda layout: (layout[1] < count, layout))
        found = (self._lines(0, middle, count) for cost, middle in options if cost < _LAST_RESORT)
        return next((lines for lines in found if all(map(fits, lines))), None)

    def cues(self, time_cost: TimeCost = lambda first, last: 0.0) -> list[list[str]]:
        """The lines of each cue, so that cues are few and end at the likeliest breaks."""
        # For the first n units: the least cost, and where its last cue and second line start.
        best = [(0.0, 0, 0)]
        for end in range(1, len(self._units) + 1):
            options = []
            for start in reversed(range(end)):
                if not (layouts := self._layouts(start, end)):
                    break
                cost, middle = min(layouts)
                cost += time_cost(self._letters[start], self._letters[end])
                cost += _STRAY_WORDS * self._strays(start, end)
                options.append((best[start][0] + cost, start, middle))
            cost, start, middle = min(options)
            cost += _IN_MID_CLAUSE * self._units[end - 1].text[-1].isalnum()
            best.append((cost + _NEW_CUE + 2 * self._costs[end], start, middle))
        cues, end = [], len(self._units)
        while end:
            _, start, middle = best[end]
            cues.append(self._lines(start, middle, end))
            end = start
        return cues[::-1]

    def shares(self, count: int) -> list[str]:
        """The text in `count` lines of about one length, or fewer if it has too few words."""
        total, cuts = self._ends[-1], [0]
        for number in range(1, count):

            def cost(at: int, aim: float = total * number / count) -> float:
                return self._costs[at] + 2 * _UNEVEN * abs(self._ends[at] - aim) / self._width

            cuts += sorted(range(cuts[-1] + 1, len(self._units)), key=cost)[:1]
        return [joined(self._units[a:b]) for a, b in zip(cuts, [*cuts[1:], None], strict=True)]

    def _strays(self, start: int, end: int) -> bool:
        """Whether the cue would hold the end of one sentence and only the start of the next."""
        return self._sentences[start] < self._sentences[end - 1] == self._sentences[end]

    def _layouts(self, start: int, end: int) -> list[tuple[float, int]]:
        """The cost of each way to set these units as a cue, and where its first line ends."""
        ends, gaps, width = self._ends, self._gaps, self._width
        left = ends[start] + gaps[start]
        # A word that is wider than the line has a line to itself.
        layouts = [(0.0, end)] if ends[end] - left <= width or end - start == 1 else []
        for middle in range(start + 1, end):
            upper, lower = ends[middle] - left, ends[end] - ends[middle] - gaps[middle]
            if upper > width and middle - start > 1:
                break
            if lower <= width or end - middle == 1:
                uneven = _UNEVEN * ((upper - lower) / width) ** 2
                layouts.append((_SECOND_LINE + self._costs[middle] + uneven, middle))
        return layouts

    def _lines(self, start: int, middle: int, end: int) -> list[str]:
        lines = joined(self._units[start:middle]), joined(self._units[middle:end])
        return list(filter(None, lines))
