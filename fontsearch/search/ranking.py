"""The exact best entries by equation (4), in the manner of MaxScore (Turtle and Flood, 1995).

Entries are reached through their tags. Once some good ones are known, any tags whose best three
cannot make so high a sum may go unread, and the commonest are the first to be left out.
"""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from fontsearch.search.allowed import Allowed
from fontsearch.search.columns import Columns
from fontsearch.search.tagtable import Ranking, Scores, TagTable

FIRST_TAGS, FIRST_ENTRIES = 16, 500
"""How many of the best tags a first round chooses from, and how many entries it may reach."""
MORE_TAGS, MORE_ENTRIES = 2, 3
"""The factors by which each round widens."""
FEW_ENTRIES = 150
COLUMN_COST = 3000
"""The calls for one column of `Columns` take as long as this many tags do."""
SMALL, LARGE = 100_000, 1_500_000
"""In tags: scoring everything is the quicker way below the first, and if dense, the second."""
DENSE = 0.01
"""The share of all tags that an entry has, on average."""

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
        if factors is None and self._columns is not None:
            return [self._columns.best(row, allowed, depth) for row in scores]
        return self._by_tags(scores, factors, allowed, depth)

    @cached_property
    def _columns(self) -> Columns | None:
        if self.is_empty or self._weights is not None:
            return None
        is_dense = len(self._tags) > DENSE * self.size * len(self._tag_starts)
        cost = len(self._tags) + COLUMN_COST * self._counts.max()
        if cost > (LARGE if is_dense else SMALL) or self._counts[self._counts > 0].min() < 3:
            return None
        return Columns(self._starts, self._tags)

    def _by_tags(
        self, scores: Scores, factors: Scores | None, allowed: Allowed | None, depth: int
    ) -> list[Ranking]:
        # Negated, so that the best sort first. A tag that has been read is struck off.
        bounds = -scores[:, : len(self._tag_starts) - 1]
        if self._top_weights is not None:
            bounds = np.minimum(bounds, 0) * self._top_weights
        rankings = [Ranking([], [])] * len(scores)
        open_rows = list(range(len(scores)))
        tags, entries = FIRST_TAGS, max(FIRST_ENTRIES, 2 * depth)
        while open_rows:
            reached, unproven = {}, []
            for row in open_rows:
                known = rankings[row]
                needed = known.scores[-1] - _SLACK if len(known.scores) == depth else -np.inf
                lists, top, is_all = self._choose(bounds[row], needed, tags, entries)
                new = np.concatenate([self._postings[:0], *lists])
                if allowed is not None:
                    new = new[allowed.mask.take(new)]
                if len(new) > FEW_ENTRIES and needed > top > 0:
                    # No unseen entry has a tag above `top`, so its second must make up the rest.
                    new = self._holding_two(scores[row] >= (needed - top) * 6 / 5, new)
                if len(new):
                    reached[row] = _distinct(
                        np.concatenate([new, np.array(known.entries, np.int32)])
                    )
                if not is_all:
                    unproven.append(row)
            if reached:
                rows = np.array([*reached]).repeat([len(each) for each in reached.values()])
                chosen = np.concatenate([*reached.values()], dtype=np.int64)
                found = self._best(scores, factors, rows, chosen, depth)
                for row in reached:
                    rankings[row] = found[row]
            open_rows, tags, entries = unproven, tags * MORE_TAGS, entries * MORE_ENTRIES
        return rankings

    def _holding_two(
        self, tags: NDArray[np.bool_], entries: NDArray[np.int32]
    ) -> NDArray[np.int32]:
        """Those that hold two of the tags, some repeated. It is quicker than scoring them."""
        places, _, ends = self._places(entries)
        held = tags.take(self._tags.take(places, mode="clip"), mode="clip").nonzero()[0]
        owners = ends.searchsorted(held, "right")
        holding: NDArray[np.int32] = entries.take(owners[1:][owners[1:] == owners[:-1]])
        return holding

    def _choose(
        self, bounds: Scores, needed: float, most_tags: int, room: int
    ) -> tuple[list[NDArray[np.int32]], float, bool]:
        """The holders to read next, the best unread tag's bound, and whether these are the last."""
        last = min(most_tags, len(bounds) - 1)
        tags = bounds.argpartition(last)[: last + 1]
        starts = self._tag_starts
        best = sorted(zip(bounds.take(tags).tolist(), tags.tolist(), strict=True))
        rest = -best.pop()[0] if len(best) < len(bounds) else -np.inf
        unread = [(starts[t + 1] - starts[t], -b, t) for b, t in best if b < np.inf]
        first = second = third = rest
        is_all = rest == -np.inf or rest * 11 / 6 < needed
        if is_all and needed > -np.inf:
            essential = []
            for each in sorted(unread, reverse=True):
                if each[1] > third:
                    _, c, b, a = sorted([first, second, third, each[1]])
                    if a + b / 2 + c / 3 < needed:
                        first, second, third = a, b, c
                    else:
                        essential.append(each)
            unread = sorted(essential, key=lambda each: -each[1])
        lists = []
        for size, _, tag in unread:
            if size > room:
                is_all = False
            else:
                room -= size
                bounds[tag] = np.inf
                lists.append(self.holders(tag))
        return lists, -best[0][0], is_all


def _distinct(entries: NDArray[np.int32]) -> NDArray[np.int32]:
    """In order. np.unique takes several times as long."""
    entries.sort()
    return np.concatenate([entries[:1], entries[1:][entries[1:] != entries[:-1]]])
