"""From the model's scores to breaks, live or a sentence at a time.

The model scores whole lines, so it can weigh every place where a subtitler's current line might
have begun. One early mistake then does not spoil the breaks that follow it.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from fontsearch.languages import text_width
from fontsearch.languages.units import Unit
from fontsearch.linebreak.lines import FirstFit, bound
from fontsearch.linebreak.tokens import break_model

SPAN = 16
"""The most units in a line that the model scores."""
LINE, BREAK, GO_ON = range(3)
"""A line's three scores: as a finished line, and for ending or going on given the text so far."""
NEVER = -1e4

Floats = NDArray[np.float32]
Reader = Callable[[list[Unit]], tuple[Floats, Floats]]
"""Reads on through a paragraph. For the boundary before each unit, it gives the scores of the
lines of 1 to SPAN units that end there, and the chance that no unit remains in the sentence."""

_LONGEST_SENTENCE = 200
_LINE_WEIGHT = 0.1  # Two likely breaks may still enclose an unlikely line, such as a lone "that".
_total = np.logaddexp.reduce


@dataclass(frozen=True)
class Policy:
    """How odds become breaks. Each model's is tuned on talks that it did not learn from."""

    own_weight: float = 0.15
    """How far the line as printed counts, against all the lines a subtitler might be on."""
    live_threshold: float = -0.5
    """The log odds above which a line breaks."""
    whole_threshold: float = 0.4
    """The probability above which a break is worth having, given the whole sentence."""


class Starts:
    """Where the current line may have begun: log weights for 1 to SPAN units back."""

    def __init__(self) -> None:
        self.weights = np.full(SPAN, NEVER)
        self.weights[0] = 0

    def step(self, scores: Floats, bonus: float) -> float:
        """Pass a boundary, and return the log odds of a break there."""
        line, ends, goes_on = _total(self.weights[:, None] + scores, axis=0).tolist()
        # Weights are kept relative to the newest start, so they never drift.
        self.weights[1:] = self.weights[:-1] - (line + bonus)
        return float(ends - goes_on + bonus)


class Live(FirstFit):
    """Decides each boundary as soon as the unit after it arrives."""

    def __init__(self, lang: str, width: float, read: Reader, policy: Policy) -> None:
        super().__init__(lang, width)
        self._read, self._policy, self._starts = read, policy, Starts()
        self._begun = False

    def add(self, units: list[Unit]) -> list[str]:
        if not units:
            return []
        lines = []
        for unit, scores in zip(units, self._read(units)[0], strict=True):
            breaks = self._begun and self._breaks(scores, unit.delivery.pause_odds)
            lines += self.place(unit, breaks)
            self._begun = True
        return lines

    def _breaks(self, scores: Floats, bonus: float) -> bool:
        odds = self._starts.step(scores, bonus)
        own = scores[min(len(self.line), SPAN) - 1].tolist()
        odds += self._policy.own_weight * (own[BREAK] - own[GO_ON] + bonus - odds)
        return bool(odds > self._policy.live_threshold)


class Whole(FirstFit):
    """Chooses all the breaks of a sentence together (Murata et al. 2009).

    A paragraph that fits on one line stays on one, and never reaches the model.
    """

    def __init__(self, lang: str, width: float, read: Reader, policy: Policy) -> None:
        super().__init__(lang, width)
        self._read, self._policy, self._starts = read, policy, Starts()
        self._unread: list[Unit] = []
        self._room = width
        self._sentence: list[Unit] = []
        self._line_scores: list[Floats] = []

    def add(self, units: list[Unit]) -> list[str]:
        self._unread += units
        self._room -= sum(text_width(unit.gap + unit.text, self.lang) for unit in units)
        # A paragraph's opening waits, so that a short text costs one call of the model.
        if self._room >= 0 or not units or (not self._sentence and len(self._unread) < 2 * SPAN):
            return []
        return self._advance()

    def finish(self) -> list[str]:
        if self._room >= 0:
            return super().add(self._unread) + super().finish()
        self._unread.append(break_model(self.lang).next_sentence)
        lines = self._advance()
        return lines + self._set(self._sentence[:-1], self._line_scores)

    def _advance(self) -> list[str]:
        units, self._unread, lines = self._unread, [], []
        for unit, scores, ends in zip(units, *self._read(units), strict=True):
            if self._sentence:
                bonus = unit.delivery.pause_odds
                odds = self._starts.step(scores, bonus)
                self._line_scores.append(scores[:, LINE] + bonus)
                excess = len(self._sentence) - _LONGEST_SENTENCE
                ended = odds > 1 and ends > 0.5 and not bound(self._sentence[-1], unit)
                if ended or (excess > 0 and odds > 0) or excess > 2 * SPAN:
                    lines += self._set(self._sentence, self._line_scores)
                    self._sentence, self._line_scores, self._starts = [], [], Starts()
            self._sentence.append(unit)
        return lines

    def _set(self, units: list[Unit], line_scores: list[Floats]) -> list[str]:
        """The lines that fit and hold the likeliest breaks."""
        if not units:
            return []
        gains = (_break_chances(line_scores) - self._policy.whole_threshold).tolist()
        for at in range(len(units) - 1):
            gains[at] += NEVER * bound(units[at], units[at + 1])
        best: list[tuple[float, int]] = [(0, 0)]
        sizes = [[text_width(text, self.lang) for text in (unit.gap, unit.text)] for unit in units]
        for end, gain in enumerate(gains):
            choices: list[tuple[float, int]] = []
            used = 0.0
            merits = (_LINE_WEIGHT * line_scores[end]).tolist()
            for start, merit in zip(range(end, -1, -1), merits, strict=False):
                used += sizes[start][1]
                if choices and used > self.width:
                    break
                choices.append((best[start][0] + merit + gain, start))
                used += sizes[start][0]
            best.append(max(choices))
        starts = [len(units)]
        while starts[-1]:
            starts.append(best[starts[-1]][1])
        lines = [line for at, unit in enumerate(units) for line in self.place(unit, at in starts)]
        return lines + super().finish()


def chances_after(units: list[Unit], read: Reader) -> list[float]:
    """The probability of a break after each unit but the last, which opens another sentence."""
    scores = read(units)[0][1:, :, LINE]
    pauses = np.array([[unit.delivery.pause_odds] for unit in units[1:]], np.float32)
    return list(_break_chances(list(scores + pauses)).tolist())


def _break_chances(line_scores: list[Floats]) -> NDArray[np.float64]:
    """The probability of a break after each unit, summed over every way to break the sentence."""
    count = len(line_scores)
    before, after = np.full((2, count + SPAN), -np.inf)
    before[SPAN - 1] = after[-1] = 0
    for end, scores in enumerate(line_scores):
        before[end + SPAN] = _total(before[end : end + SPAN] + scores[::-1])
    for end in reversed(range(count)):
        starts = after[end : end + SPAN]
        np.logaddexp(starts, after[end + SPAN] + line_scores[end][::-1], out=starts)
    return np.asarray(np.exp(before[SPAN:] + after[SPAN:] - before[-1]))
