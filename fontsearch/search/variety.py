"""Keep the first ten results from being one design ten times."""

import numpy as np

from fontsearch.packs import Pack

VARIED_PLACES = 10
NEAR_COPY = 0.9
"""The cosine between glyph vectors from which two fonts are taken for one design."""
RELATIVE = 0.6
"""The same, for fonts whose names begin with the same word."""


class Designs:
    def __init__(self, pack: Pack, entries: int) -> None:
        seen = pack["looks.entries"]
        vectors = pack["looks.vectors"]
        # The last row stands for every font whose letters are unseen, and is like no other.
        self._vectors = np.vstack([vectors, np.zeros_like(vectors[:1])])
        self._stems = np.append(pack["looks.stems"], 0)
        self._rows = np.full(entries, len(seen))
        self._rows[seen] = np.arange(len(seen))

    def leading(self, entries: list[int]) -> list[int]:
        """The places, up to ten, that may stay at the top: no design gets more than two."""
        rows = self._rows.take(entries)
        vectors, stems = self._vectors.take(rows, axis=0), self._stems.take(rows)
        alike = vectors @ vectors.T >= np.where(stems == stems[:, None], RELATIVE, NEAR_COPY)
        chosen: list[int] = []
        paired: set[int] = set()
        for place, row in enumerate(alike.tolist()):
            copies = [other for other in chosen if row[other]]
            if len(copies) < 2 and paired.isdisjoint(copies):
                chosen.append(place)
                if copies:
                    paired.update([place, *copies])
                if len(chosen) == VARIED_PLACES:
                    break
        return chosen
