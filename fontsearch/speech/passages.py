"""Find the speech in a recording, and pack it into windows that Whisper hears at once."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np

from fontsearch.speech.audio import RATE, Samples

_WINDOW = 30 * RATE
_BUFFER = 90 * RATE
_MARGIN_SECONDS = 0.25
SLACK_SECONDS = 0.6
"""Whisper may time a last word this early. Handed the sound after it, it invents a word."""


class Passage(NamedTuple):
    """Speech between two pauses, with a margin of quiet on each side."""

    start: float
    samples: Samples

    @property
    def seconds(self) -> float:
        return len(self.samples) / RATE


def passages(blocks: Iterable[Samples]) -> Iterator[Passage]:
    from faster_whisper.vad import VadOptions, get_speech_timestamps

    options = VadOptions(
        # Whispered and tearful speech falls under the usual 0.5.
        threshold=0.4,
        max_speech_duration_s=_WINDOW / RATE - 1,
        min_silence_duration_ms=300,
        speech_pad_ms=round(_MARGIN_SECONDS * 1000),
    )
    held, length, offset = [np.zeros(0, np.float32)], 0, 0
    for block in chain(blocks, [None]):
        if block is not None:
            held.append(block)
            length += len(block)
            if length < _BUFFER:
                continue
        samples = np.concatenate(held)
        spans = get_speech_timestamps(samples, options)
        used = max(0, length - RATE)
        # Speech that reaches the end of the buffer may go on, so it is heard again with the rest.
        while block is not None and spans and spans[-1]["end"] > length - RATE:
            used = min(used, spans.pop()["start"])
        for span in spans:
            yield Passage(
                (offset + span["start"]) / RATE, samples[span["start"] : span["end"]].copy()
            )
        held, length, offset = [samples[used:]], length - used, offset + used


def fit_window(held: Iterable[Passage]) -> bool:
    return sum(len(passage.samples) for passage in held) <= _WINDOW


def cut_after(
    window: list[Passage], number: int, time: float
) -> tuple[list[Passage], list[Passage]]:
    """The passages before and after a time, which is in the passage of that `number`."""
    start, samples = window[number]
    at = round((time - start) * RATE)
    if len(samples) - at < (_MARGIN_SECONDS + SLACK_SECONDS) * RATE:
        return window[: number + 1], window[number + 1 :]
    head, tail = Passage(start, samples[:at]), Passage(time, samples[at:])
    return [*window[:number], head], [tail, *window[number + 1 :]]


class Joined:
    """Passages end to end, and the way back from times in the join to times in the recording."""

    def __init__(self, window: list[Passage]) -> None:
        self._window = window
        self.samples = np.concatenate([passage.samples for passage in window])
        self.edges = np.cumsum([0, *(passage.seconds for passage in window)])
        self.speech_end = float(self.edges[-1]) - _MARGIN_SECONDS

    def place(self, start: float, end: float) -> tuple[int, float, float]:
        """A word's passage, and its start and end in the recording."""
        # Whisper stretches a word back over the pause before it, so its end is the better guide.
        anchor = max((start + end) / 2, end - _MARGIN_SECONDS)
        number = int(np.searchsorted(self.edges[1:-1], anchor))
        passage = self._window[number]
        inside = np.clip(np.array([start, end]) - self.edges[number], 0, passage.seconds)
        start, end = (passage.start + inside).round(3).tolist()
        return number, start, end
