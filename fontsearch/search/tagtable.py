"""Which entry holds which tag, and equation (4) for chosen entries: S = s1 + s2/2 + s3/3."""

from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fontsearch.packs import Pack
from fontsearch.search.hits import TagScore

Scores = NDArray[np.float32]
Numbers = NDArray[np.int64]

# Tag scores lie in a range under 2.9 wide. As integers they sort together with their entry.
UNIT = 2.0**29
_LAST_THREE = np.array([[1], [2], [3]])
HARMONIC = np.array([1, 1 / 2, 1 / 3])
NAME_SCORE = 2.0
"""The least that a font's name scores as a tag. Three ordinary tags cannot pass 11/6."""
_SIXFOLD = np.array([6, 3, 2])
# A row, a score and a place share 63 bits.
_PLACE_BITS = 23
MOST_ROWS, MOST_PAIRS = 64, 1 << _PLACE_BITS
"""What can be ranked at once: queries, and queries times entries."""


class Ranking(NamedTuple):
    entries: list[int]
    scores: list[float]


class TagTable:
    """`indexing.postings` lays it out: by entry, and by tag in blocks of falling weight."""

    def __init__(self, pack: Pack, name: str) -> None:
        self._starts = pack[f"{name}.starts"]
        self._counts = np.diff(self._starts)
        self._tags = pack[f"{name}.tags"]
        self._postings = pack[f"{name}.postings"]
        self.size, self.is_empty = len(self._counts), not len(self._tags)
        block_tags = pack[f"{name}.block_tags"]
        first_blocks = block_tags.searchsorted(np.arange(block_tags.max(initial=0) + 2))
        self._tag_starts: list[int] = pack[f"{name}.block_starts"][first_blocks].tolist()
        self._weights = self._top_weights = None
        if f"{name}.weights" in pack:
            self._weights = pack[f"{name}.weights"]
            self._top_weights = pack[f"{name}.block_weights"][first_blocks[:-1]]

    def holders(self, tag: int) -> NDArray[np.int32]:
        if tag + 1 >= len(self._tag_starts):
            return self._postings[:0]
        return self._postings[self._tag_starts[tag] : self._tag_starts[tag + 1]]

    def explain(self, scores: Scores, entry: int, names: list[str]) -> list[TagScore]:
        """The entry's best three tags."""
        span = slice(self._starts[entry], self._starts[entry + 1])
        tags, products = self._tags[span], self._products(scores, span)
        best = np.lexsort((tags, -products))[:3].tolist()
        return [TagScore(names[tags[place]], products.item(place)) for place in best]

    def best_scores(self, scores: Scores) -> Scores:
        """Every entry's best tag score, or 0."""
        best, tagged = np.zeros(self.size, np.float32), self._counts > 0
        best[tagged] = np.maximum.reduceat(
            self._products(scores, slice(None)), self._starts[:-1][tagged]
        )
        return best

    def three_scores(self, scores: Scores, entries: Numbers) -> Scores:
        """A column for each entry, of its best three tag scores, filled up with zeros."""
        places, counts, ends = self._places(entries)
        products = self._products(scores, places)
        ordered = np.append(products[np.lexsort((products, ends.repeat(counts)))], np.float32(0))
        return ordered[np.where(counts >= _LAST_THREE, ends - _LAST_THREE, -1)]

    def _places(self, entries: NDArray[Any]) -> tuple[Numbers, Numbers, Numbers]:
        """Where these entries' tags are, end to end; how many each has; and where each ends."""
        # The next start shares a cache line with this one, which `_counts` would not.
        stops = self._starts[1:].take(entries)
        counts = stops - self._starts.take(entries)
        ends = counts.cumsum()
        places = (stops - ends).repeat(counts)
        places += np.arange(len(places))
        return places, counts, ends

    def _products(self, scores: Scores, places: Numbers | slice) -> Scores:
        products: Scores = scores.take(self._tags[places])
        return products if self._weights is None else products * self._weights[places]

    def _best(
        self, scores: Scores, factors: Scores | None, rows: Numbers, entries: Numbers, depth: int
    ) -> list[Ranking]:
        """For each row of tag scores, the best `depth` of its entries. Pairs come in order."""
        places, counts, ends = self._places(entries)
        tags: NDArray[Any] = self._tags.take(places)
        if len(scores) > 1:
            tags = tags + (rows * scores.shape[1]).repeat(counts)
        products = scores.take(tags)
        if self._weights is not None:
            products *= self._weights.take(places)
        products *= UNIT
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
        best, totals = entries.take(order).tolist(), (sixfold.take(order) / (6 * UNIT)).tolist()
        return [Ranking(best[a:b], totals[a:b]) for a, b in pairwise([0, *ends_of_rows])]
