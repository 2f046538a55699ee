"""The default tag scores: the paper's shape, with its faults mended. docs/searching.md says why.

    s(tag) = E(tag) * (1 - a + a * P(tag)) + b * P(tag)

E is the emotions' weighted relevance to the tag and P the phrase's, both from 0 to 1. The shares
a and b shrink as the phrase contradicts the emotion. A font's tag then scores
s(tag) * its weight * the font's harmony with every part of the query.
"""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from fontsearch.search.impressions import Impression, Impressions, cached_rows
from fontsearch.search.meanings import Meanings, nothing_known
from fontsearch.search.paper import Asked
from fontsearch.search.tagtable import Scores, TagTable
from fontsearch.words import Term
from fontsearch.words.phrases import average
from fontsearch.words.table import Vector

LABELS = {
    "anger": "angry", "joy": "happy", "happiness": "happy", "sadness": "sad", "fear": "fearful",
    "surprise": "surprised", "disgust": "disgusted", "neutral": "calm plain",
    "neutrality": "calm plain",
}  # fmt: skip
"""Emotions as classifiers name them. To word vectors, neutral is inert and impersonal."""

JOINT_SHARE, OWN_SHARE = 0.5, 0.4
"""a and b, for a phrase that does not contradict the emotion."""
LEAST_SAY = 0.15
LOOK_CLASH, MEANING_CLASH = 3.0, 8.0
"""How fast that say falls as the looks, or else the word vectors, point apart."""
ENOUGH_FEELING, FEELING_POWER = 0.38, 5.0
"""Harmony levels off past this fit, so the phrase chooses among fonts that have the feeling."""
MIXTURE_POWER = 7.5
"""How closely a font's own mixture of feelings must match the one asked for."""
PHRASE_POWER, LONE_PHRASE_POWER, REFUSAL_POWER = 1.8, 4.0, 2.5
UNSEEN_FIT = 0.6
"""How well a font is taken to fit while its letters are unseen and its tags say nothing."""
SAYS_SO = 0.45
"""The relevance from which a site's tag counts as saying the word itself."""


class _Emotion(NamedTuple):
    terms: list[Term]
    refused: list[Term]
    direction: Vector | None
    relevance: Scores

    @property
    def key(self) -> tuple[tuple[str, ...], ...]:
        return tuple(term.words for term in self.terms)


