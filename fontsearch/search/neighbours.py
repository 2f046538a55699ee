"""Nearest tags and nearest fonts, from the index's FAISS indexes."""

from functools import cache
from typing import Any

import faiss
import numpy as np

from fontsearch.search.hits import Hit, TagScore
from fontsearch.search.indexfile import IndexFile
from fontsearch.search.ranking import Allowed
from fontsearch.search.tagtable import Ranking
from fontsearch.search.variety import Designs, arrange
from fontsearch.tags import weights_of
from fontsearch.words.wordtable import Vector


class Neighbours:
    def __init__(self, store: IndexFile) -> None:
        self._store = store
        self._load = cache(self._read)

    def _read(self, name: str) -> Any:
        return faiss.deserialize_index(self._store.pack[f"{name}.faiss"])

    def _nearest(self, name: str, vector: Vector, count: int) -> list[tuple[int, float]]:
        index = self._load(name)
        if not index.ntotal:
            return []
        cosines, rows = index.search(vector[None], min(count, index.ntotal))
        found = zip(rows[0].tolist(), np.minimum(cosines[0], 1).tolist(), strict=True)
        return sorted((pair for pair in found if pair[0] >= 0), key=lambda p: (-p[1], p[0]))

    def tags(self, vector: Vector, top: int) -> list[TagScore]:
        names = self._store.about.tags
        unit = vector / max(float(np.linalg.norm(vector)), 1e-12)
        return [TagScore(names[row], cosine) for row, cosine in self._nearest("tags", unit, top)]

    def fonts(
        self, family: int, top: int, allowed: Allowed | None, designs: Designs | None
    ) -> list[Hit]:
        """By the look of the letters where they were seen, and otherwise by the tags' meaning."""
        store = self._store
        entry = store.first_entry(family)
        font = store.font(family)
        seen = any(file.look for file in font.files) and "looks.entries" in store.pack
        name = "looks" if seen and entry in store.pack["looks.entries"] else "meanings"
        entries = store.pack[f"{name}.entries"]
        vector = self._load(name).reconstruct(int(entries.searchsorted(entry)))
        own = weights_of(font, store.file_of(font, entry))

        def shared(other: int) -> list[TagScore]:
            theirs = store.font_of(other)
            weights = weights_of(theirs, store.file_of(theirs, other))
            common = [TagScore(t, min(w, own[t])) for t, w in weights.items() if t in own]
            impressions = [each for each in common if each.tag not in store.about.form]
            return sorted(impressions, key=lambda each: (-each.score, each.tag))[:3]

        depth = 4 * top + 40
        while True:
            found = [
                (other, cosine)
                for row, cosine in self._nearest(name, vector, depth)
                if store.families[other := entries.item(row)] != family
                and (allowed is None or allowed.mask[other])
            ]
            ranking = Ranking([other for other, _ in found], [cosine for _, cosine in found])
            if best := arrange(ranking, top, store.families, designs, depth >= len(entries)):
                return [Hit(store, *pair, shared) for pair in zip(*best, strict=True)]
            depth *= 8
