"""The default tag scores: the paper's shape, with its faults mended. docs/searching.md says why.

    s(tag) = (1 - a) * E + a * J + b * P

E is the emotions' weighted relevance to the tag and P the phrase's, both from 0 to 1, and J is
their product. The shares a and b shrink as the phrase contradicts the emotion. A font's tag then
scores s(tag) * its weight * the font's harmony with the query.
"""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from fontsearch.search.harmony import Harmony
from fontsearch.search.impressions import Impressions
from fontsearch.search.meanings import Meanings, nothing_known
from fontsearch.search.paper import Asked
from fontsearch.search.tagtable import Scores, TagTable
from fontsearch.words import Term
from fontsearch.words.terms import average
from fontsearch.words.wordtable import Vector

LABELS = {
    "anger": "angry", "joy": "happy", "happiness": "happy", "sadness": "sad", "fear": "fearful",
    "surprise": "surprised", "disgust": "disgusted", "neutral": "calm plain",
    "neutrality": "calm plain",
}  # fmt: skip
"""Emotions as classifiers name them. To word vectors, neutral is inert and impersonal."""

JOINT_SHARE, OWN_SHARE = 0.5, 0.4
"""a and b, for a phrase that does not contradict the emotion."""
SPARSE_JOINT_GAIN, SPARSE_OWN_GAIN = 2.0, 1.4
"""A site gives a font few tags, seldom one for each part, so the phrase's count for more there."""
LEAST_SAY = 0.15
LOOK_CLASH, MEANING_CLASH, VALENCE_CLASH = 3.0, 4.0, 4.0
"""How fast the phrase's say falls as it points away from the emotion in each of these."""
PLEASANT, UNPLEASANT = "good pleasant happy lovely", "bad unpleasant sad awful"


class _Emotion(NamedTuple):
    terms: list[Term]
    refused: list[Term]
    relevance: Scores
    contrary: Vector
    """A phrase's direction times this is how much the two clash."""


class _Reading(NamedTuple):
    emotions: list[tuple[_Emotion, float]]
    wanted: list[Term]
    refused: list[Term]
    direction: Vector | None
    say: float


class DefaultScorer:
    def __init__(self, meanings: Meanings, table: TagTable, looks: Impressions | None) -> None:
        self._meanings, self._looks = meanings, looks
        self._harmony = Harmony(meanings, table, looks)
        self._emotion = lru_cache(128)(self._read_emotion)

    def score(self, queries: Sequence[Asked]) -> tuple[Scores, Scores | None]:
        """Tag scores, and each entry's harmony if any query needs it."""
        readings = [self._read(*query) for query in queries]
        scores = self._relevance([r.wanted for r in readings], [r.direction for r in readings])
        for row, reading in zip(scores, readings, strict=True):
            if reading.emotions:
                self._add_emotions(row, reading)
            elif not reading.wanted:
                row[:] = self._opposite(reading.refused)
            for term in reading.refused:
                row *= 1 - np.minimum(self._relevance([[term]], [_direction([term])])[0], 1)
        if not self._looks and not any(reading.refused for reading in readings):
            return scores, None
        factors = [
            self._harmony.of(
                [(tuple(term.words for term in each.terms), share) for each, share in emotions],
                [term.words for term in wanted],
                say,
                [term.words for term in refused],
            )
            for emotions, wanted, refused, _, say in readings
        ]
        return scores, np.array(factors)

    def _add_emotions(self, phrase: Scores, reading: _Reading) -> None:
        """Turn P into s(tag), in place."""
        first, *others = (share * each.relevance for each, share in reading.emotions)
        feeling, joint_share = sum(others, first), JOINT_SHARE * reading.say
        joint = feeling * phrase
        # By meaning, relevance is a squared cosine, so this is the paper's own product.
        sparse = joint[: self._meanings.size]
        np.sqrt(sparse, out=sparse)
        sparse *= SPARSE_JOINT_GAIN
        phrase[: len(sparse)] *= SPARSE_OWN_GAIN
        phrase *= OWN_SHARE * reading.say
        phrase += joint_share * joint
        phrase += (1 - joint_share) * feeling

    def _read(self, shares: dict[str, float], phrase: str | None) -> _Reading:
        wanted, refused = _split(self._meanings.vectors.terms(phrase or ""))
        if self._looks:
            wanted = self._looks.join_pairs(wanted)
        emotions = []
        for word, share in shares.items():
            emotion = self._emotion(word)
            if share:
                refused += emotion.refused
                emotions += [(emotion, share)] * bool(emotion.terms)
        if not (emotions or wanted or refused):
            raise nothing_known(phrase)
        if len(emotions) < len(shares):
            total = sum(share for _, share in emotions)
            emotions = [(emotion, share / total) for emotion, share in emotions]
        direction = _direction(wanted)
        clash = sum(share * self._clash(each, wanted, direction) for each, share in emotions)
        say = min(1.0, max(LEAST_SAY, 1 - clash)) if wanted else 0.0
        return _Reading(emotions, wanted, refused, direction, say)

    def _clash(self, emotion: _Emotion, wanted: list[Term], direction: Vector | None) -> float:
        if direction is None:
            return 0.0
        if self._looks is None:
            return float(direction.dot(emotion.contrary))
        leaning = self._looks.of(emotion.terms[0].words).leaning
        agreement = sum(leaning.dot(self._looks.of(term.words).shares) for term in wanted)
        return -LOOK_CLASH * float(agreement) / len(wanted)

    def _read_emotion(self, word: str) -> _Emotion:
        vectors = self._meanings.vectors
        terms = self._meanings.emotion_terms(word)
        wanted, refused = _split(terms)
        if not wanted and not refused:
            wanted = [term for term in terms if term.vector is not None]
        if len(wanted) == 1 and (label := LABELS.get(wanted[0].words[0].lower())):
            wanted = _split(vectors.terms(label))[0] or wanted
        direction, contrary = _direction(wanted), np.zeros(vectors.dimensions, np.float32)
        if direction is not None:
            valence = direction.dot(self._valence) * self._valence
            contrary -= MEANING_CLASH * direction + VALENCE_CLASH * valence
        return _Emotion(wanted, refused, self._relevance([wanted], [direction])[0], contrary)

    @cached_property
    def _valence(self) -> Vector:
        """The direction from unpleasant to pleasant, if the vectors know such words."""
        good, bad = map(self._meanings.vectors.mean, (PLEASANT, UNPLEASANT))
        if good is None or bad is None:
            return np.zeros(self._meanings.vectors.dimensions, np.float32)
        axis: Vector = (good - bad) / max(float(np.linalg.norm(good - bad)), 1e-9)
        return axis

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

    def _opposite(self, refused: list[Term]) -> Scores:
        """With nothing else to go by, "not formal" asks for what is least like it."""
        leanings = [self._meanings.cosines([_direction(refused)])[0]]
        if self._looks:
            leanings.append(np.mean([self._looks.of(t.words).leaning for t in refused], axis=0))
        opposite: Scores = np.clip(-np.concatenate(leanings), 0, 1)
        return opposite


def _split(terms: list[Term]) -> tuple[list[Term], list[Term]]:
    """The words that are asked for and those that are refused. Fillers are neither."""
    content = [term for term in terms if term.vector is not None and not term.filler]
    return [term for term in content if not term.negated], [t for t in content if t.negated]


def _direction(terms: list[Term]) -> Vector | None:
    mean = average([term.vector for term in terms if term.vector is not None])
    if mean is None or not (squared := float(mean.dot(mean))):
        return None
    return mean * np.float32(squared**-0.5)
