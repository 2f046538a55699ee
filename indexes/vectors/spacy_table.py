"""Read the vectors of a spaCy model without spaCy."""

from pathlib import Path

import msgspec
import numpy as np

from fontsearch.words.wordtable import Vector

_MULTIPLIER = 0xC6A4A7935BD1E995
_MASK = 2**64 - 1


def murmur(text: str) -> int:
    """MurmurHash64A with seed 1, by which spaCy keys its words."""
    data = text.encode()
    whole = len(data) - len(data) % 8
    state = 1 ^ (len(data) * _MULTIPLIER & _MASK)
    for start in range(0, whole, 8):
        block = int.from_bytes(data[start : start + 8], "little") * _MULTIPLIER & _MASK
        state = (state ^ ((block ^ block >> 47) * _MULTIPLIER & _MASK)) * _MULTIPLIER & _MASK
    if data[whole:]:
        state = (state ^ int.from_bytes(data[whole:], "little")) * _MULTIPLIER & _MASK
    state = (state ^ state >> 47) * _MULTIPLIER & _MASK
    return state ^ state >> 47


def read_spacy(model: Path) -> tuple[dict[str, int], Vector]:
    """Each word's row, most frequent word first, and the rows."""
    vocab = next(model.rglob("vocab/key2row")).parent
    words = {
        murmur(word): word for word in msgspec.json.decode((vocab / "strings.json").read_bytes())
    }
    rows = msgspec.msgpack.decode((vocab / "key2row").read_bytes())
    vectors = np.load(vocab / "vectors", mmap_mode="r")
    return {words[key]: row for key, row in rows.items() if key in words}, vectors
