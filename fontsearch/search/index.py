"""The index: open it once, then search it from any number of threads."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property, partial
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from fontsearch.errors import UsageError
from fontsearch.indexing.index_format import export_record
from fontsearch.indexing.weights import Weights, fitted
from fontsearch.records import Font
from fontsearch.search.allowed import Allowed
from fontsearch.search.browsing import browse
from fontsearch.search.default import DefaultMethod
from fontsearch.search.facets import Facets
from fontsearch.search.filters import NO_FILTERS, Filters
from fontsearch.search.hits import Hit, Reading, TagUse
from fontsearch.search.indexfile import IndexFile
from fontsearch.search.meanings import Meanings, nothing_known
from fontsearch.search.names import Names
from fontsearch.search.narrowing import Narrowing, narrowing
from fontsearch.search.paper import Asked, PaperMethod
from fontsearch.search.queries import Query, check_length, normalised
from fontsearch.search.ranking import Ranker
from fontsearch.search.similar import file_reference, named_reference
from fontsearch.search.tagtable import MOST_PAIRS, MOST_ROWS
from fontsearch.search.variety import VARIED_PLACES, Designs, arrange

if TYPE_CHECKING:
    from pandas import DataFrame

    from fontsearch.search.neighbours import Neighbours

METHODS = ("default", "paper")


class Index:
    def __init__(self, store: IndexFile, weights: Weights | None = None) -> None:
        self._store, self._weights = store, weights or fitted()
        self._meanings = Meanings(store)
        self.vectors = self._meanings.vectors
        self.facets = Facets(store)
        self._one_style_each = len(store.families) == len(store)
        self._table = cache(partial(Ranker, store.pack))

    @classmethod
    def open(cls, path: str | PathLike[str] | None = None) -> "Index":
        """The index in a folder, or else the bundled catalogue with the user's library."""
        return cls(IndexFile.of_library() if path is None else IndexFile.of_folder(Path(path)))

    def __len__(self) -> int:
        return len(self._store)

    def __iter__(self) -> Iterator[Font]:
        """Every font, in order of id."""
        return map(self._store.font, range(len(self)))

    @property
    def form_tags(self) -> list[str]:
        """The tags that filter but do not score."""
        return self._store.about.form

    def find(self, name: str, to_download: bool = False) -> Font:
        """The font with this name or id: of namesakes, the one on disk or the one to download."""
        return self._store.font(self._names.find(name, to_download))

    def describe(self, name: str) -> dict[str, Any]:
        """The font as an export gives it: with its tags split by use, and each tag's origin."""
        return export_record(self.find(name), self.form_tags)

    def read(self, phrase: str, method: str = "default", with_emotion: bool = False) -> Reading:
        """How `phrase` is understood. The paper's method only knows a word or does not."""
        check_length("phrase", phrase)
        if method == "paper":
            return Reading(unknown=[*{t.text: 0 for t in self.vectors.terms(phrase) if t.unknown}])
        return self._default.requests.describe(phrase, with_emotion)

    def unknown_words(self, phrase: str) -> list[str]:
        """The words that a search for `phrase` has to ignore."""
        return self.read(phrase).unknown

    def to_frame(self) -> "DataFrame":
        """A row for each font and tag, with the tag's weight and origin."""
        from fontsearch.search.frame import to_frame

        return to_frame(self)

    def search(
        self,
        emotion: Mapping[str, float] | str | None = None,
        phrase: str | None = None,
        top: int = 10,
        method: str = "default",
        filters: Filters = NO_FILTERS,
    ) -> list[Hit]:
        """The best fonts, best first, with ties by id. With filters alone, as `browse`."""
        return self._search([_checked(emotion, phrase)], top, method, filters)[0]

    def browse(self, top: int = 10, filters: Filters = NO_FILTERS) -> list[Hit]:
        """The fonts that pass, best known first. Scores are their popularity, from 0 to 1."""
        _check_top(top)
        return self.facets.filtered(filters, lambda allowed: [browse(self._store, allowed, top)])[0]

    def narrowing(self, filters: Filters) -> Narrowing | None:
        """The characters of `filters.text` that shut most fonts out, if a few do."""
        check_length("text", filters.text or "")
        return narrowing(filters, self.facets.count)

    def search_many(
        self,
        queries: Iterable[Query | Mapping[str, Any] | str],
        top: int = 10,
        method: str = "default",
        filters: Filters = NO_FILTERS,
    ) -> list[list[Hit]]:
        """What `search` gives for each query: a Query, or a dictionary of `search`'s arguments."""
        groups: dict[tuple[int, str, Filters], dict[int, Asked]] = {}
        for number, query in enumerate(queries):
            options = top, method, filters
            if isinstance(query, Mapping):
                query, options = _unpack(options, **query)
            elif isinstance(query, str):
                query = Query(query)
            groups.setdefault(options, {})[number] = _checked(*query)
        step = max(1, min(MOST_ROWS, MOST_PAIRS // len(self._store.families)))
        results: dict[int, list[Hit]] = {}
        for options, group in groups.items():
            numbers = list(group)
            for start in range(0, len(numbers), step):
                batch = numbers[start : start + step]
                found = self._search([group[number] for number in batch], *options)
                results.update(zip(batch, found, strict=True))
        return [results[number] for number in range(len(results))]

    def reference(self, font: str | Path) -> Hit:
        """What `similar` starts from: a font file, or a font by name and perhaps style.

        A name that this index lacks may be one of the library's, or a well-known face.
        """
        if isinstance(font, Path):
            return file_reference(font, self._store)
        return named_reference(font, self._store, self._names)

    def similar(
        self, name: str | Path | Hit, top: int = 10, filters: Filters = NO_FILTERS
    ) -> list[Hit]:
        """The fonts most like this one. Scores are cosines, and tags are those they share."""
        _check_top(top)
        reference = name if isinstance(name, Hit) else self.reference(name)
        nearest = partial(self._neighbours.fonts, reference, top)
        return self.facets.filtered(filters, lambda allowed: [nearest(allowed, self._designs)])[0]

    def tags(self, word: str | None = None, top: int | None = None) -> list[TagUse]:
        """The ten tags nearest to `word`; with no word, every tag, most used first."""
        _check_top(1 if top is None else top)
        counts = dict(
            zip(self._store.about.tags, self._store.pack["tag_counts"].tolist(), strict=True)
        )
        if word is None:
            return sorted(map(TagUse, counts, counts.values()), key=lambda use: -use.fonts)[:top]
        check_length("word", word)
        if (vector := self.vectors.mean(word)) is None:
            raise nothing_known(word)
        nearest = self._neighbours.tags(vector, top or 10)
        return [TagUse(tag, counts[tag], score) for tag, score in nearest]

    @cached_property
    def _names(self) -> Names:
        return Names(self._store)

    @cached_property
    def _designs(self) -> Designs | None:
        return Designs(self._store, self._weights.near_copy) if self._store.about.words else None

    @cached_property
    def _neighbours(self) -> "Neighbours":
        from fontsearch.search.neighbours import Neighbours

        return Neighbours(self._store, self.vectors)

    @cached_property
    def _default(self) -> DefaultMethod:
        table = self._table("default" if "default.tags" in self._store.pack else "paper")
        return DefaultMethod(self._store, self._meanings, self.facets, table, self._weights)

    @cached_property
    def _paper(self) -> PaperMethod:
        return PaperMethod(self._meanings, self._table("paper"), self._store.about.tags)

    def _search(
        self, queries: Sequence[Asked], top: int, method: str, filters: Filters
    ) -> list[list[Hit]]:
        blank = [not (emotion or (phrase or "").strip()) for emotion, phrase in queries]
        if filters == NO_FILTERS or method not in METHODS or not any(blank):
            return self.facets.filtered(filters, partial(self._rank, queries, top, method))
        return [
            self.browse(top, filters)
            if is_blank
            else self._search([query], top, method, filters)[0]
            for query, is_blank in zip(queries, blank, strict=True)
        ]

    def _rank(
        self, queries: Sequence[Asked], top: int, method: str, allowed: Allowed | None
    ) -> list[list[Hit]]:
        _check_top(top)
        if method not in METHODS:
            raise UsageError(f"method {method!r}: is not known; choose {' or '.join(METHODS)}")
        chosen: Any = self._paper if method == "paper" else self._default
        store, designs = self._store, None if method == "paper" else self._designs
        plain = self._one_style_each and not designs
        depth = top if plain else max(top, VARIED_PLACES) * 4
        batch, results = chosen.score(queries, allowed), []
        for scored, found in zip(batch, chosen.rank(batch, allowed, depth), strict=True):
            tried = depth
            while not plain:
                complete = len(found.entries) < tried
                if arranged := arrange(found, top, store.families, designs, complete):
                    found = arranged
                    break
                tried *= 3
                [found] = chosen.rank([scored], allowed, tried)
            explain = partial(chosen.explain, scored)
            results.append([Hit(store, e, s, explain) for e, s in zip(*found, strict=True)])
        return results


def _checked(emotion: Mapping[str, float] | str | None = None, phrase: str | None = None) -> Asked:
    if phrase:
        check_length("phrase", phrase)
    return normalised(emotion), phrase


def _unpack(
    defaults: tuple[int, str, Filters],
    emotion: Mapping[str, float] | str | None = None,
    phrase: str | None = None,
    top: int | None = None,
    method: str | None = None,
    filters: Filters | None = None,
    **unknown: object,
) -> tuple[Query, tuple[int, str, Filters]]:
    if unknown:
        raise UsageError(f"query: has the key {min(unknown)!r}; use emotion, phrase, top or method")
    options = defaults[0] if top is None else top, method or defaults[1], filters or defaults[2]
    return Query(emotion, phrase), options


def _check_top(top: int) -> None:
    if top < 1:
        raise UsageError(f"top: is {top}; ask for at least 1")
