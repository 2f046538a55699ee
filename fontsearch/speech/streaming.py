"""Recognise speech as it arrives.

The last few seconds are heard again and again, and each pass may change any word that is not
settled. Settled words are given to Whisper as the start of its answer, so it can neither change nor
repeat them. The caller settles words as late as it can, since what follows a word helps to hear it.
"""

import re
from collections import deque
from itertools import pairwise
from typing import NamedTuple, Protocol

import numpy as np

from fontsearch.speech.activity import Activity
from fontsearch.speech.audio import RATE, Samples
from fontsearch.speech.short_whisper import Guess, Window
from fontsearch.speech.stages import Word

# All in seconds. Less is a click or a cough; and more than the second is sure to hold a word.
_SYLLABLE, _LONG_WORD = 0.19, 0.6
# How far the detector's and Whisper's times may be from a word's true edges.
_TIMING_ERROR = 0.3
# The longest quiet inside a word, before a consonant such as "t".
_STOP_CLOSURE = 0.15
# Quiet that is longer than a breath, so more of it tells Whisper nothing. After the second, what
# was said before is no help either.
_BREATH, _NEW_TURN = 0.6, 2.0
# What a subtitle line takes to say. An older word is settled, whether its line has ended or not.
_SLOW_LINE = 4.0
# The settled sound that Whisper hears again: what fits in its padding beside a slow line. With a
# third as much it is quicker, and differs from `caption` in a third more words.
_CONTEXT = 8.0
# Sound without a word that is kept, such as laughter that the detector takes for speech.
_LONGEST_WORDLESS = 12.0
# Whisper is shown this many words from before its sound: about two sentences.
_EARLIER_WORDS = 32
_MOST_REPEATS = 3
_STOPS = tuple(".!?。！？")


class Decoder(Protocol):
    language: str

    def __call__(self, window: Window) -> list[Guess]:
        """The words after the settled ones. There are none if the language has just changed."""


