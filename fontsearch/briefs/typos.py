"""What a brief's unknown words were meant to be."""

import re
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from fontsearch.briefs.mentions import NameTable
from fontsearch.tags import family_key
from fontsearch.words import Vectors
from fontsearch.words.spelling import SHORTEST_WORD, near_spellings


class Spellings:
    """Finds the word that is one slip from a typo, without measuring the distance to each."""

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


class Typos:
    def __init__(self, vectors: Vectors, known: Sequence[str], tables: Sequence[NameTable]) -> None:
        """`known` holds the words of the training briefs."""
        self._vectors, self._known, self._tables = vectors, known, tables

    def corrections(self, sentence: str, words: Sequence[str]) -> dict[str, str]:
        """A capital in mid-sentence may mark a name, which takes more to pass for a typo."""
        found = {}
        for word in (word for word in words if word.isascii() and word.isalpha()):
            is_name = word.istitle() and not (
                sentence.istitle() or sentence.strip().startswith(word)
            )
            if meant := self._meant(word.lower(), is_name):
                found[word] = meant
        return found

    def name(self, phrase: str) -> dict[str, str]:
        """For a phrase that is one slip from a name, though its words are too short to mend."""
        key = family_key(phrase)
        meant = self._names.one_slip_from(key) if key.isascii() and key.isalpha() else None
        return {phrase: meant} if meant else {}

    def _meant(self, word: str, is_name: bool) -> str | None:
        meant = self._expected.one_slip_from(word)
        if is_name:
            return meant if meant and meant[0] == word[0] else None
        # Two slips from an expected word, it is more likely one slip from an everyday word.
        if meant := meant or self._everyday.one_slip_from(word):
            return meant
        # If it starts otherwise too, it is a word of its own, as relaunching is.
        near = near_spellings(word, self._expected.words)
        return next((each for _, each in near if each[0] == word[0]), None)

    @cached_property
    def _names(self) -> Spellings:
        return Spellings([word for table in self._tables for word in table.spellings])

    @cached_property
    def _expected(self) -> Spellings:
        """The words of briefs and of typefaces' names: what a typo here most likely meant."""
        words = [each for each in self._known if each.isalpha() and each.isascii()]
        return Spellings([*words, *self._names.words])

    @cached_property
    def _everyday(self) -> Spellings:
        return Spellings(self._vectors.spellings)


def corrected(text: str, corrections: dict[str, str]) -> str:
    by_word = re.sub("[A-Za-z]+", lambda word: corrections.get(word[0], word[0]), text)
    return corrections.get(text, by_word)
