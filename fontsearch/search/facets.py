"""Find the entries that pass a query's filters, in the arrays that indexing/facets.py writes."""

import unicodedata
from collections.abc import Callable
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from fontsearch.errors import UsageError
from fontsearch.indexing import index_format
from fontsearch.search.allowed import Allowed
from fontsearch.search.filters import FILTERS, NO_FILTERS, Filters
from fontsearch.search.hits import Hit
from fontsearch.search.indexfile import IndexFile
from fontsearch.search.queries import check_length
from fontsearch.tags import style_of

Mask = NDArray[np.bool_]


class Facets:
    def __init__(self, store: IndexFile) -> None:
        self._store = store
        self._array = cache(store.pack.__getitem__)
        self._drawing = lru_cache(4096)(self._sets_drawing)
        self._allowed = lru_cache(32)(self._passing)
        self._path = cache(self._path_of)

    def filtered(
        self, filters: Filters, rank: Callable[[Allowed | None], list[list[Hit]]]
    ) -> list[list[Hit]]:
        """What `rank` finds among the entries that pass."""
        if filters == NO_FILTERS:
            return rank(None)
        found = rank(allowed := self._allowed(filters))
        if not filters.on_disk or all(hit.path for hits in found for hit in hits):
            return found
        # Looking for every file is slow, so the index is believed until a result's file is gone.
        mask = allowed.mask.copy()
        mask[allowed.entries] = [self._path(entry).is_file() for entry in allowed.entries.tolist()]
        return rank(allowed._replace(mask=mask, entries=mask.nonzero()[0]))

    def _passing(self, filters: Filters) -> Allowed:
        mask = self._every(True)
        for (name, each), value in zip(FILTERS.items(), filters, strict=True):
            if isinstance(value, str):
                check_length(name, value, each.longest)
            if value:
                mask &= each.keep(self, value) if each.keep else self._flagged(name)
        by_script = not (filters.script or "latin").startswith("latin") or any(
            letter.isalpha() and "LATIN" not in unicodedata.name(letter, "")
            for letter in filters.text or ""
        )
        return Allowed(mask, mask.nonzero()[0], by_script)

    def _every(self, passes: bool) -> Mask:
        return np.full(len(self._store.families), passes)

    def _path_of(self, entry: int) -> Path:
        file = self._store.file_of(self._store.font_of(entry), entry)
        return Path((file and file.path) or "")

    def names(self, facet: str) -> list[str]:
        """The `styles` or the `scripts` that some font has."""
        return msgspec.json.decode(self._array(f"{facet}.names").data, type=list[str])

    def _flagged(self, name: str) -> Mask:
        return np.asarray(self._array("flags") & index_format.FLAGS[name], np.bool_)

    def legible(self, least: float) -> Mask:
        if not 0 <= least <= 1:
            raise UsageError(f"least legibility: is {least}; give a number from 0 to 1")
        return self._array("legibility") >= np.float32(least)

    def drawing(self, text: str) -> Mask:
        from fontsearch.fontfiles.coverage import needed

        sets = np.ones(len(self._set_bases), bool)
        for point in needed(text):
            sets &= self._drawing(point)
        return np.asarray(sets[self._array("character_set")])

    def styled(self, styles: list[str]) -> Mask:
        mask = self._every(True)
        for style in filter(str.strip, styles):
            mask &= self.having("styles", style_of(style))
        return mask

    def having(self, facet: str, name: str) -> Mask:
        mask, names = self._every(False), self.names(facet)
        if name in names:
            start, end = self._array(f"{facet}.starts")[names.index(name) :][:2]
            mask[self._array(f"{facet}.members")[start:end]] = True
            return mask
        from difflib import get_close_matches

        longer = [each for each in names if facet == "scripts" and each.startswith(name)]
        if not (near := longer[:3] or get_close_matches(name[:100], names, cutoff=0.8)):
            return mask
        raise UsageError(
            f"{facet[:-1]} {name!r}: no font has it; did you mean {' or '.join(near)}?"
        )

    @cached_property
    def _set_bases(self) -> NDArray[Any]:
        bits = index_format.CODE_POINT_BITS
        return np.arange((self._array("character_bounds")[-1] >> bits) + 1) << bits

    def _sets_drawing(self, point: int) -> Mask:
        """Every set has an even number of bounds, so a place after an odd one is inside a range."""
        places = self._array("character_bounds").searchsorted(self._set_bases | point, "right")
        inside: Mask = places % 2 == 1
        national = self._array("character_national")
        inside[: len(national)] |= inside[national]
        return inside
