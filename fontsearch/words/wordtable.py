"""A table of word vectors held in flat arrays, so that opening one builds nothing."""

import re
import unicodedata
import zlib
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fontsearch.packs import Arrays, Pack

Vector = NDArray[np.float32]

_PREFIX = "words."
# These grow with the vectors, so they are checked a row at a time instead of on opening.
_BY_ROW = ("values", "checks")
_WHOLE = ("text", "starts", "hashes", "by_hash", "rows", "scales", "curated")
_IGNORED = re.compile("[-_ \u0300-\u036f]")


class Spelling(NamedTuple):
    spelling: str
    row: int


def fold(word: str) -> str:
    """`word` without its case, accents and separators: Sci-Fi, sci_fi and scifi fold alike."""
    return _IGNORED.sub("", unicodedata.normalize("NFKD", word).casefold())


def _hash(folded: str) -> int:
    return zlib.crc32(folded.encode(errors="replace"))


class WordTable:
    """Spelling n names row n, and any spellings after the last row are aliases.

    A curated table has one row for all the spellings and the plural of a word, and lists which
    runs of words are compounds. Any other table is taken as it came.
    """

    def __init__(self, arrays: Arrays, pack: Pack | None = None) -> None:
        self._arrays, self._pack = arrays, pack
        self._values, self._checks = arrays["values"], arrays["checks"]
        self._scales = arrays["scales"]
        # Memory views give plain integers, several times faster than arrays do.
        self._text, self._starts = arrays["text"].data, _integers(arrays["starts"])
        self._hashes, self._by_hash = _integers(arrays["hashes"]), _integers(arrays["by_hash"])
        self._rows = _integers(arrays["rows"])
        self.curated = bool(arrays["curated"].item())
        self.size: int = self._values.shape[0]
        self.dimensions: int = self._values.shape[1]

    @classmethod
    def build(
        cls, words: Sequence[str], vectors: Vector, aliases: Mapping[str, int] | None = None
    ) -> "WordTable":
        """`words` are most frequent first. With `aliases`, the table is curated and in int8."""
        spellings = [*words, *(aliases or {})]
        lines = [f"{spelling}\n".encode(errors="replace") for spelling in spellings]
        hashes = np.array([_hash(fold(spelling)) for spelling in spellings], np.uint32)
        by_hash = np.argsort(hashes, kind="stable").astype(np.uint32)
        scales = np.empty(0, np.float32)
        values: NDArray[np.generic] = np.ascontiguousarray(vectors, np.float32)
        if aliases is not None:
            scales = (np.abs(vectors).max(axis=1) / 127).astype(np.float32)
            values = np.rint(vectors / scales[:, None]).astype(np.int8, order="C")
        return cls(
            {
                "values": values,
                "checks": np.array([zlib.crc32(row) for row in values], np.uint32),
                "text": np.frombuffer(b"".join(lines), np.uint8),
                "starts": np.cumsum([0, *map(len, lines)], dtype=np.uint32),
                "hashes": hashes[by_hash],
                "by_hash": by_hash,
                "rows": np.array(list((aliases or {}).values()), np.uint32),
                "scales": scales,
                "curated": np.array([aliases is not None]),
            }
        )

    @classmethod
    def from_pack(cls, pack: Pack) -> "WordTable":
        arrays = {name: pack[_PREFIX + name] for name in _WHOLE}
        return cls(arrays | {name: pack.unchecked(_PREFIX + name) for name in _BY_ROW}, pack)

    def arrays(self) -> Arrays:
        return {_PREFIX + name: array for name, array in self._arrays.items()}

    def spelling(self, position: int) -> str:
        return str(self._text[self._starts[position] : self._starts[position + 1] - 1], "utf-8")

    def spellings(self) -> list[str]:
        return str(self._text, "utf-8").split("\n")[:-1]

    def entries(self, word: str) -> list[Spelling]:
        """Every entry that folds as `word` does, most frequent first."""
        folded = fold(word)
        wanted, found = _hash(folded), []
        place = bisect_left(self._hashes, wanted)
        while place < len(self._hashes) and self._hashes[place] == wanted:
            position = self._by_hash[place]
            spelling = self.spelling(position)
            if spelling == folded or fold(spelling) == folded:
                row = position if position < self.size else self._rows[position - self.size]
                found.append(Spelling(spelling, row))
            place += 1
        return found

    def vector(self, row: int) -> Vector:
        """The raw vector, read-only because callers share it."""
        values = self._values[row]
        if self._pack and zlib.crc32(values) != self._checks.item(row):
            return WordTable.from_pack(self._pack.repaired()).vector(row)
        vector: Vector = values * self._scales[row] if self.curated else values.copy()
        vector.flags.writeable = False
        return vector


def _integers(array: NDArray[np.uint32]) -> memoryview:
    return np.require(array, np.uint32, "A").data
