from itertools import pairwise, product

import numpy as np
import pytest

from fontsearch.linebreak.decisions import BREAK, GO_ON, LINE, SPAN, Starts, _break_chances

COUNT = 6
SCORES = np.random.default_rng(0).normal(size=(COUNT, SPAN, 3)).astype(np.float32)


def layouts(count):
    """Every way to break `count` units: where lines end, and the weight of its finished lines."""
    for inner in product([False, True], repeat=count - 1):
        ends = [position + 1 for position, broken in enumerate(inner) if broken]
        lines = [SCORES[end - 1, end - start - 1, LINE] for start, end in pairwise([0, *ends])]
        yield ends, sum(lines), SCORES[count - 1, count - 1 - max(ends, default=0)]


def test_live_odds_sum_over_every_earlier_layout():
    starts = Starts()
    for count in range(1, COUNT + 1):
        weights = sum(np.exp(past + last) for _, past, last in layouts(count))
        expected = np.log(weights[BREAK] / weights[GO_ON])
        assert starts.step(SCORES[count - 1], 0) == pytest.approx(expected, abs=1e-4)


def test_whole_sentence_chances_sum_over_every_layout():
    totals = np.zeros(COUNT)
    for ends, past, last in layouts(COUNT):
        totals[[end - 1 for end in [*ends, COUNT]]] += np.exp(past + last[LINE])
    assert _break_chances(list(SCORES[..., LINE])) == pytest.approx(totals / totals[-1], abs=1e-4)
