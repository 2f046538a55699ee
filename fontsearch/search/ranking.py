"""The exact best entries by equation (4), without scoring them all.

Where tags are sparse, none whose best tag scores s can pass s * 11/6. So entries are reached
through their tags, best first, until the tags that remain are too weak to change the result.

Predicted tags are on nearly every font, and that rules too few out. There, Hölder's inequality
bounds every entry closely by the 8-norm of its tag scores, which is one matrix product.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fontsearch.search.tagtable import Numbers, Ranking, Scores, TagTable, spans

CEILING = 11 / 6
FIRST_PAIRS = 280
"""Roughly how many entries to reach through their tags in a first round."""
WIDENING = 4
FEW_ENTRIES = 150
COMMON_TAGS, SPARSE_TAGS_EACH, MOST_DENSE_ENTRIES = 160, 10, 250_000

_SLACK = 1e-6
_HOLDER = (1 + 2 ** (-8 / 7) + 3 ** (-8 / 7)) ** (7 / 8) * 1.0001
_FAINT = 0.25
"""Under this share of the best tag score, rare tags are bounded all together."""


class Allowed(NamedTuple):
    mask: NDArray[np.bool_]
    entries: Numbers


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
        few_each = factors is None or len(self._tags) < SPARSE_TAGS_EACH * self.size
        sparse = few_each and scores.shape[1] > 2 * COMMON_TAGS
        way = self._by_tags if sparse or self.size > MOST_DENSE_ENTRIES else self._by_norms
        return way(scores, factors, allowed, depth)

    @cached_property
    def _dense(self) -> tuple[Numbers, Numbers, Scores]:
        """The common tags, the rare ones, and the 8th powers of the common ones' weights."""
        uses = np.bincount(self._tags)
        by_use = np.argsort(-uses, kind="stable")[: np.count_nonzero(uses)]
        rows = np.full(len(uses), COMMON_TAGS)
        common = by_use[:COMMON_TAGS]
        rows[common] = np.arange(len(common))
        powers = np.zeros((COMMON_TAGS + 1, self.size), np.float32)
        holders = np.arange(self.size).repeat(self._counts)
        powers[rows[self._tags], holders] = 1 if self._weights is None else _eighth(self._weights)
        return common, by_use[COMMON_TAGS:], powers[: len(common)]

    def _norm_bounds(self, scores: Scores) -> Scores:
        common, rare, powers = self._dense
        peaks = np.maximum(scores.max(axis=1, keepdims=True), 1e-9)
        shares = scores / peaks
        sums = _eighth(shares.take(common, axis=1)).dot(powers)
        if len(rare):
            sums += 3 * _FAINT**8
            for row, place in zip(*(shares.take(rare, axis=1) > _FAINT).nonzero(), strict=True):
                sums[row, self.holders(rare[place])] += shares[row, rare[place]] ** 8
        for _ in range(3):
            np.sqrt(sums, out=sums)
        bounds: Scores = sums * (_HOLDER * peaks)
        return bounds

    def _by_norms(
        self, scores: Scores, factors: Scores | None, allowed: Allowed | None, depth: int
    ) -> list[Ranking]:
        bounds = self._norm_bounds(scores)
        if factors is not None:
            bounds *= factors
        bounds[
            :, self._counts == 0 if allowed is None else ~allowed.mask | (self._counts == 0)
        ] = -1

        def best(which: Numbers | slice, cuts: Scores) -> list[Ranking]:
            passing = bounds[which] >= np.maximum(cuts, 0)[:, None]
            rows, entries = np.divmod(passing.ravel().nonzero()[0], self.size)
            own = None if factors is None else factors[which]
            return self._best(scores[which], own, rows, entries, depth)

        first = max(self.size - 5 * depth // 2, 0)
        cuts = np.partition(bounds, first, axis=1)[:, first]
        rankings = best(slice(None), cuts)
        least = (
            np.array([r.scores[-1] if len(r.scores) == depth else -1 for r in rankings]) - _SLACK
        )
        if len(unproven := (least < cuts).nonzero()[0]):
            _replace(rankings, unproven, best(unproven, least[unproven]))
        return rankings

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


def _eighth(values: Scores) -> Scores:
    """The floor keeps out negative and denormal numbers, and only loosens a bound."""
    return np.square(np.square(np.square(np.maximum(values, 0.02))))