class DefaultScorer:
    def __init__(self, meanings: Meanings, table: TagTable, looks: Impressions | None) -> None:
        self._meanings, self._table, self._looks = meanings, table, looks
        self._emotion = lru_cache(128)(self._read_emotion)
        self._feeling = lru_cache(32)(self._find_feeling)
        self._log_fit = lru_cache(cached_rows(table.size))(self._find_log_fit)

    def score(self, queries: Sequence[Asked]) -> tuple[Scores, Scores | None]:
        """Tag scores, and each entry's harmony if any query needs it."""
        phrases = [_split(self._meanings.vectors.terms(phrase or "")) for _, phrase in queries]
        if self._looks:
            phrases = [(self._looks.join_pairs(wanted), refused) for wanted, refused in phrases]
        directions = [_direction(wanted) for wanted, _ in phrases]
        scores = self._relevance([wanted for wanted, _ in phrases], directions)
        factors = None
        for row, ((shares, phrase), (wanted, refused)) in enumerate(
            zip(queries, phrases, strict=True)
        ):
            emotions = [(self._emotion(word), share) for word, share in shares.items()]
            refused = refused + [term for each, share in emotions if share for term in each.refused]
            emotions = [(each, share) for each, share in emotions if each.terms and share]
            say = self._say(emotions, wanted, directions[row]) if wanted else 0.0
            if emotions:
                first, *others = (share * each.relevance for each, share in emotions)
                feeling = sum(others, first)
                scores[row] *= JOINT_SHARE * say * feeling + OWN_SHARE * say
                scores[row] += (1 - JOINT_SHARE * say) * feeling
            elif not wanted:
                if not refused:
                    raise nothing_known(phrase)
                scores[row] = self._opposite(refused)
            if self._looks or refused:
                if factors is None:
                    factors = np.ones((len(queries), self._table.size), np.float32)
                self._harmonise(factors[row], emotions, wanted, say)
                self._refuse(scores[row], factors[row], refused)
        return scores, factors

    def _read_emotion(self, word: str) -> _Emotion:
        vectors = self._meanings.vectors
        terms = self._meanings.emotion_terms(word)
        wanted, refused = _split(terms)
        if not wanted and not refused:
            wanted = [term for term in terms if term.vector is not None]
        if len(wanted) == 1 and (label := LABELS.get(wanted[0].words[0].lower())):
            wanted = _split(vectors.terms(label))[0] or wanted
        direction = _direction(wanted)
        return _Emotion(wanted, refused, direction, self._relevance([wanted], [direction])[0])

    def _relevance(self, phrases: list[list[Term]], directions: list[Vector | None]) -> Scores:
        """A row for each phrase: the sites' tags by meaning, then the predicted ones by look."""
        meaning = self._meanings.cosines(directions)
        # Squared, so that the many faintly related tags do not drown the few apt ones.
        np.square(np.maximum(meaning, 0, out=meaning), out=meaning)
        if self._looks is None:
            return meaning
        seen = np.zeros((len(phrases), self._looks.size), np.float32)
        for row, terms in zip(seen, phrases, strict=True):
            for term in terms:
                np.maximum(row, self._looks.of(term.words).relevance, out=row)
        return np.concatenate([meaning, seen], axis=1)

    def _say(
        self, emotions: list[tuple[_Emotion, float]], wanted: list[Term], direction: Vector | None
    ) -> float:
        """From 1, for a phrase that suits the emotion or is indifferent, down to LEAST_SAY."""
        clash = 0.0
        for emotion, share in emotions:
            if self._looks:
                leaning = self._looks.of(emotion.terms[0].words).leaning
                looks = [self._looks.of(term.words) for term in wanted]
                agreement = sum(leaning.dot(each.shares) for each in looks) / len(looks)
                clash -= share * LOOK_CLASH * float(agreement)
            elif direction is not None and emotion.direction is not None:
                clash -= share * MEANING_CLASH * float(direction.dot(emotion.direction))
        return min(1.0, max(LEAST_SAY, 1 - clash))

    def _harmonise(
        self,
        factors: Scores,
        emotions: list[tuple[_Emotion, float]],
        wanted: list[Term],
        say: float,
    ) -> None:
        """A weighted geometric mean of fits: a font must have some of everything asked for."""
        if self._looks is None:
            return
        logs = np.zeros_like(factors)
        power = (2 + say) / 3 * PHRASE_POWER if emotions else LONE_PHRASE_POWER
        for term in wanted:
            logs += power / len(wanted) * self._log_fit(term.words)
        total = sum(share for _, share in emotions)
        mixture = [(self._feeling(each.key), share / total) for each, share in emotions]
        for (_, _, enough), share in mixture:
            logs += share * enough
        if len(mixture) > 1:
            # The Kullback-Leibler divergence of the font's mixture from the one asked for.
            # It fades as one emotion takes over, so that a trace of another changes little.
            power = MIXTURE_POWER * (1 - sum(share**2 for _, share in mixture))
            first, *others = (amount for (amount, _, _), _ in mixture)
            logs -= power * np.log(sum(others, first))
            for (_, log_amount, _), share in mixture:
                logs += power * share * log_amount
        np.exp(np.maximum(logs - logs.max(), -15), out=factors)

    def _find_feeling(self, key: tuple[tuple[str, ...], ...]) -> tuple[Scores, Scores, Scores]:
        """How much of an emotion each entry has, its logarithm, and that of its harmony."""
        assert self._looks
        amount = np.full(self._table.size, UNSEEN_FIT, np.float32)
        amount[self._looks.entries] = np.mean([self._looks.amount(words) for words in key], axis=0)
        fit = np.mean([self._fit(words, UNSEEN_FIT, feeling=True) for words in key], axis=0)
        enough = np.tanh(fit / ENOUGH_FEELING) / math.tanh(1 / ENOUGH_FEELING)
        return amount, np.log(amount), FEELING_POWER * np.log(enough)

    def _refuse(self, scores: Scores, factors: Scores, refused: list[Term]) -> None:
        for term in refused:
            scores *= 1 - np.minimum(self._relevance([[term]], [_direction([term])])[0], 1)
            factors *= (1 - 0.9 * self._fit(term.words, unseen=0)) ** REFUSAL_POWER
            factors /= factors.max()

    def _opposite(self, refused: list[Term]) -> Scores:
        """With nothing else to go by, "not formal" asks for what is least like it."""
        leanings = [self._meanings.cosines([_direction(refused)])[0]]
        if self._looks:
            impressions: list[Impression] = [self._looks.of(term.words) for term in refused]
            leanings.append(np.mean([each.leaning for each in impressions], axis=0))
        opposite: Scores = np.clip(-np.concatenate(leanings), 0, 1)
        return opposite

    def _find_log_fit(self, words: tuple[str, ...]) -> Scores:
        return np.log(self._fit(words, UNSEEN_FIT))

    def _fit(self, words: tuple[str, ...], unseen: float, feeling: bool = False) -> Scores:
        """How well each entry fits a word: by its look, or because a site or table says so."""
        fit = np.full(self._table.size, unseen, np.float32)
        if self._looks:
            impression = self._looks.of(words, True) if feeling else self._looks.of(words)
            sure = impression.sureness
            fit[self._looks.entries] = sure * impression.fit + (1 - sure) * unseen
        cosines = self._meanings.cosines([self._meanings.vectors.mean(" ".join(words))])[0]
        for tag in (cosines >= SAYS_SO**0.5).nonzero()[0].tolist():
            holders = self._table.holders(tag)
            fit[holders] = np.maximum(fit[holders], min(cosines[tag], 1))
        return fit


def _split(terms: list[Term]) -> tuple[list[Term], list[Term]]:
    """The words that are asked for and those that are refused. Fillers are neither."""
    content = [term for term in terms if term.vector is not None and not term.filler]
    return [term for term in content if not term.negated], [t for t in content if t.negated]


def _direction(terms: list[Term]) -> Vector | None:
    mean = average([term.vector for term in terms if term.vector is not None])
    if mean is None or not (squared := float(mean.dot(mean))):
        return None
    return mean * np.float32(squared**-0.5)
