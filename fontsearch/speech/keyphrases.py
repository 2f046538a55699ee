"""Key phrases with no language model: a line's most telling run of content words."""

import math
import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import takewhile
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fontsearch.progress import Progress, no_progress
from fontsearch.words import Term, Vectors
from fontsearch.words.english import FILLERS, NEGATORS, uncontracted

LONGEST_TEXT = 500
MOST_WORDS = 3

# Words past this rank are all equally rare, so that an odd name does not beat the subject.
_RARE, _COMMON = 6000, 60
_FEELING_WEIGHT = 4.0
_LEAST_SCORE = 1.2
_FEELINGS = ("happy", "wonderful", "love", "angry", "hate", "sad", "terrible", "afraid")
# Talk that is about the talking, and not its subject.
_SMALL_TALK = """
    okay ok yeah yep yes hey hi mm huh uh-huh well right sure anyway basically literally
    probably say says said saying tell told mean means meant think thinks thought know knows
    knew guess go goes going went gone come comes coming came make makes making made take takes
    put see saw getting give gave ask asked decided try trying thing things stuff lot lots kind
    sort way bit guy guys one ones now later today always sometimes already up out off over down
    back
"""
_EMPTY_WORDS = FILLERS | set(_SMALL_TALK.split())
# A speaker's name before a colon, and a sound described in brackets, are not speech.
_UNSPOKEN = re.compile(r"^\W*[A-Z][\w.]*(?: [A-Z][\w.]*)?:\s|\[[^\]\[]*\]")


class _Run(NamedTuple):
    score: float
    start: int
    end: int


def key_phrases(texts: Sequence[str], progress: Progress = no_progress) -> list[str | None]:
    """A phrase from each text, as it is written there, or None where no word stands out."""
    phrases = [_key_phrase(_UNSPOKEN.sub(" ", text[:LONGEST_TEXT])) for text in texts]
    progress(len(texts), len(texts))
    return phrases


def _key_phrase(text: str) -> str | None:
    best = max(_runs(text), default=None)
    return text[best.start : best.end] if best and best.score >= _LEAST_SCORE else None


def _runs(text: str) -> Iterator[_Run]:
    """Every run of neighbouring content words, with any denial that governs it."""
    run: list[_Run] = []
    end = denial = 0
    terms = _vectors().terms(text)
    for place, term in enumerate(terms):
        if (start := text.find(term.text, end)) < 0:
            continue
        weight = _weight(term)
        if not weight or text[end:start].strip(" -"):
            run = []
        end = start + len(term.text)
        if uncontracted(term.text.lower().replace("’", "'")) in NEGATORS:
            denial = start
        if not weight:
            continue
        run = [*run[1 - MOST_WORDS :], _Run(weight, start, end)]
        first, last = run[0].start, end
        if term.negated and term.text.isascii():
            first = min(first, denial)
        elif term.negated:
            # Japanese denies after the word.
            last += sum(len(tail.text) for tail in takewhile(_is_ending, terms[place + 1 :]))
        weights = sorted((word.score for word in run), reverse=True)
        yield _Run(weights[0] + 0.3 * sum(weights[1:]), first, last)


def _is_ending(term: Term) -> bool:
    return term.filler and not term.text.isascii()


def _weight(term: Term) -> float:
    if term.filler or not term.words or term.text.isdigit() or term.words[0] in _EMPTY_WORDS:
        return 0
    return _word_weight(term.words[0])


@lru_cache(8192)
def _word_weight(word: str) -> float:
    """Rarity, plus nearness to a feeling."""
    vector, rank = _vectors().lookup(word), _vectors().rank(word)
    if vector is None or rank is None:
        return 0
    feeling = float((_feelings() @ vector).max() / np.linalg.norm(vector))
    rarity = math.log(min(rank, _RARE) / _COMMON + 1)
    # Nouns and adjectives name a subject better than adverbs and inflected verbs do.
    rarity *= 0.8 if word.endswith(("ly", "ed", "ing")) else 1
    return rarity + _FEELING_WEIGHT * max(0, feeling - 0.2)


@cache
def _vectors() -> Vectors:
    return Vectors.open()


@cache
def _feelings() -> NDArray[np.float32]:
    vectors = np.array([_vectors().lookup(word) for word in _FEELINGS])
    units: NDArray[np.float32] = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    return units
