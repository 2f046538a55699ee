"""From sound to styled lines, at the pace of the sound."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from fontsearch.captions.cue import Cue
from fontsearch.captions.formats.cue_json import fields
from fontsearch.captions.look import Look
from fontsearch.captions.settings import Settings
from fontsearch.errors import FontsearchError
from fontsearch.languages import language
from fontsearch.linebreak import wrap
from fontsearch.live.backlog import Backlog
from fontsearch.live.lines import Lines
from fontsearch.live.stylist import Styled, Stylist
from fontsearch.progress import LOGGED, Reporter
from fontsearch.speech import WhisperTranscriber, key_phrases
from fontsearch.speech.audio import RATE, Samples
from fontsearch.speech.emotion import Listener
from fontsearch.speech.short_whisper import ShortWhisper
from fontsearch.speech.streaming import Recogniser

# In seconds: the new sound in a pass, the sound kept for judging voices, the lateness that is
# worth a warning, how long a source may stall before its last words are settled, and the least
# time between warnings.
STEP, _KEPT, _SLOW, _STALLED, _BETWEEN_WARNINGS = 0.3, 30, 3.0, 1.5, 30
_NOTHING: Samples = np.zeros(0, np.float32)
_REMEDY = "close other programs, or choose a smaller --model"


class Update(NamedTuple):
    settled: list[Styled]
    """New lines, which never change."""
    tentative: Styled | None
    """The words after the last settled line."""


def json_fields(cue: Cue, *, final: bool) -> dict[str, Any]:
    """A cue as in the cue file, less what only serves to style it again."""
    return {key: value for key, value in fields(cue).items() if key != "origin"} | {"final": final}


class Captioner:
    def __init__(self, recogniser: Recogniser, stylist: Stylist, look: Look) -> None:
        self._recogniser, self._stylist, self._lines = recogniser, stylist, Lines(look)
        self._sound = _NOTHING

    @classmethod
    def open(
        cls,
        settings: Settings,
        whisper: WhisperTranscriber | None = None,
        reporter: Reporter = LOGGED,
        *,
        embeddable: bool = False,
    ) -> "Captioner":
        """Load every model now, so that the first words do not wait for one."""
        listener = Listener(settings.language)
        stylist = Stylist(settings, listener, reporter, embeddable=embeddable)
        decoder = ShortWhisper(whisper or WhisperTranscriber(), settings.language)
        spoken = language(decoder.language)
        if spoken.break_model:
            sample = spoken.probe or "Good morning, and welcome to all of you who have come today."
            stylist.prepare(spoken, sample)
            wrap(sample, spoken.code)
            listener(np.zeros(RATE, np.float32), sample, final=False)
            key_phrases([sample])
        return cls(Recogniser(decoder), stylist, settings.whole_look)

    @property
    def seconds(self) -> float:
        """How much sound has been heard or skipped."""
        return self._recogniser.now

    def hear(self, samples: Samples, *, last: bool = False) -> Update:
        """With `last`, all that has been heard is settled. More may still follow."""
        self._sound = np.concatenate([self._sound[-_KEPT * RATE :], samples])
        heard = self._recogniser.hear(samples, last=last)
        cues, rest, used = self._lines.add(heard, last=last)
        self._recogniser.settle(used)
        spoken = self._lines.language
        settled = [self._stylist.settle(cue, spoken, self._clip(cue)) for cue in cues]
        return Update(settled, self._stylist.preview(rest, spoken) if rest else None)

    def skip(self, seconds: float) -> Update:
        update = self.hear(_NOTHING, last=True)
        self._recogniser.skip(seconds)
        self._sound = _NOTHING
        return update

    def _clip(self, cue: Cue) -> Samples:
        origin = self.seconds - len(self._sound) / RATE
        first, last = (max(0, round((time - origin) * RATE)) for time in (cue.start, cue.end + 0.1))
        return self._sound[first:last]


def follow(backlog: Backlog, captioner: Captioner, reporter: Reporter = LOGGED) -> Iterator[Update]:
    """Caption all the sound that comes. A slow machine hears more of it in each pass."""
    warn_from = 0.0
    try:
        while (chunk := backlog.take(STEP)) is not None:
            if chunk.skipped:
                reporter.note(
                    f"this machine is too slow, so {chunk.skipped:.0f} s of sound were skipped "
                    f"to catch up; {_REMEDY}"
                )
                yield captioner.skip(chunk.skipped)
            if len(chunk.samples):
                if chunk.late > _SLOW and captioner.seconds >= warn_from:
                    warn_from = captioner.seconds + _BETWEEN_WARNINGS
                    reporter.note(
                        f"this machine is slow, and the captions are {chunk.late:.0f} s behind; "
                        f"{_REMEDY}"
                    )
                yield captioner.hear(chunk.samples)
            elif chunk.late > _STALLED:
                yield captioner.hear(_NOTHING, last=True)
    except FontsearchError:
        # A source that fails must not take its last words with it.
        yield captioner.hear(_NOTHING, last=True)
        raise
    yield captioner.hear(_NOTHING, last=True)
