"""The exact best entries by equation (4), without scoring them all.

No entry whose best tag scores s can pass s * 11/6. So entries are reached
through their tags, best first, until the tags that remain are too weak to change the result.
"""

import numpy as np

from fontsearch.search.allowed import Allowed
from fontsearch.search.tagtable import Numbers, Ranking, Scores, TagTable, spans

CEILING = 11 / 6
FIRST_PAIRS = 280
"""Roughly how many entries to reach through their tags in a first round."""
WIDENING = 4
FEW_ENTRIES = 150

_SLACK = 1e-6


class Ranker(TagTable):
    def rank(
        self, scores: Scores, factors: Scores | None, allowed: Allowed | None, depth: int
    ) -> list[Ranking]:
        """The best `depth` entries for each row of tag scores, with ties in entry order.

        `factors`, from 0 to 1, multiply each entry's tag scores, a row for each query.
        """
        if allowed is not None and len(allowed.entries) <= FEW_ENTRIES:
            few = allowed.entries[self._counts[allowed.entries] > 0]
            rows = np.arange(len(scores)).repeat(len(few))
            return self._best(scores, factors, rows, np.tile(few, len(scores)), depth)
        return self._by_tags(scores, factors, allowed, depth)

    def _by_tags(
        self, scores: Scores, factors: Scores | None, allowed: Allowed | None, depth: int
    ) -> list[Ranking]:
        bounds = scores.take(self._block_tags, axis=1, mode="wrap")
        if self._block_weights is not None:
            bounds *= self._block_weights
        # A round costs a lone query some sixty calls into NumPy, but a batch shares that cost.
        first = FIRST_PAIRS if len(scores) == 1 else FIRST_PAIRS // 2
        blocks = int(max(first, 2 * depth) * len(self._block_tags) / max(len(self._tags), 1)) + 1
        rankings: list[Ranking] = []
        open_rows, needed, leaders = list(range(len(scores))), None, None
        while True:
            last = max(bounds.shape[1] - blocks, 0)
            cuts = np.partition(bounds, last, axis=1)[:, last]
            if needed is not None:
                cuts = np.maximum(cuts, needed)
            pairs = self._reach(bounds, cuts, factors, needed)
            if allowed is not None:
                pairs = pairs[allowed.mask.take(pairs % self.size)]
            if leaders is not None:
                pairs = np.concatenate([pairs, leaders])
            found = self._best(scores, factors, *np.divmod(_distinct(pairs), self.size), depth)
            rankings = rankings or found
            _replace(rankings, open_rows, found)
            least = [r.scores[-1] / CEILING - _SLACK if len(r[0]) == depth else -9 for r in found]
            unproven = [n for n, cut in enumerate(cuts.tolist()) if cut > least[n] + _SLACK / 2]
            if not unproven or not last:
                return rankings
            # Go on with these rows' best entries so far, and the blocks not yet seen.
            open_rows = [open_rows[n] for n in unproven]
            scores, bounds = scores[unproven], bounds[unproven]
            factors = None if factors is None else factors[unproven]
            needed = np.array([least[n] for n in unproven], np.float32)
            best = [row * self.size + e for row, n in enumerate(unproven) for e in found[n].entries]
            leaders, blocks = np.array(best, np.int64), blocks * WIDENING

    def _reach(
        self, bounds: Scores, cuts: Scores, factors: Scores | None, needed: Scores | None
    ) -> Numbers:
        """Row * size + entry, for the blocks that pass their row's cut. Those are struck off."""
        passing = (bounds >= cuts[:, None]).ravel().nonzero()[0]
        rows, blocks = np.divmod(passing, bounds.shape[1])
        sizes = self._block_sizes.take(blocks)
        places, _ = spans(self._block_starts.take(blocks), sizes)
        pairs: Numbers = (rows * self.size).repeat(sizes) + self._postings.take(places)
        if factors is not None and needed is not None:
            best_case = bounds.take(passing).repeat(sizes) * factors.take(pairs)
            pairs = pairs[best_case >= needed.take(rows).repeat(sizes)]
        bounds.put(passing, -np.inf)
        return pairs


def _distinct(numbers: Numbers) -> Numbers:
    """In order. np.unique takes several times as long."""
    numbers.sort()
    return np.concatenate([numbers[:1], numbers[1:][numbers[1:] != numbers[:-1]]])


def _replace(rankings: list[Ranking], rows: Numbers | list[int], better: list[Ranking]) -> None:
    for row, ranking in zip(rows, better, strict=True):
        rankings[row] = ranking
