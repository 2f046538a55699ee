"""Keep the first ten results from being one family, or one design, ten times."""

from collections import Counter

import numpy as np
from numpy.typing import NDArray

from fontsearch.products import product
from fontsearch.search.indexfile import IndexFile
from fontsearch.search.tagtable import NAME_SCORE, Ranking

VARIED_PLACES = 10
DEEPEST = 500
"""How far down to look for other designs."""


class Designs:
    def __init__(self, store: IndexFile, near_copy: float) -> None:
        self._store, self._near_copy, self._names = store, near_copy, set(store.names)
        seen = store.pack["looks.entries"]
        vectors = store.pack["looks.vectors"].astype(np.float32)
        # The last row stands for every font whose letters are unseen, and is like no other.
        self._vectors = np.vstack([vectors, np.zeros_like(vectors[:1])])
        self._rows = np.full(len(store.families), len(seen))
        self._rows[seen] = np.arange(len(seen))

    def _superfamily(self, entry: int) -> str:
        """Cormorant for Cormorant Infant, since that is a family too; else the first two words."""
        words = self._store.names[self._store.families.item(entry)].split(" ")
        return words[0] if words[0] in self._names else " ".join(words[:2])

    def leading(self, entries: list[int], named: int) -> list[int]:
        """The places, up to ten, that may stay at the top: two at most of a design or superfamily.

        The first `named` were asked for by name, and all stay.
        """
        vectors = self._vectors.take(self._rows.take(entries), axis=0)
        alike = product(vectors, vectors.T.copy()) >= self._near_copy
        chosen = list(range(min(named, VARIED_PLACES - 1)))
        paired: set[int] = set()
        kin = Counter(map(self._superfamily, entries[: len(chosen)]))
        flags, width = alike.tobytes(), len(entries)
        for place in range(len(chosen), width):
            row = flags[place * width : (place + 1) * width]
            copies = [other for other in chosen if row[other]] if 1 in row[:place] else []
            superfamily = self._superfamily(entries[place])
            if len(copies) < 2 and paired.isdisjoint(copies) and kin[superfamily] < 2:
                kin[superfamily] += 1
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
        named = sum(scores[place] >= NAME_SCORE for place in places[:VARIED_PLACES])
        chosen = designs.leading([entries[place] for place in places[:DEEPEST]], named)
        leading = [places[n] for n in chosen]
        if len(leading) < min(top, VARIED_PLACES) and not complete and len(places) < DEEPEST:
            return None
        if len(leading) < top:
            leading += [place for place in places if place not in leading]
        places = leading
    if len(places) < top and not complete:
        return None
    return Ranking([entries[p] for p in places[:top]], [scores[p] for p in places[:top]])
