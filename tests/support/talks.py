"""Stand-ins for live captions: a scripted speaker, and a clock that never waits."""

import numpy as np

from fontsearch.captions.cue import Cue
from fontsearch.captions.settings import Settings
from fontsearch.languages import language
from fontsearch.live.backlog import Backlog, Clock
from fontsearch.live.captioner import Captioner
from fontsearch.live.stylist import Stylist
from fontsearch.progress import SILENT
from fontsearch.speech import Word
from fontsearch.speech.audio import RATE
from fontsearch.speech.short_whisper import Guess
from fontsearch.speech.streaming import Recogniser

WORD_SECONDS = 0.32
_STEP = 1e-4


class FakeClock(Clock):
    def __init__(self):
        self.time = 0.0

    def now(self):
        return self.time

    def sleep(self, seconds):
        self.time += seconds


class Loudness:
    """In place of the voice detector's model: anything above zero is speech."""

    def run(self, _, given):
        return (given["input"][:, 64:].mean(axis=1) > 0).astype(float), given["h"], given["c"]


class Script:
    """Words, and pauses in seconds. Each word's sound is a level, which the decoder reads back."""

    def __init__(self, *parts, language="en", clock=None, cost=0.0):
        self.language, self._clock, self._cost = language, clock, cost
        self.words, self.longest, sound = [], 0, []
        for part in parts:
            if not isinstance(part, str):
                sound.append(np.zeros(round(part * RATE), np.float32))
                continue
            for word in part.split():
                self.words.append(" " * (language == "en") + word)
                level = len(self.words) * _STEP
                sound.append(np.full(round(WORD_SECONDS * RATE), level, np.float32))
        self.samples = np.concatenate(sound)

    def __call__(self, window):
        samples, settled = window.samples, window.settled
        if self._clock:
            self._clock.sleep(self._cost)
        self.longest = max(self.longest, len(samples) / RATE)
        levels = np.rint(samples[::160] / _STEP).astype(int)
        guesses = []
        for number in np.unique(levels[levels > (settled[-1].tokens[0] if settled else 0)]):
            frames = np.flatnonzero(levels == number)
            if frames[0] == 0 and len(frames) < 16 and frames[-1] < len(levels) - 1:
                continue
            # A word that is still being said is misheard.
            text = self.words[number - 1] if len(frames) > 15 else " um"
            guesses.append(Guess(Word(frames[0] / 100, (frames[-1] + 1) / 100, text), (number,)))
        return guesses


def judge(samples, text):
    return {"angry": 0.97, "neutral": 0.03} if "!" in text else {"angry": 0.1, "neutral": 0.9}


def styled(text):
    stylist = Stylist(Settings(), judge, SILENT)
    return stylist.settle(Cue(start=0, end=1, lines=[text]), language("en"), np.zeros(0))


def captioner_of(script, **settings):
    chosen = Settings(**settings)
    return Captioner(Recogniser(script), Stylist(chosen, judge, SILENT), chosen.whole_look)


def played(samples, clock, paced=True):
    backlog = Backlog(clock, paced=paced, capacity=np.inf)
    backlog.put(samples)
    backlog.close()
    return backlog
