"""Keep the first ten results from being one family, or one design, ten times."""

import numpy as np
from numpy.typing import NDArray

from fontsearch.packs import Pack
from fontsearch.products import product
from fontsearch.search.tagtable import Ranking

VARIED_PLACES = 10
DEEPEST = 500
"""How far down to look for other designs."""


class Designs:
    def __init__(self, pack: Pack, entries: int, near_copy: float) -> None:
        self._near_copy = near_copy
        seen = pack["looks.entries"]
        vectors = pack["looks.vectors"].astype(np.float32)
        # The last row stands for every font whose letters are unseen, and is like no other.
        self._vectors = np.vstack([vectors, np.zeros_like(vectors[:1])])
        self._rows = np.full(entries, len(seen))
        self._rows[seen] = np.arange(len(seen))

    def leading(self, entries: list[int]) -> list[int]:
        """The places, up to ten, that may stay at the top: no design gets more than two."""
        vectors = self._vectors.take(self._rows.take(entries), axis=0)
        alike = product(vectors, vectors.T.copy()) >= self._near_copy
        chosen: list[int] = []
        paired: set[int] = set()
        flags, width = alike.tobytes(), len(entries)
        for place in range(width):
            row = flags[place * width : (place + 1) * width]
            copies = [other for other in chosen if row[other]] if 1 in row[:place] else []
            if len(copies) < 2 and paired.isdisjoint(copies):
                chosen.append(place)
                if copies:
                    paired.update([place, *copies])
                if len(chosen) == VARIED_PLACES:
                    break
        return chosen


def arrange(
    ranking: Ranking, top: int, families: NDArray[np.int32], designs: Designs | None, complete: bool
) -> Ranking | None:
    """Each family's best style, with near-copies moved down.

    None if that needs more entries, unless the ranking is `complete`.
    """
    entries, scores = ranking
    firsts: dict[int, int] = {}
    for place, family in enumerate(families.take(entries).tolist()):
        firsts.setdefault(family, place)
    places = list(firsts.values())
    if designs and places:
        leading = [places[n] for n in designs.leading([entries[p] for p in places[:DEEPEST]])]
        if len(leading) < min(top, VARIED_PLACES) and not complete and len(places) < DEEPEST:
            return None
        if len(leading) < top:
            leading += [place for place in places if place not in leading]
        places = leading
    if len(places) < top and not complete:
        return None
    return Ranking([entries[p] for p in places[:top]], [scores[p] for p in places[:top]])
