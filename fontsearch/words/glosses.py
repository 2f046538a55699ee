"""The bundled table of Japanese words and their English glosses, derived from EDICT.

Its sorted lines are compressed in blocks, and a block is opened only when a word falls in it.
"""

import zlib
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import NamedTuple

import msgspec

from fontsearch.packs import Arrays, Blobs, Pack, blob_arrays, json_array
from fontsearch.storage import bundled

KIND = "Japanese gloss table"
FORMAT = 1
LONGEST_STEM = 12
_BLOCK_LINES = 200


class Headword(NamedTuple):
    stem: str
    """The word without the part that inflects."""
    kind: str
    """A key of `japanese.KINDS`."""
    cost: int
    """0 for a common word, and more for one that is less likely to be meant."""
    glosses: tuple[str, ...]


def gloss_arrays(entries: Iterable[Headword]) -> Arrays:
    lines = sorted(f"{e.stem}\t{e.kind}\t{e.cost}\t{'/'.join(e.glosses)}" for e in entries)
    blocks = [lines[start : start + _BLOCK_LINES] for start in range(0, len(lines), _BLOCK_LINES)]
    packed = (zlib.compress("\n".join(block).encode(), 9) for block in blocks)
    firsts = [block[0].rpartition("\t")[0] for block in blocks]
    return {"firsts": json_array(firsts), **blob_arrays("blocks", packed)}


class Glosses:
    def __init__(self, pack: Pack) -> None:
        self._firsts: list[str] = msgspec.json.decode(pack["firsts"].data)
        blocks = Blobs(pack, "blocks")
        self._block = lru_cache(1024)(lambda at: zlib.decompress(blocks[at]).decode().split("\n"))
        self._with_stem = lru_cache(16384)(self._find)

    def starting(self, text: str) -> list[Headword]:
        """The entries whose stem starts `text`, shortest first."""
        found: list[Headword] = []
        for length in range(1, min(len(text), LONGEST_STEM) + 1):
            entries, longer = self._with_stem(text[:length])
            found += entries
            if not longer:
                break
        return found

    def _find(self, stem: str) -> tuple[list[Headword], bool]:
        """The entries of this stem, and whether a longer stem starts with it."""
        entries: list[Headword] = []
        for block in range(max(bisect_right(self._firsts, stem) - 1, 0), len(self._firsts)):
            lines = self._block(block)
            for at in range(bisect_left(lines, stem), len(lines)):
                if not lines[at].startswith(f"{stem}\t"):
                    return entries, lines[at].startswith(stem)
                _, kind, cost, glosses = lines[at].split("\t")
                entries.append(Headword(stem, kind, int(cost), tuple(glosses.split("/"))))
        return entries, False


@cache
def bundled_glosses() -> Glosses:
    path = bundled("japanese.safetensors")
    return Glosses(Pack(path, KIND, FORMAT, "install fontsearch again"))
