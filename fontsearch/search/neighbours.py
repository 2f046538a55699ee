"""The tags nearest to a word, and the fonts most like a font."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from fontsearch.errors import UsageError
from fontsearch.indexing.upgrading import comparable_vector
from fontsearch.search.allowed import Allowed
from fontsearch.search.hits import Hit, TagScore
from fontsearch.search.indexfile import IndexFile
from fontsearch.search.tagtable import Ranking
from fontsearch.search.variety import Designs, arrange
from fontsearch.tags import MEASURED, origin_of, weights_of
from fontsearch.words import Vectors
from fontsearch.words.wordtable import Vector

Nearest = Callable[[int], Ranking]


class Neighbours:
    def __init__(self, store: IndexFile, vectors: Vectors) -> None:
        self._store, self._vectors = store, vectors
        self._load = cache(self._read)

    def _read(self, name: str) -> Any:
        import faiss

        return faiss.deserialize_index(self._store.pack[f"{name}.faiss"])

    def _nearest(self, name: str, vector: Vector, count: int) -> list[tuple[int, float]]:
        index = self._load(name)
        if not index.ntotal:
            return []
        unit = vector / max(float(np.linalg.norm(vector)), 1e-12)
        cosines, rows = index.search(unit[None], min(count, index.ntotal))
        found = zip(rows[0].tolist(), np.minimum(cosines[0], 1).tolist(), strict=True)
        return sorted((pair for pair in found if pair[0] >= 0), key=lambda p: (-p[1], p[0]))

    def tags(self, vector: Vector, top: int) -> list[TagScore]:
        names = self._store.about.tags
        return [TagScore(names[row], cosine) for row, cosine in self._nearest("tags", vector, top)]

    def fonts(
        self, reference: Hit, top: int, allowed: Allowed | None, designs: Designs | None
    ) -> list[Hit]:
        """By the look of the letters where they were seen, and otherwise by the tags' meaning."""
        store, font, file = self._store, reference.font, reference.file
        own = weights_of(font, file)

        def shared(other: int) -> list[TagScore]:
            theirs = store.font_of(other)
            weights = weights_of(theirs, store.file_of(theirs, other))
            common = [TagScore(t, min(w, own[t])) for t, w in weights.items() if t in own]
            impressions = [
                each
                for each in common
                if each.tag not in store.about.form and origin_of(font, each.tag, file) != MEASURED
            ]
            return sorted(impressions, key=lambda each: (-each.score, each.tag))[:3]

        if file and file.look and store.about.words:
            nearest = self._by_letters(comparable_vector(file.look), allowed)
        elif "meanings.entries" in store.pack and not font.unseen:
            nearest = self._by_meaning(list(own))
        else:
            raise UsageError(
                f"{font.name}: its letters have not been seen; download it, or index its file"
            )
        depth = 4 * top + 40
        while True:
            found = nearest(depth)
            kept = [
                (other, cosine)
                for other, cosine in zip(*found, strict=True)
                if store.names[store.families[other]] != font.name
                and (allowed is None or allowed.mask[other])
            ]
            ranking = Ranking([other for other, _ in kept], [cosine for _, cosine in kept])
            if best := arrange(ranking, top, store.families, designs, len(found.entries) < depth):
                return [Hit(store, *pair, shared) for pair in zip(*best, strict=True)]
            depth *= 8

    def _by_letters(self, vector: Vector, allowed: Allowed | None) -> Nearest:
        pack = self._store.pack
        entries, vectors = pack["looks.entries"], pack["looks.vectors"].astype(np.float32)
        cosines = vectors.dot(vector).clip(-1, 1)
        rows = np.argsort(-cosines, kind="stable")
        rows = rows[(vectors.any(1) & ~self._store.repeats_latin(allowed))[rows]]
        return lambda depth: Ranking(entries[rows[:depth]].tolist(), cosines[rows[:depth]].tolist())

    def _by_meaning(self, tags: list[str]) -> Nearest:
        means = (self._vectors.mean(tag) for tag in tags if tag not in self._store.about.form)
        known = [mean / np.linalg.norm(mean) for mean in means if mean is not None and mean.any()]
        vector = sum(known, np.zeros(self._vectors.dimensions, np.float32))
        entries = self._store.pack["meanings.entries"]

        def nearest(depth: int) -> Ranking:
            found = self._nearest("meanings", vector, depth)
            return Ranking([entries.item(row) for row, _ in found], [cosine for _, cosine in found])

        return nearest
