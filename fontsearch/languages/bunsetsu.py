"""Cut Japanese into bunsetsu, a content word with its particles, without a dictionary.

A linear model rates each place from the runs of characters around it. Its weights are integers,
so a rating never depends on how much text is rated at once.
"""

from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from fontsearch.languages.scripts import full_widths
from fontsearch.languages.units import NO_BREAK_SPACES, Delivery, Unit, joined, may_break, runs
from fontsearch.packs import Pack
from fontsearch.storage import bundled

BEHIND, AHEAD = 5, 3
BITS = 19
SCALE = 32
"""A rating is log odds times this, and a bunsetsu starts where it is positive."""
KIND, FILE, FORMAT = "phrase model", "linebreak-phrases.pack", 1

# The classes of character below are part of the trained model, so they follow no Unicode version.
# Which of the eight characters a feature reads: c the character itself, s only its script.
_FEATURES = """
    ........ ..c..... ...c.... ....c... .....c.. ......c. .......c ..cc.... ...cc... ....cc..
    .....cc. ......cc .ccc.... ..ccc... ...ccc.. ....ccc. .....ccc .cccc... ..cccc.. ...cccc.
    ....cccc ccccc... ....ss.. ...sss.. ....sss. ...ssss. ..ssssss ssssss.. ....cs.. ....sc..
    ...scs.. ...ccs.. ..cccs.. ..sccs.. ....scc. ....sccc ....scs. ....csss .....scc .....scs
    ...sscs. ....sscc
"""
_SCRIPTS = [ord(first) for first in "!0:A[a{、々〆ぁ゗ァ・ーヽ㐀ꀀ０：Ａ［ａ｛ｦﾠ"]
_SCRIPT_OF = np.array([int(digit) for digit in "012131311614151516121313151"], np.uint64)
_STAND_INS = np.array([0, 0, ord("0"), ord("A"), 0, 0, 0], np.uint64)
_HIRAGANA = range(ord("ぁ"), ord("ゖ") + 1)
_KEPT_GAPS = {"", "\u3000", *NO_BREAK_SPACES}
_OPENING = "「『［[“"
_SPACE_RATING = 2 * SCALE
_COMMA_PAUSE = 0.35


@cache
def _mixers() -> tuple[NDArray[np.uint64], NDArray[np.uint64]]:
    used = [[mark == kind for kind in "cs" for mark in feature] for feature in _FEATURES.split()]
    factors = [pow(0x9E3779B97F4A7C15, power + 1, 2**64) for power in range(17 * len(used))]
    table = np.array(factors, np.uint64).reshape(17, -1)
    return table[1:] * np.array(used).T, table[0]


def features(text: str) -> NDArray[np.uint64]:
    """The weights' slots for each place with BEHIND characters before it and AHEAD after."""
    codes = np.fromiter(map(ord, text), np.uint64, len(text))
    scripts = _SCRIPT_OF[np.searchsorted(_SCRIPTS, codes, "right")]
    codes = np.where(_STAND_INS[scripts], _STAND_INS[scripts], codes)
    windows = sliding_window_view(np.stack([codes, scripts], 1), BEHIND + AHEAD, 0)
    factors, salts = _mixers()
    hashes: NDArray[np.uint64] = windows.reshape(len(windows), -1) @ factors + salts
    return hashes >> np.uint64(64 - BITS)


@cache
def bundled_weights() -> NDArray[np.int8]:
    return Pack(bundled(FILE), KIND, FORMAT, "install fontsearch again")["weights"]


class Bunsetsu:
    """A splitter for Japanese. A bunsetsu wider than the line is cut at its least bad place."""

    def __init__(self, width: float) -> None:
        self._width = width
        self._context = " " * BEHIND
        self._gap = ""
        self._waiting: list[Unit] = []  # Single characters, short of context to be rated.
        self._current: list[Unit] = []
        self._used = 0.0
        self._places: list[tuple[int, int]] = []  # Rating and position of possible cuts.

    def push(self, text: str, delivery: Delivery) -> list[Unit]:
        for position, run in enumerate(runs(text)):
            if position % 2:
                self._gap = self._gap or run[0]
                continue
            for char in run:
                self._waiting.append(Unit(char, self._gap, delivery))
                self._gap = ""
                if delivery.pause:
                    delivery = delivery._replace(pause=0.0)
        return self._rate("")

    def finish(self) -> list[Unit]:
        return self._rate(" " * (AHEAD - 1)) + self._cut(len(self._current))

    def _rate(self, padding: str) -> list[Unit]:
        text = self._context + "".join([char.text for char in self._waiting]) + padding
        if len(text) < BEHIND + AHEAD:
            return []
        ratings = bundled_weights()[features(text)].sum(1).tolist()
        ready, self._waiting = self._waiting[: len(ratings)], self._waiting[len(ratings) :]
        self._context = text[len(ratings) : len(ratings) + BEHIND]
        return [unit for pair in zip(ready, ratings, strict=True) for unit in self._extend(*pair)]

    def _extend(self, char: Unit, rating: int) -> list[Unit]:
        units = []
        if self._current:
            last = self._current[-1]
            if may_break(last.text, char.text, bool(char.gap)):
                rating += _hint(last, char)
                if rating > 0 or self._used > self._width:
                    units = self._cut(len(self._current))
                else:
                    self._places.append((rating, len(self._current)))
            if char.gap not in _KEPT_GAPS:
                # A line end in the input separates Latin words, and nothing else.
                latin = last.text.isascii() and char.text.isascii()
                char.gap = " " if char.gap != "\n" or latin else ""
        self._used += full_widths(char.gap * bool(self._current) + char.text)
        self._current.append(char)
        while self._used > self._width and self._places:
            units += self._cut(max(self._places)[1])
        return units

    def _cut(self, count: int) -> list[Unit]:
        done, self._current = self._current[:count], self._current[count:]
        self._places = [(rating, at - count) for rating, at in self._places if at > count]
        self._used = full_widths(joined(self._current))
        if not done:
            return []
        delivery = done[-1].delivery._replace(pause=done[0].delivery.pause)
        return [Unit(joined(done), done[0].gap, delivery)]


def _hint(last: Unit, char: Unit) -> int:
    """What spaces, quotation marks and the recogniser add to the rating before `char`."""
    if char.gap and ord(last.text) in _HIRAGANA and not char.text.isascii():
        # Subtitlers and recognisers write a space for a comma.
        if char.gap != "\n":
            char.delivery = char.delivery._replace(pause=max(char.delivery.pause, _COMMA_PAUSE))
        return 2 * _SPACE_RATING
    if char.delivery.pause >= _COMMA_PAUSE or char.delivery[1:] != last.delivery[1:]:
        return 100 * SCALE
    if char.text in _OPENING and ord(last.text) in _HIRAGANA:
        return 100 * SCALE
    return _SPACE_RATING if char.gap and ord(char.text) not in _HIRAGANA else 0
