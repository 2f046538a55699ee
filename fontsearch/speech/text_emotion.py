"""Emotion from words alone.

A line's own words say which emotion is likeliest. How far that emotion leads neutral depends on
how often such a line, among such neighbours, really has it. So a quarrel makes a sharp line surer,
but never makes a plain one angry.
"""

import json
import re
from collections.abc import Sequence
from functools import cache
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fontsearch.languages import language
from fontsearch.progress import Progress, no_progress
from fontsearch.speech.readable import NEIGHBOURS, identify
from fontsearch.speech.stages import EMOTIONS
from fontsearch.speech.text_model import BALANCED, NATURAL, line_logits
from fontsearch.speech.turns import turns
from fontsearch.storage import bundled

Table = NDArray[np.float64]
"""A row for each utterance, and a column for each of `EMOTIONS`."""

LONGEST_TEXT = 500
CONTEXT = NEIGHBOURS
"""The most cues on each side that bear on a cue. Live, pass this many earlier ones before it."""

CALIBRATION = "emotion/calibration.json"

_NEUTRAL = EMOTIONS.index("neutral")
_NO_WORDS = np.array([0.05, 0.05, 0.05, 0.85])
_NEARNESS = (1, 1 / 2, 1 / 4)
_LEAST_LEAD = 0.01
_SENTENCE_END = re.compile(r"(?<=[.!?…\]])\s+|(?<=[。！？])(?![。！？」』])|\n")
_SOUND = re.compile(r"[\[(][^\[\]()]*[\])]")


class Verdict(NamedTuple):
    """What a cue's words show."""

    emotion: Table
    """Class-balanced. With several speakers, each emotion is as likely as in the one with least."""
    foreign: bool
    """The words are in a language that is not judged, and so say nothing."""
    read: bool
    """There were words to judge. If not, `emotion` is only the usual guess, which is neutral."""


class Reading(NamedTuple):
    english: str
    """The sentences that can be judged."""
    glossed: bool
    """Some were Japanese."""
    foreign: bool
    """Some were left out for their language."""


class Calibration(NamedTuple):
    offsets: Table
    """Added to the balanced head, so that it favours no emotion."""
    weights: Table
    """Of the `signs`."""


def softmax(logits: Table) -> Table:
    odds = np.exp(logits - logits.max(axis=-1, keepdims=True))
    probabilities: Table = odds / odds.sum(axis=-1, keepdims=True)
    return probabilities


def text_probabilities(
    texts: Sequence[str], progress: Progress = no_progress, lang: str | None = None
) -> Table:
    rows = [verdict.emotion for verdict in judge_words(texts, progress, lang)]
    return np.array(rows, float).reshape(-1, len(EMOTIONS))


def judge_words(
    texts: Sequence[str], progress: Progress = no_progress, lang: str | None = None
) -> list[Verdict]:
    """A verdict for each cue's text. Give the cues in order, since neighbours count."""
    cues = [turns(text[:LONGEST_TEXT]) for text in texts]
    readings = in_english([turn for cue in cues for turn in cue], lang)
    logits = line_logits([reading.english for reading in readings], progress)
    table = calibrated(logits, [reading.glossed for reading in readings], _calibration())
    verdicts = []
    for cue, end in zip(cues, accumulate(map(len, cues)), strict=True):
        own = slice(end - len(cue), end)
        shared = table[own].min(axis=0) if cue else _NO_WORDS.copy()
        shared[_NEUTRAL] += 1 - shared.sum()
        said = _SOUND.sub("", " ".join(reading.english for reading in readings[own]))
        foreign = any(reading.foreign for reading in readings[own])
        unread = foreign and not any(map(str.isalpha, said))
        read = not np.isnan(logits[own]).all()
        verdicts.append(Verdict(shared, unread, read))
    return verdicts


def in_english(spoken: Sequence[str], lang: str | None = None) -> list[Reading]:
    """Each turn as the model is to read it."""
    pieces = [[part for part in _SENTENCE_END.split(turn) if part.strip()] for turn in spoken]
    codes = iter(identify([piece for turn in pieces for piece in turn], lang))
    readings = []
    for turn in pieces:
        known = [(piece, code) for piece, code in zip(turn, codes, strict=False) if code]
        kept = [(piece, code) for piece, code in known if language(code).judges_emotion]
        english = " ".join(_glossed(piece) if code == "ja" else piece for piece, code in kept)
        glossed = any(code == "ja" for _, code in kept)
        readings.append(Reading(english, glossed, foreign=len(kept) < len(known)))
    return _without_house_capitals(readings)


def _glossed(text: str) -> str:
    from fontsearch.speech.glossing import glossed

    return glossed(text)


def _without_house_capitals(readings: list[Reading]) -> list[Reading]:
    """Broadcasters set whole programmes in capitals, which are then no sign of shouting."""
    words = [_SOUND.sub("", reading.english) for reading in readings]
    votes = [1 if text.isupper() else -2 if text != text.upper() else 0 for text in words]
    return [
        reading._replace(english=reading.english.lower())
        if sum(votes[max(0, at - CONTEXT) : at + CONTEXT + 1]) > 2
        else reading
        for at, reading in enumerate(readings)
    ]


def signs(logits: Table, glossed: Sequence[bool], offsets: Table) -> tuple[Table, Table]:
    """Each line's class-balanced scores, and the signs that the highest is right.

    They are the two heads' log odds for that emotion, its share of the lines before and after,
    whether the line was glossed, and which emotion it is.
    """
    scores = logits[:, BALANCED, : len(EMOTIONS)] + offsets
    rows, best = np.arange(len(logits)), scores.argmax(axis=1)
    heads = softmax(logits)
    own = heads[rows, :, best].clip(1e-6, 1 - 1e-6)
    reach = len(_NEARNESS)
    around = np.pad(np.nan_to_num(heads[:, NATURAL]), ((reach, reach), (0, 0)))
    sides = [
        sum(near * around[rows + reach + side * far, best] for far, near in enumerate(_NEARNESS, 1))
        for side in (-1, 1)
    ]
    which = np.eye(len(EMOTIONS))[best, :_NEUTRAL]
    return scores, np.column_stack([np.log(own / (1 - own)), *sides, glossed, which])


def calibrated(logits: Table, glossed: Sequence[bool], calibration: Calibration) -> Table:
    """Probabilities from `line_logits`."""
    scores, seen = signs(logits, glossed, calibration.offsets)
    rows = scores.argmax(axis=1) != _NEUTRAL
    # The lead nears the log odds of being right when they are high, and nothing when they are low.
    lead = np.logaddexp(0, 2 * np.nan_to_num(seen[rows]) @ calibration.weights) / 2
    scores[rows, _NEUTRAL] = scores[rows].max(axis=1) - np.maximum(lead, _LEAST_LEAD)
    return np.where(np.isnan(scores), _NO_WORDS, softmax(scores))


@cache
def _calibration() -> Calibration:
    fitted = json.loads(bundled(CALIBRATION).read_bytes())
    return Calibration(np.array(fitted["offsets"]), np.array(fitted["weights"]))
