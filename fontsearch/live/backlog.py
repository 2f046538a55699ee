"""The sound that has arrived and is not yet heard, and how late it is."""

import math
import time
from collections import deque
from collections.abc import Iterable
from threading import Thread
from typing import NamedTuple

import numpy as np

from fontsearch.speech.audio import RATE, Samples

_BLOCK = RATE // 20
_POLL = 0.02
# In seconds: the most that is held, the most that one pass hears, and the lateness at which sound
# is dropped.
_CAPACITY, _MOST, _TOO_LATE = 60.0, 4.0, 8.0


class Clock:
    """Real time. Benchmarks and tests hand in another."""

    def now(self) -> float:
        return time.monotonic()

    def sleep(self, seconds: float) -> None:
        time.sleep(seconds)


class Chunk(NamedTuple):
    samples: Samples
    skipped: float = 0.0
    """Seconds of sound before it that were dropped, to catch up."""
    late: float = 0.0
    """How long its start has waited. With no samples, how long the source has been overdue."""


class Backlog:
    """One thread puts sound in, and another takes it out.

    A block is due when it would have ended, had it been spoken as it arrived. So sound that comes
    faster than speech is never late, and none of it is dropped. If `paced`, no block is given out
    before it is due.
    """

    def __init__(
        self, clock: Clock | None = None, *, paced: bool = False, capacity: float = _CAPACITY
    ) -> None:
        self._clock, self._paced, self._capacity = clock or Clock(), paced, capacity
        self._blocks: deque[tuple[float, Samples]] = deque()
        self._due: float | None = None
        self._added = self._removed = 0
        self._error: Exception | None = None
        self._stopped = math.inf
        self.closed = False

    def put(self, samples: Samples) -> None:
        """Waits while the backlog is full."""
        for at in range(0, len(samples), _BLOCK):
            while self._added - self._removed > self._capacity * RATE and not self.closed:
                time.sleep(_POLL)
            if self.closed:
                return
            block = samples[at : at + _BLOCK]
            seconds, now = len(block) / RATE, self._clock.now()
            if self._due is None:
                self._due = now
            self._due = max(self._due + seconds, now)
            self._added += len(block)
            self._blocks.append((self._due, block))

    def fill(self, blocks: Iterable[Samples]) -> None:
        """Put in all that a source gives, from a thread of its own, and then close."""

        def work() -> None:
            try:
                for block in blocks:
                    self.put(block)
                    if self.closed:
                        break
            except Exception as error:
                self._error = error
            self.close()

        Thread(target=work, daemon=True).start()

    def close(self) -> None:
        """No more is put in. What is there can still be taken."""
        self.closed = True

    def stop(self) -> None:
        """End with the sound that has been spoken by now. A signal handler may call it."""
        self.closed, self._stopped = True, self._clock.now()

    def take(self, seconds: float, most: float = _MOST) -> Chunk | None:
        """Wait for `seconds` of sound, but not for much longer than that. None is the end."""
        deadline = self._clock.now() + 2 * seconds
        while not self._has(seconds) and self._clock.now() < deadline:
            self._clock.sleep(_POLL)
        if self.closed and (not self._blocks or self._blocks[0][0] > self._stopped):
            if self._error and self._stopped == math.inf:
                raise self._error
            return None
        now, skipped = self._clock.now(), 0
        if self._blocks and now - self._blocks[0][0] > _TOO_LATE:
            while len(self._blocks) > 1 and now - self._blocks[0][0] > 1:
                skipped += len(self._pop())
        late = now - (self._blocks[0][0] if self._blocks else self._due or now)
        parts, length = [np.zeros(0, np.float32)], 0
        while self._blocks and length < most * RATE:
            if self._paced and self._blocks[0][0] > now:
                break
            parts.append(self._pop())
            length += len(parts[-1])
        return Chunk(np.concatenate(parts), skipped / RATE, max(0.0, late))

    def _has(self, seconds: float) -> bool:
        if self._paced and self._blocks:
            return self._blocks[0][0] + seconds - _BLOCK / RATE <= self._clock.now()
        return self.closed or self._added - self._removed >= seconds * RATE

    def _pop(self) -> Samples:
        _, block = self._blocks.popleft()
        self._removed += len(block)
        return block
