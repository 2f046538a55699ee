"""Equation (4), S = s1 + s2/2 + s3/3, and the exact best entries by it without scoring them all.

No entry whose best tag scores s can pass s * 11/6. So entries are reached through their tags,
best tags first, until the tags that remain are too weak to change the result.
"""

from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fontsearch.packs import Pack

Scores = NDArray[np.float32]
Numbers = NDArray[np.int64]

CEILING = 11 / 6
FIRST_PAIRS = 250
"""Roughly how many entries to reach in a first round."""
WIDENING = 6
FEW_ENTRIES = 150

# Tag scores lie within -2 and 2. As integers they sort together with the entry that holds them.
_UNIT = 2.0**29
_SLACK = 1e-6
# A row, a score and a place share 63 bits.
_PLACE_BITS = 23
MOST_ROWS, MOST_PAIRS = 64, 1 << _PLACE_BITS
"""What one call of `rank` can take: queries, and queries times entries."""


class Ranking(NamedTuple):
    entries: list[int]
    scores: list[float]


class Allowed(NamedTuple):
    mask: NDArray[np.bool_]
    entries: Numbers


class TagTable:
    """Which entry holds which tag, and how strongly. `indexing.postings` lays it out."""

    def __init__(self, pack: Pack, name: str) -> None:
        self._starts = pack[f"{name}.starts"]
        self._counts = np.diff(self._starts)
        self._tags = pack[f"{name}.tags"]
        self._postings = pack[f"{name}.postings"]
        self._block_starts = pack[f"{name}.block_starts"]
        self._block_sizes = np.diff(self._block_starts)
        self._block_tags = pack[f"{name}.block_tags"]
        weighted = f"{name}.weights" in pack
        self._weights = pack[f"{name}.weights"] if weighted else None
        self._block_weights = pack[f"{name}.block_weights"] if weighted else None
        self._block_size = len(self._tags) / max(len(self._block_tags), 1)
        self.size = len(self._counts)

    def holders(self, tag: int) -> NDArray[np.int32]:
        first, last = self._block_tags.searchsorted([tag, tag + 1])
        return self._postings[self._block_starts[first] : self._block_starts[last]]

    def best_three(self, scores: Scores, entry: int) -> list[tuple[int, float]]:
        span = slice(self._starts[entry], self._starts[entry + 1])
        tags = self._tags[span]
        products = scores[tags] if self._weights is None else scores[tags] * self._weights[span]
        best = np.lexsort((tags, -products))[:3]
        return list(zip(tags[best].tolist(), products[best].tolist(), strict=True))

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
        bounds = scores.take(self._block_tags, axis=1, mode="wrap")
        if self._block_weights is not None:
            bounds *= self._block_weights
        # A round costs a lone query some sixty calls into NumPy, but a batch shares that cost.
        pairs = FIRST_PAIRS if len(scores) == 1 else FIRST_PAIRS // 2
        blocks = int(max(pairs, 2 * depth) / self._block_size) + 1
        return self._widen(scores, factors, allowed, depth, bounds, blocks, None)

    def _widen(
        self,
        scores: Scores,
        factors: Scores | None,
        allowed: Allowed | None,
        depth: int,
        bounds: Scores,
        blocks: int,
        needed: Scores | None,
    ) -> list[Ranking]:
        """Search the best `blocks` blocks, and none whose bound is under `needed`."""
        width = bounds.shape[1]
        if blocks < width:
            cuts = np.partition(bounds, width - blocks, axis=1)[:, width - blocks]
        else:
            cuts = np.full(len(scores), -np.inf, np.float32)
        if needed is not None:
            cuts = np.maximum(cuts, needed)
        rows, entries = self._reach(bounds, cuts, factors, needed)
        if allowed is not None:
            passing = allowed.mask.take(entries)
            rows, entries = rows[passing], entries[passing]
        rankings = self._best(scores, factors, rows, entries, depth)
        if blocks >= width:
            return rankings
        least = [
            ranking.scores[-1] / CEILING - _SLACK if len(ranking.scores) == depth else -np.inf
            for ranking in rankings
        ]
        unproven = [row for row, cut in enumerate(cuts.tolist()) if cut > least[row] + _SLACK / 2]
        if unproven:
            deeper = self._widen(
                scores[unproven],
                None if factors is None else factors[unproven],
                allowed,
                depth,
                bounds[unproven],
                blocks * WIDENING,
                np.array([least[row] for row in unproven], np.float32),
            )
            for row, ranking in zip(unproven, deeper, strict=True):
                rankings[row] = ranking
        return rankings

    def _reach(
        self, bounds: Scores, cuts: Scores, factors: Scores | None, needed: Scores | None
    ) -> tuple[Numbers, Numbers]:
        """The distinct (row, entry) pairs in the blocks that pass their row's cut, in order."""
        passing = (bounds >= cuts[:, None]).ravel().nonzero()[0]
        rows, blocks = np.divmod(passing, bounds.shape[1])
        sizes = self._block_sizes.take(blocks)
        places, _ = _spans(self._block_starts.take(blocks), sizes)
        pairs = (rows * self.size).repeat(sizes) + self._postings.take(places)
        if factors is not None and needed is not None:
            best_case = bounds.take(passing).repeat(sizes) * factors.take(pairs)
            pairs = pairs[best_case >= needed.take(rows).repeat(sizes)]
        pairs.sort()
        first = np.ones(len(pairs), bool)
        np.not_equal(pairs[1:], pairs[:-1], first[1:])
        return np.divmod(pairs[first], self.size)

    def _best(
        self, scores: Scores, factors: Scores | None, rows: Numbers, entries: Numbers, depth: int
    ) -> list[Ranking]:
        counts = self._counts.take(entries)
        places, ends = _spans(self._starts.take(entries), counts)
        tags: NDArray[Any] = self._tags.take(places)
        if len(scores) > 1:
            tags = tags + (rows * scores.shape[1]).repeat(counts)
        products = scores.take(tags)
        if self._weights is not None:
            products *= self._weights.take(places)
        products *= _UNIT
        bases = ends << 32
        keys = bases.repeat(counts)
        keys += products.astype(np.int64)
        keys.sort()
        # Six times equation (4), in whole numbers, so that equal tags give equal scores.
        sixfold = _SIXFOLD.dot(keys.take(ends - _LAST_THREE) - bases)
        if factors is not None:
            sixfold = (sixfold * factors[rows, entries]).astype(np.int64)
        # Sorting whole numbers is several times faster than finding the order that sorts them.
        order = ((rows << 34) - sixfold << _PLACE_BITS) + np.arange(len(rows))
        order.sort()
        order &= (1 << _PLACE_BITS) - 1
        if len(scores) == 1:
            order, ends_of_rows = order[:depth], [depth]
        else:
            order = order[
                np.arange(len(rows)) - rows.searchsorted(np.arange(len(scores)))[rows] < depth
            ]
            ends_of_rows = np.bincount(rows[order], minlength=len(scores)).cumsum().tolist()
        best, totals = entries.take(order).tolist(), (sixfold.take(order) / (6 * _UNIT)).tolist()
        return [Ranking(best[a:b], totals[a:b]) for a, b in pairwise([0, *ends_of_rows])]


_LAST_THREE = np.array([[1], [2], [3]])
_SIXFOLD = np.array([6, 3, 2])


def _spans(starts: Numbers, sizes: Numbers) -> tuple[Numbers, Numbers]:
    """Every position of every span, end to end, and where each span ends among them."""
    ends = sizes.cumsum()
    positions = (starts - ends + sizes).repeat(sizes)
    positions += np.arange(len(positions))
    return positions, ends
