"""Which entries pass a query's filters."""

from functools import cache, cached_property, lru_cache
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from fontsearch.errors import UsageError
from fontsearch.indexing import index_format
from fontsearch.packs import Pack
from fontsearch.search.queries import Filters, check_length
from fontsearch.search.ranking import Allowed
from fontsearch.tags import style_of

Mask = NDArray[np.bool_]


class Sieve:
    def __init__(self, pack: Pack) -> None:
        self._array = cache(pack.__getitem__)
        self._drawing = lru_cache(4096)(self._sets_drawing)
        self.allowed = lru_cache(32)(self._allowed)

    def names(self, facet: str) -> list[str]:
        """The `styles` or the `scripts` that some font has."""
        return msgspec.json.decode(self._array(f"{facet}.names").data, type=list[str])

    def _allowed(self, filters: Filters) -> Allowed:
        flags = (
            index_format.ON_DISK * filters.on_disk
            | index_format.COMMERCIAL * filters.commercial
            | index_format.NOT_FORBIDDEN * filters.not_forbidden
            | index_format.EMBEDDABLE * filters.embeddable
        )
        mask = self._array("flags") & flags == flags
        if filters.min_legibility > 0:
            mask &= self._array("legibility") >= np.float32(filters.min_legibility)
        for style in (filters.style or "").split(","):
            if style.strip():
                mask &= self._having("styles", style_of(style))
        if filters.script:
            mask &= self._having("scripts", filters.script.strip().lower())
        if filters.text:
            from fontsearch.fontfiles.coverage import needed

            check_length("text", filters.text)
            if points := needed(filters.text):
                sets = np.logical_and.reduce([self._drawing(point) for point in points])
                mask &= sets[self._array("character_set")]
        return Allowed(mask, mask.nonzero()[0])

    def _having(self, facet: str, name: str) -> Mask:
        mask = np.zeros(len(self._array("flags")), bool)
        names = self.names(facet)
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
        return np.arange(self._array("character_set").max() + 1) << index_format.CODE_POINT_BITS

    def _sets_drawing(self, point: int) -> Mask:
        """Every set has an even number of bounds, so a place after an odd one is inside a range."""
        places = self._array("character_bounds").searchsorted(self._set_bases | point, "right")
        inside: Mask = places % 2 == 1
        return inside
