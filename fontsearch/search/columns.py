"""Equation (4) for every entry of a small or dense table, where ruling entries out costs more."""

from itertools import accumulate, pairwise

import numpy as np
from numpy.typing import NDArray

from fontsearch.search.allowed import Allowed
from fontsearch.search.tagtable import UNIT, Numbers, Ranking, Scores

_ENTRY_BITS = 24


class Columns:
    """Every entry's n-th tag forms a column, which is merged into a running best three.

    An entry must have no tags or at least three.
    """

    def __init__(self, starts: Numbers, tags: NDArray[np.int32]) -> None:
        counts = np.diff(starts)
        # The entries with most tags lead, so that each column is as long as the last or shorter.
        self._entries = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
        starts, counts = starts[self._entries], counts[self._entries]
        places = [starts[counts > n] + n for n in range(counts.max())]
        self._tags = tags[np.concatenate(places)].astype(np.intp)
        self._spans = [slice(*span) for span in pairwise(accumulate(map(len, places), initial=0))]

    def best(self, scores: Scores, allowed: Allowed | None, depth: int) -> Ranking:
        """In the whole numbers of `TagTable`, so that both give the same scores and ties."""
        values = (scores * UNIT).astype(np.int32).take(self._tags, mode="clip")
        a, b, c, *others = (values[span] for span in self._spans)
        low, high = np.minimum(a, b), np.maximum(a, b)
        firsts, thirds = np.maximum(high, c), np.minimum(low, c)
        seconds = np.maximum(low, np.minimum(high, c, out=high), out=low)
        first, second, third, spare = firsts, seconds, thirds, high
        for column in others:
            if (n := len(column)) < len(first):
                first, second, third, spare = first[:n], second[:n], third[:n], spare[:n]
            np.maximum(third, np.minimum(second, column, out=spare), out=third)
            np.maximum(second, np.minimum(first, column, out=spare), out=second)
            np.maximum(first, column, out=first)
        keys = firsts * np.int64(-6 << _ENTRY_BITS)
        keys -= seconds * np.int64(3 << _ENTRY_BITS)
        keys -= thirds * np.int64(2 << _ENTRY_BITS)
        keys += self._entries
        if allowed is not None:
            keys = keys[allowed.mask.take(self._entries)]
        if depth < len(keys):
            keys.partition(depth)
            keys = keys[:depth]
        keys.sort()
        entries, sixfold = keys & (1 << _ENTRY_BITS) - 1, -(keys >> _ENTRY_BITS)
        return Ranking(entries.tolist(), (sixfold / (6 * UNIT)).tolist())
