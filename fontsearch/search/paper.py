"""The tag scores of Nakamura et al., to the letter."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from fontsearch.search.allowed import Allowed
from fontsearch.search.hits import TagScore
from fontsearch.search.meanings import Meanings, nothing_known
from fontsearch.search.ranking import Ranker
from fontsearch.search.tagtable import Ranking, Scores
from fontsearch.words.terms import average

Asked = tuple[dict[str, float], str | None]
"""Normalised emotions, and the phrase."""


class PaperMethod:
    def __init__(self, meanings: Meanings, table: Ranker, tags: list[str]) -> None:
        self._meanings, self._table, self._tags = meanings, table, tags
        self._emotion = lru_cache(128)(self._emotion_cosines)

    def score(self, queries: Sequence[Asked], allowed: Allowed | None) -> Scores:
        mean = self._meanings.vectors.mean
        phrases = [mean(phrase) if phrase else None for _, phrase in queries]
        if any(vector is not None for vector in phrases):
            scores = self._meanings.cosines(phrases)
        else:
            scores = np.empty((len(queries), self._meanings.size), np.float32)
        for row, (emotion, phrase), vector in zip(scores, queries, phrases, strict=True):
            if emotion:
                first, *others = (share * self._emotion(word) for word, share in emotion.items())
                feeling = sum(others, first)
                if vector is None:
                    row[:] = feeling  # Equation (3).
                else:
                    row *= feeling  # Equation (1).
            elif vector is None:
                raise nothing_known(phrase)
        return scores

    def rank(self, batch: Sequence[Scores], allowed: Allowed | None, depth: int) -> list[Ranking]:
        return self._table.rank(np.asarray(batch), None, allowed, depth)

    def explain(self, scores: Scores, entry: int) -> list[TagScore]:
        return self._table.explain(scores, entry, self._tags)

    def _emotion_cosines(self, word: str) -> Scores:
        terms = self._meanings.emotion_terms(word)
        mean = average([term.vector for term in terms if term.vector is not None])
        row: Scores = self._meanings.cosines([mean])[0]
        return row
