"""How relevant a site's or a table's tags are to a request, by the meaning of their words."""

from functools import cache, lru_cache

import numpy as np

from fontsearch.briefs.reader import Brief
from fontsearch.indexing.weights import Weights
from fontsearch.search.meanings import Meanings
from fontsearch.search.requests import Request, Requests
from fontsearch.search.tagtable import Scores, TagTable
from fontsearch.words.terms import average

MOST_WORDS = 6


class SiteTags:
    def __init__(self, meanings: Meanings, requests: Requests, weights: Weights) -> None:
        self._meanings, self._requests, self._weights = meanings, requests, weights
        self._near_word = cache(lambda word: self._near(requests.words[word]))
        self._emotion = lru_cache(128)(lambda word: self._asked(word, requests.emotion(word)))

    def relevance(self, request: Request) -> Scores:
        """From 0 to 1."""
        relevance = np.zeros(self._meanings.size, np.float32)
        for word, share in request.emotions.items():
            relevance += np.float32(share) * self._emotion(word)
        if request.brief:
            phrase = self._asked(request.phrase, request.brief)
            for reference in request.like:
                np.maximum(phrase, self._near_words(reference.tags), out=phrase)
                np.maximum(phrase, self._meanings.weights(reference.font.tags), out=phrase)
            phrase *= request.say * self._weights.phrase_share if request.emotions else 1
            np.maximum(relevance, phrase, out=relevance)
        return relevance

    def penalties(self, request: Request, table: TagTable) -> Scores | None:
        """A factor for each entry, if the phrase refuses any of the tags."""
        if not (request.brief and any(term.negated for term in request.brief.terms)):
            return None
        factors = np.ones(table.size, np.float32)
        for term in request.brief.terms:
            if term.negated:
                losses = self._weights.site_refusal * self._near(" ".join(term.words))
                for tag in (losses > 0.05).nonzero()[0].tolist():
                    holders = table.holders(tag)
                    factors[holders] = np.minimum(factors[holders], 1 - losses[tag])
        return factors

    def _asked(self, text: str, brief: Brief) -> Scores:
        """By the words as they were typed, or else by the tags that the brief was read as."""
        terms = brief.terms
        if self._meanings.has_own_vectors:
            terms = self._meanings.vectors.terms(text)
        vectors = [t.vector for t in terms if t.vector is not None and not (t.filler or t.negated)]
        typed = self._sharpened(self._meanings.cosines([average(vectors)])[0])
        read = self._near_words(brief.wanted) * np.float32(self._weights.reading_share)
        np.maximum(typed, read, out=typed)
        return typed

    def _near_words(self, wanted: Scores) -> Scores:
        words = wanted.argpartition(-MOST_WORDS)[-MOST_WORDS:]
        rows = np.array([self._near_word(word) for word in words.tolist()])
        rows *= wanted[words, None]
        near: Scores = rows.max(0)
        return near

    def _near(self, text: str) -> Scores:
        return self._sharpened(self._meanings.cosines([self._meanings.vectors.mean(text)])[0])

    def _sharpened(self, cosines: Scores) -> Scores:
        """So that the many faintly related tags do not drown the few apt ones."""
        return np.asarray(cosines.clip(1e-3, 1) ** np.float32(self._weights.meaning_power))
