"""Tell the lines that a crawl wrote from those that a person wrote or edited."""

from collections.abc import Mapping
from contextlib import suppress
from typing import TypeVar

import msgspec

from fontsearch.records import Font

_Row = TypeVar("_Row")


def decoded(line: bytes, kind: type[_Row]) -> _Row | None:
    with suppress(msgspec.DecodeError, UnicodeError, RecursionError):
        return msgspec.json.decode(line, type=kind)
    return None


def as_written(lines: list[bytes], kind: type) -> bool:
    """Whether each line is spelt to the byte as a crawl spells it."""
    return all((row := decoded(line, kind)) and msgspec.json.encode(row) == line for line in lines)


def records_in(lines: list[bytes]) -> dict[str, Font]:
    """The lines that are a crawl's records, by id."""
    fonts = (decoded(line, Font) for line in lines)
    return {font.id: font for font in fonts if font and font.id and font.url}


def grew_from(later: Font, earlier: Font) -> bool:
    """Whether they are equal, or differ only by what the arrival of a font's files adds."""
    if later.files == earlier.files:
        return later == earlier
    now, before = msgspec.to_builtins(later), msgspec.to_builtins(earlier)
    addresses = {file.url for file in later.files}
    return (
        any(file.path for file in later.files)
        and all(file.url in addresses for file in earlier.files)
        and all(now.get(key) == before[key] for key in before.keys() - {"files", "scripts"})
        and later.tags == earlier.tags
    )


def could_be_export(lines: list[bytes], held: Mapping[str, Font]) -> bool:
    """Whether the lines are all that a database held at some time. `held` is in order of arrival.

    Records that it does not hold are no sign of an edit, since it may have lost them.
    """
    listed = records_in(lines)
    shared = [font_id for font_id in held if font_id in listed]
    return (
        as_written(lines, Font)
        and len(listed) == len(lines)
        and shared == list(held)[: len(shared)]
        and all(grew_from(held[font_id], listed[font_id]) for font_id in shared)
    )