class Heard(NamedTuple):
    settled: list[Word]
    """Words that could wait no longer for `Recogniser.settle`. Each is given once."""
    tentative: list[Word]
    """All the words after those. They may change."""
    now: float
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
        self._start = self._done = self._last_speech = self._last_pass = time
        self._earlier: deque[Guess] = deque(maxlen=_EARLIER_WORDS)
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
        self._shorten()
        self._window = np.concatenate([self._window, samples])
        self._activity.add(samples)
        speech = self._activity.spoken(self._done, self.now)
        self._last_speech = max([self._last_speech, *speech[-1:]])
        language, ended = self._decoder.language, []
        news = len(samples) and self._last_pass < self._last_speech + _BREATH
        if news and (self._tentative or Activity.seconds(speech) >= _SYLLABLE):
            if not self._settled and speech:
                self._cut(speech[0] - _TIMING_ERROR)
            guesses = self._guesses()
            if self._decoder.language != language:
                ended = self._end_language()
                guesses = self._guesses_afresh()
            # Whisper may take the words that it is given for its whole answer, and stop.
            elif not guesses and self._settled and Activity.seconds(speech) > _LONG_WORD:
                guesses = self._guesses_afresh()
            self._tentative, self._last_pass = guesses or self._tentative, self.now
        if ended and not last:
            return Heard(ended, [], self.now, 0, language)
        words = [guess.word for guess in self._tentative]
        # After a long pause, Whisper is not told how the text before it ended.
        opens = not self._settled and self._last_word.endswith(_STOPS)
        if words and opens and words[0].text.islower():
            capital = re.sub(r"\w", lambda letter: letter[0].upper(), words[0].text, count=1)
            words[0] = words[0]._replace(text=capital)
        count = sum(last or self.now - word.end > _SLOW_LINE for word in words)
        self.settle(count)
        self._done = self.now if last else self._done
        silence = self.now - self._last_speech
        settled = ended + words[:count]
        return Heard(settled, words[count:], self.now, silence, self._decoder.language)

    def settle(self, count: int) -> None:
        """The first `count` tentative words will not change, nor be given again."""
        if count:
            self._settled += self._tentative[:count]
            del self._tentative[:count]
            last = self._settled[-1].word
            self._done, self._last_word = last.end, last.text

    def _phrase_start(self) -> float:
        """Where speech began after the last pause, or a line ago at most."""
        speech = self._activity.spoken(max(self._start, self.now - _SLOW_LINE), self.now)
        resumed = (b for a, b in pairwise(speech) if b - a > _TIMING_ERROR)
        return max([*speech[:1], *resumed], default=self.now)

    def _end_language(self) -> list[Word]:
        """Settle the words before this phrase, if their language was more than a first guess."""
        edge = self._phrase_start() if self._settled or self._earlier else 0
        words = [word for word, _ in self._tentative if word.end <= edge]
        self.settle(len(words))
        self._tentative = []
        return words

    def _guesses_afresh(self) -> list[Guess]:
        self._cut(self._done)
        self._earlier.clear()
        return self._guesses()

    def _guesses(self) -> list[Guess]:
        unheard, phrase = self.now - self._done, self.now - self._phrase_start()
        window = Window(self._window, self._earlier, self._settled, unheard, phrase)
        guesses: list[Guess] = []
        for word, tokens in self._decoder(window):
            start, end = max(self._done, self._start + word.start), self._start + word.end
            # Whisper stretches words over pauses, and invents them where there is no speech.
            if not self._activity.spoken(min(start, end) - _TIMING_ERROR, end + _TIMING_ERROR):
                continue
            if speech := self._activity.spoken(start, end):
                resumed = (b for a, b in pairwise(speech[:-3]) if b - a > _STOP_CLOSURE)
                start = max([speech[0], *resumed])
                end = min(end, speech[-1] + Activity.seconds(speech[-1:]))
            start = max(start, guesses[-1].word.end if guesses else self._done)
            timed = word._replace(start=round(start, 3), end=round(max(start, end), 3))
            guesses.append(Guess(timed, tokens))
        return _without_loop(guesses)

    def _shorten(self) -> None:
        silence = self.now - self._last_speech
        if not self._tentative and silence >= _BREATH:
            self._done = max(self._done, self.now - _TIMING_ERROR)
        if not self._tentative and silence >= _NEW_TURN:
            self._cut(self._done)
            self._earlier.clear()
        elif self._done - self._start > _CONTEXT:
            self._cut(self._clean_edge())
        if self.now - self._done > _LONGEST_WORDLESS:
            self._cut(self.now - _SLOW_LINE)

    def _clean_edge(self) -> float:
        """A time about `_CONTEXT` before the unsettled sound, where a cut splits no word."""
        words = [guess.word for guess in (*self._settled, *self._tentative[:1])]
        edges = [
            (b.start - a.end + _TIMING_ERROR * (not a.text[-1].isalnum()), a.end, b.start)
            for a, b in pairwise(words)
            if _CONTEXT / 2 <= self._done - b.start <= _CONTEXT - _TIMING_ERROR
        ]
        _, end, start = max(edges, default=(0, self._done, self._done))
        return max(end, start - _TIMING_ERROR)

    def _cut(self, time: float) -> None:
        dropped = max(0, round((time - self._start) * RATE))
        self._window, self._start = self._window[dropped:], self._start + dropped / RATE
        gone = sum(guess.word.end <= time + 0.001 for guess in self._settled)
        self._earlier += self._settled[:gone]
        del self._settled[:gone]
        self._done = max(self._done, self._start)


def _without_loop(guesses: list[Guess]) -> list[Guess]:
    """The words up to where a pass began to loop, which shows as words that take no time."""
    for at in range(len(guesses)):
        run = guesses[at : at + _MOST_REPEATS + 1]
        if len(run) > _MOST_REPEATS and run[-1].word.end - run[0].word.start < _SYLLABLE / 2:
            return guesses[:at]
    return guesses
