"""Recognise speech as it arrives: which words to show, and when they are settled.

The last few seconds are heard again and again. Words that are settled are given to Whisper as the
start of its answer, so a later pass can neither change nor repeat them.
"""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple, Protocol

import numpy as np

from fontsearch.speech.activity import Activity
from fontsearch.speech.audio import RATE, Samples
from fontsearch.speech.short_whisper import Guess
from fontsearch.speech.stages import Word

# All in seconds. A word settles once two passes agree on it and this much has been heard after it,
_AGREED_AFTER = 0.6
# or, whatever the passes say, this much.
_SETTLED_AFTER = 1.6
# A pause that settles every word, and one after which the earlier sound is no help.
_PAUSE, _LONG_PAUSE = 0.45, 2.0
# Less than this is a click or a cough.
_LEAST_SPEECH = 0.19
_MARGIN = 0.3
# Speech that is sure to hold a word.
_MISSED = 0.6
# A window longer than the first is cut, to between the other two.
_LONGEST, _KEPT_MOST, _KEPT_LEAST = 7.0, 5.5, 2.5
_HARD_LIMIT = 15.0
_MOST_REPEATS = 3
_STOPS = tuple(".!?。！？")


class Decoder(Protocol):
    language: str

    def __call__(self, samples: Samples, settled: Sequence[Guess], unheard: float) -> list[Guess]:
        """The words after the `settled` ones, which leave `unheard` seconds of the samples."""


class Heard(NamedTuple):
    settled: list[Word]
    """Each is given once."""
    tentative: list[Word]
    """All the words after those. They may change."""
    silence: float
    """How long it has been since the last speech."""
    language: str


class Recogniser:
    """Word times are in seconds from the first sample."""

    def __init__(self, decoder: Decoder) -> None:
        self._decoder = decoder
        self._last_word = "."
        self._restart(0.0)

    def _restart(self, time: float) -> None:
        self._activity = Activity(time)
        self._window: Samples = np.zeros(0, np.float32)
        self._start = self._done = self._last_speech = time
        self._settled: list[Guess] = []
        self._tentative: list[Guess] = []

    @property
    def now(self) -> float:
        return self._start + len(self._window) / RATE

    def skip(self, seconds: float) -> None:
        """Pass over sound that will not be heard. Call `hear(..., last=True)` first."""
        self._restart(self.now + seconds)

    def hear(self, samples: Samples, *, last: bool = False) -> Heard:
        """Take a few seconds at most. With `last`, every word is settled."""
        self._window = np.concatenate([self._window, samples])
        self._activity.add(samples)
        speech = self._activity.spoken(self._done, self.now)
        self._last_speech = speech[-1] if speech else self._last_speech
        silence = self.now - self._last_speech
        ended = last or silence >= _PAUSE
        settled: list[Guess] = []
        fresh = not self._settled
        if self._tentative or Activity.seconds(speech) >= _LEAST_SPEECH:
            if not self._settled and speech:
                self._cut(speech[0] - _MARGIN)
            guesses = self._guesses()
            # Whisper may take the settled words for its whole answer, and stop.
            if self._settled and self._misses(guesses, ended):
                self._cut(self._done)
                guesses = self._guesses()
            count = len(guesses) if ended else self._sure(guesses)
            settled, self._tentative = guesses[:count], guesses[count:]
            self._settled += settled
            self._done = settled[-1].word.end if settled else self._done
        if ended:
            self._done = max(self._done, self.now - (0 if last else _MARGIN))
        self._shorten(silence)
        words = [guess.word for guess in (*settled, *self._tentative)]
        # Whisper does not know how the text before its window ended.
        if words and fresh and self._last_word.endswith(_STOPS) and words[0].text.islower():
            words[0] = words[0]._replace(
                text=re.sub(r"\w", lambda c: c[0].upper(), words[0].text, count=1)
            )
        self._last_word = words[len(settled) - 1].text if settled else self._last_word
        return Heard(words[: len(settled)], words[len(settled) :], silence, self._decoder.language)

    def _guesses(self) -> list[Guess]:
        language, unheard = self._decoder.language, self.now - self._done
        found = self._decoder(self._window, self._settled, unheard)
        if self._settled and self._decoder.language != language:
            self._cut(self._done)
            found = self._decoder(self._window, [], unheard)
        guesses: list[Guess] = []
        for word, tokens in found:
            start, end = max(self._done, self._start + word.start), self._start + word.end
            # Whisper stretches words over pauses, and invents them where there is no speech.
            if not self._activity.spoken(min(start, end) - _MARGIN, end + _MARGIN):
                continue
            if speech := self._activity.spoken(start, end):
                start = max([speech[0], *(b for a, b in pairwise(speech[:-3]) if b - a > 0.15)])
                end = min(end, speech[-1] + 0.04)
            start = max(start, guesses[-1].word.end if guesses else self._done)
            timed = word._replace(start=round(start, 3), end=round(max(start, end), 3))
            guesses.append(Guess(timed, tokens))
        return _without_loop(guesses)

    def _misses(self, guesses: list[Guess], ended: bool) -> bool:
        speech = Activity.seconds(self._activity.spoken(self._done, self.now))
        return not guesses and speech > (_LEAST_SPEECH * 2 if ended else _MISSED)

    def _sure(self, guesses: list[Guess]) -> int:
        """How many words settle. The last never does, as its punctuation is not known."""
        before = [guess.word.text for guess in self._tentative]
        count, agreed = 0, True
        for at, (word, _) in enumerate(guesses[:-1]):
            agreed = agreed and before[at : at + 1] == [word.text]
            if self.now - word.end < (_AGREED_AFTER if agreed else _SETTLED_AFTER):
                break
            count += 1
        return count

    def _shorten(self, silence: float) -> None:
        stopped = self._settled and self._settled[-1].word.text.endswith(_STOPS)
        if silence >= (_PAUSE if stopped else _LONG_PAUSE):
            self._cut(self.now - _MARGIN)
        elif self.now - self._start > _LONGEST:
            gaps = [
                (
                    after.start - word.end + 0.3 * (not word.text[-1].isalnum()),
                    word.end,
                    after.start,
                )
                for (word, _), (after, _) in pairwise([*self._settled, *self._tentative[:1]])
            ]
            fitting = [gap for gap in gaps if _KEPT_LEAST <= self.now - gap[1] <= _KEPT_MOST]
            if best := max(fitting, default=None) or (gaps and gaps[-1]):
                self._cut(max(best[1], best[2] - _MARGIN))
        if self.now - self._start > _HARD_LIMIT:
            self._cut(max(self._done, self.now - _KEPT_MOST))

    def _cut(self, time: float) -> None:
        dropped = max(0, round((time - self._start) * RATE))
        self._window, self._start = self._window[dropped:], self._start + dropped / RATE
        self._settled = [guess for guess in self._settled if guess.word.end > time + 0.001]
        self._done = max(self._done, self._start)


def _without_loop(guesses: list[Guess]) -> list[Guess]:
    """The words up to where a pass began to loop, which shows as words that take no time."""
    for at in range(len(guesses)):
        run = guesses[at : at + _MOST_REPEATS + 1]
        if len(run) > _MOST_REPEATS and run[-1].word.end - run[0].word.start < 0.1:
            return guesses[:at]
    return guesses
