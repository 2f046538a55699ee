"""Find the entries that pass a query's filters, in the arrays that indexing/facets.py writes."""

import re
from collections.abc import Callable
from functools import cache, cached_property, lru_cache
from itertools import chain
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from fontsearch.errors import UsageError
from fontsearch.fontfiles.weights import hundreds, weighted_files
from fontsearch.indexing import index_format
from fontsearch.indexing.sourcefiles import BUNDLED, CATALOGUE, DOWNLOADS, MINE
from fontsearch.records import FontFile
from fontsearch.search.allowed import Allowed
from fontsearch.search.alphabets import alphabet, alphabets
from fontsearch.search.choices import STYLE_NAMES, plain, unknown, weight_of
from fontsearch.search.filters import COMMON_STYLES, FILTERS, NO_FILTERS, Filters
from fontsearch.search.hits import Hit
from fontsearch.search.indexfile import IndexFile
from fontsearch.search.queries import check_length
from fontsearch.search.specimens import TEXTS, is_beyond_latin, scripts_asked
from fontsearch.tags import family_key, slug, style_of

Mask = NDArray[np.bool_]
MOST_LANGUAGES = 120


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
        found = self._present(filters, rank)
        for hit in chain(*found) if filters.weight else ():
            _take_weight(hit, weight_of(filters.weight or ""), filters.on_disk)
        return found

    def count(self, filters: Filters) -> int:
        """How many families pass. It suits trying many texts with the same other filters."""
        mask = self._allowed(filters._replace(text=None)).mask & self.drawing(filters.text or "")
        return int(np.count_nonzero(np.diff(self._store.families[mask], prepend=-1)))

    def _present(
        self, filters: Filters, rank: Callable[[Allowed | None], list[list[Hit]]]
    ) -> list[list[Hit]]:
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
        if filters.weight and filters.on_disk:
            mask = self._passing(filters._replace(weight=None)).mask
            mask &= self.having("weights", f"{weight_of(filters.weight)} on disk")
        by_script = any(map(is_beyond_latin, scripts_asked(filters)))
        return Allowed(mask, mask.nonzero()[0], by_script, bool(filters.weight))

    def _every(self, passes: bool) -> Mask:
        return np.full(len(self._store.families), passes)

    def _path_of(self, entry: int) -> Path:
        file = self._store.file_of(self._store.font_of(entry), entry)
        return Path((file and file.path) or "")

    def names(self, facet: str) -> list[str]:
        """The `styles`, `scripts`, `designers`, `axes` or `weights` that some font has."""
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
        mask, names = self._every(True), self.names("styles")
        for style in filter(str.strip, styles):
            tag = style_of(style)
            key = family_key(tag)
            # "Old-style" and "oldstyle" are one, and so are "didone" and "didone serif".
            keys = key, *(key.removesuffix(end) for end in ("serif", "sans", "sansserif"))
            meant = [tag, *STYLE_NAMES.get(tag, ())]
            if tag not in names and len(meant) == 1:
                spelt = {family_key(name): name for name in [*STYLE_NAMES, *names]}
                tag = next((spelt[each] for each in keys if each in spelt), tag)
                meant = [tag, *STYLE_NAMES.get(tag, ())]
            if len(meant) == 1 and tag not in {*names, *COMMON_STYLES}:
                raise unknown("style", style, names, "`fontsearch tags` lists the tags")
            mask &= self.having("styles", *meant)
        return mask

    def in_script(self, script: str) -> Mask:
        names = self.names("scripts")
        if (name := slug(script)) not in {*names, *TEXTS}:
            raise unknown("script", script, names, "name one such as greek, or filter by language")
        return self.having("scripts", name)

    def writing(self, language: str) -> Mask:
        found = alphabet(language)
        return (
            self.drawing(found.letters) if found.letters else self.having("scripts", found.script)
        )

    def languages(self) -> list[str]:
        """The most used ones, for a menu."""
        return sorted({each.names[0] for each in alphabets()[:MOST_LANGUAGES]})

    def weighing(self, weight: str) -> Mask:
        return self.having("weights", str(weight_of(weight)))

    def variable(self) -> Mask:
        return self.having("axes", *self.names("axes"))

    def by(self, designer: str) -> Mask:
        """The fonts whose credit holds all these words, or them run together."""
        key, credits = plain(designer), self.names("designers")
        wanted = set(key.split())
        found = [
            credit
            for credit in credits
            for words in [set(plain(credit).split())]
            if wanted and (wanted <= words or key.replace(" ", "") in words)
        ]
        if not found:
            people = [part.strip() for each in credits for part in re.split("[,;&(]| and ", each)]
            short = [person for person in people if len(person) < 40]
            words = [word for person in short for word in person.split()]
            raise unknown("designer", designer, short + words, "`fontsearch show` names a font's")
        return self.having("designers", *found)

    def sources(self) -> list[str]:
        """What the source filter takes. An index of the user's own is all theirs."""
        if "sources.names" in self._store.pack:
            return list(dict.fromkeys([MINE, BUNDLED, *self.names("sources")]))
        return [MINE, BUNDLED]

    def from_sources(self, sources: list[str]) -> Mask:
        names = self.names("sources") if "sources.names" in self._store.pack else []
        mask = self._every(False)
        for source in filter(None, map(str.strip, sources)):
            name = source if source in names else slug(source)
            if name not in self.sources():
                raise unknown("source", source, self.sources())
            if not names:
                mask |= (name == BUNDLED) == (self._store.folder == CATALOGUE)
            elif name in names:
                mask |= self.having("sources", name)
            else:
                mask |= self.having("sources", *set(names) - {BUNDLED, DOWNLOADS})
        return mask

    def having(self, facet: str, *wanted: str) -> Mask:
        """The entries that have any of these."""
        mask, starts = self._every(False), self._array(f"{facet}.starts")
        places = {name: place for place, name in enumerate(self.names(facet))}
        for place in (places[name] for name in wanted if name in places):
            mask[self._array(f"{facet}.members")[starts[place] : starts[place + 1]]] = True
        return mask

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


def _take_weight(hit: Hit, weight: int, on_disk: bool) -> None:
    """Move a hit to the style of that weight, which its entry stood for."""
    ranked = hit.file or FontFile()
    file = min(
        (f for each, f in weighted_files(hit.font) if each == weight and (f.path or not on_disk)),
        key=lambda f: (f.italic != ranked.italic, abs(f.weight - weight), f is not ranked),
    )
    if hundreds(file.weight) != weight:
        from fontsearch.fontfiles.naming import style_name

        file.weight, file.axes = weight, file.axes | {"wght": weight}
        file.style = style_name(weight, file.italic)
    if ranked.look and not file.look:
        file.look = replace(ranked.look, estimated=True)
    hit.file = file
