"""The baseline for search: every font scored in vectorised NumPy, in the two fastest ways found.

It shares the index's tag scores, records and final arrangement, so only the ranking differs.
"""

from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from fontsearch.indexing import index_format
from fontsearch.packs import Pack
from fontsearch.products import product
from fontsearch.search import Index
from fontsearch.search.allowed import Allowed
from fontsearch.search.default import Scored
from fontsearch.search.tagtable import Ranking, Scores, TagTable

Totals = Callable[[Scores], Scores]


class Exhaustive(TagTable):
    def __init__(self, pack: Pack, name: str, by_columns: bool) -> None:
        super().__init__(pack, name)
        self._order = np.argsort(-self._counts, kind="stable")[: np.count_nonzero(self._counts)]
        if not self.is_empty:
            self._totals = self._by_columns() if by_columns else self._by_buckets()

    def _gather(self, places: NDArray[np.int64]) -> Callable[[Scores], Scores]:
        tags = self._tags[places].astype(np.intp)
        if self._weights is None:
            return lambda scores: scores.take(tags, mode="clip")
        weights = self._weights[places]
        return lambda scores: scores.take(tags, mode="clip") * weights

    def _by_buckets(self) -> Totals:
        """Fonts with equally many tags form a matrix, whose rows are sorted."""
        counts, starts = self._counts[self._order], self._starts[self._order]
        buckets = [
            self._gather(starts[counts == count, None] + np.arange(count))
            for count in np.unique(counts)[::-1]
        ]
        harmonic = np.array([1 / 3, 1 / 2, 1], np.float32)
        # OpenBLAS's threads would spin on after a plain product, in the next rival's time.
        return lambda s: product(
            harmonic, np.concatenate([np.sort(each(s))[:, -3:] for each in buckets]).T
        )

    def _by_columns(self) -> Totals:
        """Every font's n-th tag forms a column, which is merged into a running best three."""
        counts, starts = self._counts[self._order], self._starts[self._order]
        columns = [starts[counts > n] + n for n in range(counts.max())]
        gather = self._gather(np.concatenate(columns))
        ends = np.cumsum([len(column) for column in columns]).tolist()

        def totals(scores: Scores) -> Scores:
            values = gather(scores)
            best = np.full((3, ends[0]), -np.inf, np.float32)
            for start, end in zip([0, *ends], ends, strict=False):
                column = values[start:end]
                first, second, third = best[:, : end - start]
                np.maximum(third, np.minimum(second, column), out=third)
                np.maximum(second, np.minimum(first, column), out=second)
                np.maximum(first, column, out=first)
            summed: Scores = best[0] + best[1] / 2 + best[2] / 3
            return summed

        return totals

    def rank(
        self, scores: Scores, factors: Scores | None, allowed: Allowed | None, depth: int
    ) -> list[Ranking]:
        totals = self._totals(scores[0])
        if factors is not None:
            totals *= factors[0].take(self._order)
        cut = len(totals) - min(depth, len(totals))
        leaders = (totals >= np.partition(totals, cut)[cut]).nonzero()[0]
        best = leaders[np.lexsort((self._order[leaders], -totals[leaders]))[:depth]]
        return [Ranking(self._order[best].tolist(), totals[best].tolist())]


def exhaustive_index(folder: Path, by_columns: bool) -> Index:
    index, pack = Index.open(folder), index_format.open_pack(folder)
    index._table = lambda name: Exhaustive(pack, name, by_columns)  # type: ignore[assignment]
    method = index._default

    def every_look(scored: Scored, allowed: Allowed | None, depth: int) -> Ranking:
        assert method.looks and scored.looks
        totals = method.sums(scored, np.arange(len(method.looks.entries))) * scored.looks.harmony
        best = np.argsort(-totals, kind="stable")[:depth]
        return Ranking(method.looks.entries[best].tolist(), totals[best].tolist())

    method._best_looks = every_look  # type: ignore[method-assign]
    return index
