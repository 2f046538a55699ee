"""Cosines between query words and the tags of an index."""

from collections.abc import Sequence

import numpy as np

from fontsearch.errors import UsageError
from fontsearch.products import product
from fontsearch.search.indexfile import IndexFile
from fontsearch.search.tagtable import Scores
from fontsearch.words import Term, Vectors
from fontsearch.words.wordtable import Vector

ABBREVIATIONS = {
    "ang": "angry", "hap": "happy", "neu": "neutral", "exc": "excited", "fru": "frustrated",
    "fea": "fearful", "sur": "surprised", "dis": "disgusted",
}  # fmt: skip
"""As speech-emotion classifiers print them."""


class Meanings:
    def __init__(self, store: IndexFile) -> None:
        pack, self.has_own_vectors = store.pack, store.about.own_vectors
        self.vectors = Vectors.from_pack(pack) if self.has_own_vectors else Vectors.open()
        self._tags = store.about.tags
        self._tag_vectors = pack["tag_vectors"]
        self._rows = pack["tag_rows"]
        self.size = len(self._rows)

    def cosines(self, vectors: Sequence[Vector | None]) -> Scores:
        """A row for each vector and a column for each tag. No vector gives zeros."""
        unit = np.zeros((len(vectors), len(self._tag_vectors)), np.float32)
        for row, vector in enumerate(vectors):
            if vector is not None and (squared := float(vector.dot(vector))):
                np.multiply(vector, squared**-0.5, unit[row])
        cosines: Scores = product(unit, self._tag_vectors).take(self._rows, axis=1)
        return cosines

    def weights(self, tags: dict[str, float]) -> Scores:
        """A font's tags as a number for each tag of the index."""
        return np.array([tags.get(tag, 0) for tag in self._tags], np.float32)

    def emotion_terms(self, word: str) -> list[Term]:
        """Unlike a phrase, an emotion must be understood in full."""
        spelt_out = ABBREVIATIONS.get(word.strip().lower())
        terms = self.vectors.terms(spelt_out if spelt_out and spelt_out in self.vectors else word)
        unknown = [term.text for term in terms if term.unknown]
        if unknown or all(term.vector is None for term in terms):
            near = " or ".join(self.vectors.suggest(unknown[0] if unknown else word))
            remedy = f"did you mean {near}?" if near else "try a more common word"
            raise UsageError(f"emotion {word!r}: is not a known word; {remedy}")
        return terms


def nothing_known(phrase: str | None) -> UsageError:
    if phrase is None or not phrase.strip():
        return UsageError("nothing to search for; give an emotion, a phrase or a filter")
    return UsageError(f"phrase {phrase!r}: has no known word to search by; try other words")
