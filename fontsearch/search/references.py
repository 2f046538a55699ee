"""The typefaces that a brief can name: the index's own, the classics and the catalogue's."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from fontsearch.briefs.mentions import Match, NameTable
from fontsearch.briefs.network import bundled_network
from fontsearch.glyphs import VECTOR_SIZE
from fontsearch.indexing.sourcefiles import CATALOGUE, CLASSICS
from fontsearch.indexing.weights import fitted
from fontsearch.records import Font
from fontsearch.search.indexfile import IndexFile
from fontsearch.search.tagtable import Scores
from fontsearch.storage import home
from fontsearch.tags import weights_of


@dataclass(frozen=True, eq=False)
class Reference:
    """A typeface to start from. `profile` and `tags` have a number for each predicted word."""

    font: Font
    names: list[str]
    families: list[int]
    """Its own places in the index that is searched."""
    profile: Scores
    tags: Scores
    """Only the words that it clearly has."""
    vector: Scores


class References:
    def __init__(self, store: IndexFile) -> None:
        stores = [store, IndexFile.of_folder(CLASSICS)]
        # The library's index holds the catalogue already.
        if store.folder not in (CATALOGUE, home()):
            stores.append(IndexFile.of_folder(CATALOGUE))
        self._stores = {NameTable(each.pack.__getitem__): each for each in stores}
        self.tables = list(self._stores)
        self._of = lru_cache(256)(self._resolve)

    def own(self, matches: Sequence[Match]) -> list[Match]:
        """Those that are fonts of the index."""
        return [match for match in matches if match.table is self.tables[0]]

    def of(self, matches: Sequence[Match]) -> Reference:
        """The first match, and its namesakes: an installed Helvetica is also the classic."""
        return self._of((matches[0], *(match for match in matches[1:] if match.whole)))

    def _resolve(self, matches: tuple[Match, ...]) -> Reference:
        places = [(self._stores[match.table], match.target) for match in matches]
        fonts = [store.font(family) for store, family in places]
        profile, vector = np.array(fitted().typical, np.float32), np.zeros(VECTOR_SIZE, np.float32)
        words, font = bundled_network().about.tags, fonts[0]
        clear = font.tags or weights_of(font, font.files[0] if font.files else None)
        tags = np.array([clear.get(word, 0) for word in words], np.float32)
        profile += tags + 1e-6
        for store, family in reversed(places):
            if (row := store.look_row(store.first_entry(family))) is not None:
                profile = store.pack.unchecked("looks.weights")[:, row] * np.float32(1 / 255)
                vector = store.pack.unchecked("looks.vectors")[row].astype(np.float32)
        families = [match.target for match in self.own(matches)]
        return Reference(font, [each.name for each in fonts], families, profile, tags, vector)
