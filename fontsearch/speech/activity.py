"""Where there is speech in sound that is still arriving."""

import numpy as np

from fontsearch.speech.audio import RATE, Samples

_FRAME, _CONTEXT = 512, 64
_STEP = _FRAME / RATE
# Speech begins above the first chance, and goes on until it falls under the second.
_BEGINS, _ENDS = 0.5, 0.3
_KEPT_FRAMES = round(60 / _STEP)


class Activity:
    """Silero's detector, with its state carried from block to block. Times are in seconds."""

    def __init__(self, start: float = 0.0) -> None:
        from faster_whisper.vad import get_vad_model

        self._session = get_vad_model().session
        self._state = {name: np.zeros((1, 1, 128), np.float32) for name in "hc"}
        self._rest: Samples = np.zeros(_CONTEXT, np.float32)
        self._start, self._frames = start, [False]

    def add(self, samples: Samples) -> None:
        held = np.concatenate([self._rest, samples])
        count = (len(held) - _CONTEXT) // _FRAME
        self._rest = held[count * _FRAME :]
        if not count:
            return
        frames = np.lib.stride_tricks.sliding_window_view(held, _CONTEXT + _FRAME)[::_FRAME]
        chances, *state = self._session.run(None, {"input": frames.copy(), **self._state})
        self._state = dict(zip("hc", state, strict=True))
        for chance in chances.ravel().tolist():
            self._frames.append(chance > (_ENDS if self._frames[-1] else _BEGINS))
        if (excess := len(self._frames) - _KEPT_FRAMES) > 0:
            del self._frames[:excess]
            self._start += excess * _STEP

    def spoken(self, start: float, end: float) -> list[float]:
        """The times of the frames of speech between two times."""
        # The list opens with one frame from before the start.
        first, last = (max(0, round((time - self._start) / _STEP) + 1) for time in (start, end))
        frames = enumerate(self._frames[first:last], first - 1)
        return [self._start + at * _STEP for at, speech in frames if speech]

    @staticmethod
    def seconds(frames: list[float]) -> float:
        return len(frames) * _STEP
