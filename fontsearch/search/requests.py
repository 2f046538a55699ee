"""Read a query for the default method: its emotions, its brief, and how they go together."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from fontsearch.briefs.mentions import Match
from fontsearch.briefs.network import bundled_network
from fontsearch.briefs.reader import LIKELY, Brief, BriefReader
from fontsearch.indexing.weights import Weights
from fontsearch.search.hits import Reading
from fontsearch.search.indexfile import IndexFile
from fontsearch.search.kinship import Kinship
from fontsearch.search.meanings import Meanings, nothing_known
from fontsearch.search.references import Reference, References
from fontsearch.search.tagtable import Scores
from fontsearch.words import Vectors

_NEUTRAL = "calm plain, not thin or bold"
LABELS = {
    "anger": "angry", "joy": "happy", "happiness": "happy", "sadness": "sad", "fear": "fearful",
    "surprise": "surprised", "disgust": "disgusted", "neutral": _NEUTRAL, "neutrality": _NEUTRAL,
}  # fmt: skip
"""Emotions as classifiers name them. To word vectors, neutral is inert and impersonal."""
MOST_NAMED = 10


class Request(NamedTuple):
    emotions: dict[str, float]
    """Shares, by the words that `Requests.emotion` reads."""
    phrase: str
    brief: Brief | None
    like: list[Reference]
    unlike: list[Reference]
    named: list[Match]
    """The fonts of the index that are asked for by name."""
    sureness: float
    """How much the brief's wanted words count, from 0 to 1."""
    say: float
    """How much the phrase counts beside the emotions: less as it contradicts them."""


class Requests:
    def __init__(self, store: IndexFile, meanings: Meanings, weights: Weights) -> None:
        self._meanings, self._weights = meanings, weights
        self._own = meanings.vectors if store.about.own_vectors else None
        self._vectors = vectors = Vectors.open() if self._own else meanings.vectors
        self._references = References(store)
        self._reader = BriefReader(vectors, self._references.tables)
        self._word_reader = BriefReader(vectors, [])
        self.kinship, self._valence = Kinship(weights), np.array(weights.valence, np.float32)
        self.words = bundled_network().about.tags
        self.emotion = lru_cache(128)(self._read_emotion)
        self._spelling = lru_cache(128)(self._emotion_spelling)

    def read(self, shares: dict[str, float], phrase: str | None) -> Request:
        emotions: dict[str, float] = {}
        for word, share in shares.items():
            spelling = self._spelling(word)
            if share:
                emotions[spelling] = emotions.get(spelling, 0) + share
        brief = self._brief(phrase, bool(emotions)) if phrase else None
        if brief is None or not self._says_something(brief):
            if not emotions:
                raise nothing_known(phrase)
            return Request(emotions, "", None, [], [], [], 0, 1)
        like, unlike = self._named(brief)
        asked = [brief.exact, *(each.matches for each in brief.named if each.itself)]
        # "Garamond" is a classic, and not short for EB Garamond.
        named = [
            match for each in asked if each and self._references.own(each[:1]) for match in each
        ]
        named = [] if emotions else self._references.own(named)[:MOST_NAMED]
        sureness = float(brief.wanted.max())
        if sureness < LIKELY / 2 and not like:
            like, unlike = unlike, []  # "Tired of Inter" has nothing else to start from.
        if not (emotions or like):
            brief, sureness = self._with_something_wanted(brief), 1
        clashes = (s * self._clash(self.emotion(word), brief) for word, s in emotions.items())
        weights = self._weights.evidence
        say = 1 if like else max(0, 1 + weights["clash"] / weights["phrase"] * sum(clashes))
        return Request(emotions, phrase or "", brief, like, unlike, named, sureness, say)

    def describe(self, phrase: str, with_emotion: bool) -> Reading:
        if (brief := self._brief(phrase, with_emotion)) is None:
            return Reading()
        wanted, refused = (
            [self.words[n] for n in np.argsort(-each)[:6] if each[n] >= least]
            for each, least in ((brief.wanted, LIKELY / 2), (brief.refused, LIKELY))
        )
        like, unlike = ([each.font.name for each in side] for side in self._named(brief))
        return Reading(
            like,
            unlike,
            wanted,
            refused,
            brief.scripts,
            brief.corrections,
            brief.unknown,
            brief.letters,
        )

    def relevance(self, brief: Brief) -> Scores:
        """Of each predicted word, from 0 to 1, with a little for those that go with the wanted."""
        leaning = np.maximum(self.kinship.leaning(brief.wanted), 0)
        kindred = self._weights.kindred * leaning * leaning
        relevance: Scores = np.maximum(brief.wanted / (brief.wanted.max() + 1e-9), kindred)
        return relevance * (1 - brief.refused)

    def _brief(self, phrase: str, with_emotion: bool) -> Brief | None:
        """With an emotion, "tomorrow" is a word, though a font is named so."""
        brief = self._reader.read(phrase, self._own)
        is_name = with_emotion and phrase.islower() and brief and brief.named and not brief.terms
        if is_name and all(map(self._reader.is_everyday, self._vectors.terms(phrase))):
            return self._word_reader.read(phrase, self._own)
        return brief

    def _named(self, brief: Brief) -> list[list[Reference]]:
        """The typefaces to start from, and those to avoid."""
        return [
            [self._references.of(each.matches) for each in brief.named if each.refused == refused]
            for refused in (False, True)
        ]

    def _says_something(self, brief: Brief) -> bool:
        known = (not term.filler and term.text not in brief.unknown for term in brief.terms)
        return bool(brief.named or brief.exact) or any(known)

    def _with_something_wanted(self, brief: Brief) -> Brief:
        """With nothing else to go by, "not formal" asks for what is least like it."""
        if brief.refused.max() < LIKELY or brief.wanted.max() > LIKELY / 2:
            return brief
        return brief._replace(wanted=np.clip(-self.kinship.leaning(brief.refused), 0, 1))

    def _emotion_spelling(self, word: str) -> str:
        spelling = " ".join(term.text for term in self._meanings.emotion_terms(word))
        label = LABELS.get(spelling.lower())
        return label if label and self._meanings.vectors.mean(label) is not None else spelling

    def _read_emotion(self, spelling: str) -> Brief:
        brief = self._word_reader.read(spelling, self._own)
        assert brief
        return self._with_something_wanted(brief)

    def _clash(self, emotion: Brief, brief: Brief) -> float:
        """One is pleasant and the other is not. A phrase's qualities count, not its subject."""
        scales = slice(self.kinship.scales)
        felt = self._valence.dot(emotion.wanted) / (emotion.wanted.sum() + 1e-9)
        said = self._valence[scales].dot(brief.wanted[scales]) / (brief.wanted.sum() + 1e-9)
        return max(0, -float(np.sign(felt) * said))
