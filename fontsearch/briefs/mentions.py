"""Find the stretches of a phrase that spell a typeface's name. The network judges them."""

import re
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cache, cached_property
from typing import Any, NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray

from fontsearch.packs import Arrays, json_array
from fontsearch.tags import family_key, slug
from fontsearch.words import Vectors

LONGEST_NAME = 7
"""In words."""
EVERYDAY_WORDS, COMMON_ENDING = 12_000, 5


class Name(NamedTuple):
    text: str
    target: int
    """Whatever the owner of the table finds the typeface by."""
    fame: float
    """From 0 to 1. Above 0, a telling part of the name will do, and typos in it are mended."""


class Match(NamedTuple):
    table: "NameTable"
    target: int
    whole: bool
    fame: float


class Mention(NamedTuple):
    start: int
    end: int
    matches: list[Match]
    """The likeliest first."""


def _hash(key: str) -> int:
    data = key.encode(errors="replace")
    return zlib.crc32(data) << 31 ^ zlib.adler32(data)


def _hashes(keys: Iterable[str]) -> NDArray[np.int64]:
    return np.fromiter(map(_hash, keys), np.int64)


def name_arrays(names: Iterable[Name], vectors: Vectors) -> Arrays:
    names = list(names)
    # A word such as gothic or grotesk ends the names of many makers.
    pairs = {
        (w[0], word) for n in names if n.fame and (w := n.text.lower().split()) for word in w[1:]
    }
    makers = Counter(word for _, word in pairs)

    @cache
    def is_telling(word: str) -> bool:
        """Rare enough to stand for a name, as bebas is."""
        return (
            len(word) > 3
            and makers[word] < COMMON_ENDING
            and (vectors.rank(word) or EVERYDAY_WORDS) >= EVERYDAY_WORDS
        )

    rows, spellings = [], set[str]()
    for text, target, fame in names:
        rows.append((_hash(family_key(text)), False, -fame, target))
        if fame:
            words = slug(re.sub("(?<=[a-z]{3})(?=[A-Z])", " ", text)).split("-")
            spellings.update(words, [family_key(text)])
            parts = [words[:end] for end in range(2, len(words))]
            parts += [
                part
                for part in (words[:1], *(words[1:end] for end in range(2, len(words) + 1)))
                if len(words) > 1 and any(map(is_telling, part))
            ]
            rows += [(_hash("".join(part)), True, -fame, target) for part in parts]
    rows.sort()
    return {
        "lookup.hashes": np.array([row[0] for row in rows], np.int64),
        "lookup.whole": np.array([not row[1] for row in rows], bool),
        "lookup.fame": np.array([-row[2] for row in rows], np.float16),
        "lookup.targets": np.array([row[3] for row in rows], np.int32),
        "lookup.spellings": json_array(sorted(each for each in spellings if each.isascii())),
    }


class NameTable:
    def __init__(self, array: Callable[[str], NDArray[Any]]) -> None:
        self._array = array
        self._hashes = array("lookup.hashes")

    @cached_property
    def spellings(self) -> list[str]:
        return msgspec.json.decode(self._array("lookup.spellings").data, type=list[str])

    @cached_property
    def _columns(self) -> list[NDArray[Any]]:
        return [self._array(f"lookup.{name}") for name in ("targets", "whole", "fame")]

    def look_up(self, keys: Sequence[str]) -> dict[str, list[Match]]:
        """The matches of those `family_key`s that have any."""
        return {keys[place]: found for place, found in self.by_hash(_hashes(keys)).items()}

    def by_hash(self, wanted: NDArray[np.int64]) -> dict[int, list[Match]]:
        starts, ends = (self._hashes.searchsorted(wanted + step) for step in (0, 1))
        return {
            place: [
                Match(self, *row)
                for row in zip(*(each[span].tolist() for each in self._columns), strict=True)
            ]
            for place in (ends > starts).nonzero()[0].tolist()
            for span in [slice(starts[place], ends[place])]
        }


def find_mentions(words: Sequence[str], tables: Sequence[NameTable]) -> list[Mention]:
    """The longest name at each place, from left to right. Earlier tables lead."""
    keys = [re.sub(r"\W", "", family_key(word)) for word in words]
    spans = [
        (start, end)
        for start in range(len(words))
        for end in range(min(start + LONGEST_NAME, len(words)), start, -1)
    ]
    wanted = _hashes("".join(keys[start:end]) for start, end in spans)
    found = [table.by_hash(wanted) for table in tables]
    mentions: list[Mention] = []
    for place in sorted(set().union(*found)):
        start, end = spans[place]
        if not mentions or start >= mentions[-1].end:
            matches = [match for each in found for match in each.get(place, ())]
            mentions.append(Mention(start, end, sorted(matches, key=lambda m: not m.whole)))
    return mentions
