"""Sets of characters, kept as sorted half-open ranges: start, end, start, end..."""

import unicodedata
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence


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


def is_slice(points: set[int], held: set[int]) -> bool:
    """Another format or release of a font has few characters that are not `held` already."""
    return len(points - held) > len(points) / 2


def contains(characters: Sequence[int], code_point: int) -> bool:
    return bisect_right(characters, code_point) % 2 == 1


def is_invisible(character: str) -> bool:
    """White space, controls, format characters and variation selectors need no ink."""
    return (
        character.isspace()
        or unicodedata.category(character) in ("Cc", "Cf")
        or "\ufe00" <= character <= "\ufe0f"
        or "\U000e0100" <= character <= "\U000e01ef"
    )


def needed(text: str) -> list[int]:
    """The distinct code points that a font must draw to set `text`, in order of appearance."""
    distinct = dict.fromkeys(unicodedata.normalize("NFC", text))
    return [ord(character) for character in distinct if not is_invisible(character)]


def missing(characters: Sequence[int], text: str) -> str:
    return "".join(chr(point) for point in needed(text) if not contains(characters, point))


def draws(characters: Sequence[int], text: str) -> bool:
    return all(contains(characters, point) for point in needed(text))
