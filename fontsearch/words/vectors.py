"""Word vectors: the bundled Aff2vec-style table, or a user's own."""

from functools import cached_property, lru_cache
from os import PathLike
from pathlib import Path

from fontsearch.errors import UsageError
from fontsearch.packs import Arrays, Pack
from fontsearch.storage import bundled
from fontsearch.words.spelling import near_spellings
from fontsearch.words.terms import CACHED_WORDS, Analyser, Term, average
from fontsearch.words.wordtable import Vector, WordTable

KIND = "word table"
FORMAT = 1


class Vectors:
    """The vectors of words and phrases. Those it returns are float32, raw and read-only."""

    def __init__(self, table: WordTable) -> None:
        self._table = table
        self._analyser = Analyser(table)
        self._lookup = lru_cache(CACHED_WORDS)(self._one_term)

    @classmethod
    def open(cls, path: str | PathLike[str] | None = None) -> "Vectors":
        """The bundled table, or a word2vec, GloVe or fastText file, gzipped or not."""
        if path is None:
            pack = Pack(bundled("vectors.safetensors"), KIND, FORMAT, "install fontsearch again")
            return cls.from_pack(pack)
        from fontsearch.words.vectorfiles import read_vectors

        return cls(WordTable.build(*read_vectors(Path(path))))

    @classmethod
    def from_pack(cls, pack: Pack) -> "Vectors":
        """The table in a pack that was written with `arrays()` among its arrays."""
        return cls(WordTable.from_pack(pack))

    def arrays(self) -> Arrays:
        """The whole table, under names that start with `words.`."""
        return self._table.arrays()

    @property
    def dimensions(self) -> int:
        return self._table.dimensions

    def __len__(self) -> int:
        return self._table.size

    def __contains__(self, word: str) -> bool:
        return self.lookup(word) is not None

    def terms(self, text: str) -> list[Term]:
        """The terms of an English or Japanese phrase, in order."""
        return self._analyser.terms(text)

    def lookup(self, word: str) -> Vector | None:
        """The vector of one word or compound. None if it is unknown, or is several words."""
        term = self._lookup(word)
        return term.vector if term else None

    def rank(self, word: str) -> int | None:
        """The word's place in the table, where 0 is the most frequent."""
        term = self._lookup(word)
        return self._analyser.row(term.words[0]) if term and term.words else None

    def mean(self, text: str) -> Vector | None:
        """The paper's v(x): the plain mean of the raw vectors of the known words."""
        return average([term.vector for term in self.terms(text) if term.vector is not None])

    def similarity(self, a: str, b: str) -> float:
        """The cosine between two words or phrases, from -1 to 1."""
        first, second = self._known(a).astype(float), self._known(b).astype(float)
        lengths = float((first @ first) * (second @ second)) ** 0.5
        return max(-1.0, min(1.0, float(first @ second) / lengths)) if lengths else 0.0

    def suggest(self, word: str, count: int = 3) -> list[str]:
        """Known words that are spelt nearly as `word` is, best first."""
        return [spelling for _, spelling in near_spellings(word.lower(), self.spellings)[:count]]

    @cached_property
    def spellings(self) -> list[str]:
        """Most frequent first."""
        return self._table.spellings()

    def _one_term(self, word: str) -> Term | None:
        terms = self.terms(word)
        return terms[0] if len(terms) == 1 else None

    def _known(self, text: str) -> Vector:
        if (vector := self.mean(text)) is None:
            near = " or ".join(map(repr, self.suggest(text))) or "a more common word"
            raise UsageError(f"{text!r} has no word that the vectors know; try {near}")
        return vector
