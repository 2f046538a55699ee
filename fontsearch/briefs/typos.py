"""Find the word that is one slip from a typo, without measuring the distance to every word."""

from collections.abc import Sequence

import numpy as np

from fontsearch.words.spelling import SHORTEST_WORD, near_spellings


class Spellings:
    def __init__(self, words: Sequence[str]) -> None:
        self.words = words
        text = "\n".join(["", *words, ""]).encode("ascii", "replace")
        letters = np.frombuffer(text, np.uint8)
        breaks = np.flatnonzero(letters == ord("\n"))
        self._lengths = (np.diff(breaks) - 1).astype(np.int16)
        self._first, self._second = (letters.take(breaks[:-1] + n, mode="clip") for n in (1, 2))
        self._last, self._before_last = (letters[breaks[1:] - n] for n in (1, 2))

    def one_slip_from(self, word: str) -> str | None:
        """The likeliest. `word` is of ASCII letters."""
        if len(word) < SHORTEST_WORD:
            return None
        # A slip spares the first two letters or the last two, unless it swaps the middle of four.
        starts, ends = self._first == ord(word[0]), self._last == ord(word[-1])
        possible = starts & (self._second == ord(word[1]))
        possible |= ends & (self._before_last == ord(word[-2]))
        if len(word) == 4:
            possible |= starts & ends
        possible &= (self._lengths >= len(word) - 1) & (self._lengths <= len(word) + 1)
        near = near_spellings(word, [self.words[n] for n in possible.nonzero()[0].tolist()])
        return near[0][1] if near and near[0][0] <= 1 else None
