"""Sets of characters, kept as sorted half-open ranges: start, end, start, end..."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import chain, filterfalse

from fontsearch.records import Font, FontFile

NATIONAL_SETS = {
    "jis-x-0208-1": ("euc_jp", 0xB0A1, 0xCFD3),
    "jis-x-0208-2": ("euc_jp", 0xD0A1, 0xF4A6),
    "gb-2312-1": ("gb2312", 0xB0A1, 0xD7F9),
    "gb-2312-2": ("gb2312", 0xD8A1, 0xF7FE),
    "big5-1": ("big5", 0xA440, 0xC67E),
    "big5-2": ("big5", 0xC940, 0xF9D5),
    "ks-x-1001": ("euc_kr", 0xB0A1, 0xC8FE),
}
"""Each level of ideographs, and Korea's syllables: a codec, and the first and last code in it."""
_SPACE_OR_SELECTOR = re.compile(r"[\s\ufe00-\ufe0f\U000e0100-\U000e01ef]")


def to_ranges(code_points: Iterable[int]) -> list[int]:
    ranges: list[int] = []
    for point in sorted(set(code_points)):
        if ranges and ranges[-1] == point:
            ranges[-1] += 1
        else:
            ranges += point, point + 1
    return ranges


def from_ranges(characters: Sequence[int]) -> Iterator[int]:
    for start, end in zip(characters[::2], characters[1::2], strict=True):
        yield from range(start, end)


@cache
def national_set(name: str) -> frozenset[int]:
    codec, first, last = NATIONAL_SETS[name]
    decoded = (code.to_bytes(2).decode(codec, "ignore") for code in range(first, last + 1))
    return frozenset(ord(each) for each in decoded if not each.isascii())


def stated_characters(font: Font, file: FontFile | None) -> tuple[list[int], list[str]]:
    """Ranges and national sets: the file's own if it was read, and otherwise the family's."""
    if file and file.characters:
        return file.characters, []
    return font.characters, font.character_sets


def is_slice(points: set[int], held: set[int]) -> bool:
    """Another format or release of a font has few characters that are not `held` already."""
    return len(points - held) > len(points) / 2


def contains(characters: Sequence[int], code_point: int) -> bool:
    return bisect_right(characters, code_point) % 2 == 1


def is_invisible(character: str) -> bool:
    """White space, controls, format characters and variation selectors need no ink."""
    return bool(_SPACE_OR_SELECTOR.match(character)) or unicodedata.category(character) in (
        "Cc",
        "Cf",
    )


def invisible_in(text: str) -> list[str]:
    """Quicker than asking of each character: only these few kinds can be invisible."""
    doubtful = chain(filterfalse(str.isprintable, text), _SPACE_OR_SELECTOR.findall(text))
    return list(filter(is_invisible, doubtful))


def needed(text: str) -> list[int]:
    """The distinct code points that a font must draw to set `text`, in order of appearance."""
    distinct = dict.fromkeys(unicodedata.normalize("NFC", text))
    return [ord(character) for character in distinct if not is_invisible(character)]


def missing(characters: Sequence[int], text: str) -> str:
    return "".join(chr(point) for point in needed(text) if not contains(characters, point))


def draws(characters: Sequence[int], text: str) -> bool:
    return all(contains(characters, point) for point in needed(text))
