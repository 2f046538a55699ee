"""The arrays behind the filters: flags, legibility, styles, scripts and drawn characters."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import chain

import numpy as np

from fontsearch.fontfiles.coverage import national_set, stated_characters, to_ranges
from fontsearch.fontfiles.licences import allows_embedding
from fontsearch.indexing import index_format
from fontsearch.indexing.entries import Entry
from fontsearch.indexing.postings import flatten
from fontsearch.packs import Arrays, json_array
from fontsearch.tags import style_of, weights_of

ASSUMED_CHARACTERS = (0x21, 0x7F)
"""Until its file has been read, a font is taken to draw ASCII."""


def facet_arrays(entries: list[Entry]) -> Arrays:
    legibility = [entry.look.legibility if entry.look else np.nan for entry in entries]
    return {
        "flags": np.array([_flags(entry) for entry in entries], np.uint8),
        "legibility": np.array(legibility, np.float32),
        **_character_arrays(entries),
        **_members("styles", map(_styles, entries)),
        **_members("scripts", (entry.font.scripts for entry in entries)),
    }


def _character_arrays(entries: list[Entry]) -> Arrays:
    """Each distinct set once. One that takes in national sets points to a set of just those."""
    sets: dict[tuple[tuple[int, ...], tuple[str, ...]], int] = {}
    stated = (stated_characters(entry.font, entry.file) for entry in entries)
    numbers = [
        sets.setdefault((_whole_ranges(ranges), tuple(names)), len(sets))
        for ranges, names in stated
    ]
    rows = [sorted(ranges) for ranges, _ in sets]
    national = {}
    for names in dict.fromkeys(names for _, names in sets if names):
        national[names] = len(rows)
        rows.append(to_ranges(chain(*map(national_set, names))))
    counts, bounds = flatten(rows)
    owners = np.repeat(np.arange(len(rows)), counts)
    taken_in = [national.get(names, number) for (_, names), number in sets.items()]
    return {
        "character_set": np.array(numbers, np.int32),
        "character_bounds": owners << index_format.CODE_POINT_BITS | bounds,
        "character_national": np.array(taken_in, np.int32),
    }


def _whole_ranges(ranges: list[int]) -> tuple[int, ...]:
    return tuple(ranges[: len(ranges) // 2 * 2]) or ASSUMED_CHARACTERS


def _flags(entry: Entry) -> int:
    font, file = entry.font, entry.file
    holds = {
        "on_disk": file and file.path,
        "commercial": font.commercial is True,
        "not_forbidden": font.commercial is not False,
        "embeddable": font.license and allows_embedding(font.license, file.fs_type if file else 0),
    }
    return sum(bit for name, bit in index_format.FLAGS.items() if holds[name])


def _styles(entry: Entry) -> set[str]:
    styles = set(map(style_of, weights_of(entry.font, entry.file)))
    if entry.file and entry.file.italic:
        styles.add("italic")
    return styles


def _members(name: str, rows: Iterable[Iterable[str]]) -> Arrays:
    members = defaultdict(list)
    for entry, keys in enumerate(rows):
        for key in keys:
            members[key].append(entry)
    keys = sorted(members)
    counts, flat = flatten([members[key] for key in keys])
    starts = np.concatenate([[0], counts.cumsum()])
    return {f"{name}.names": json_array(keys), f"{name}.starts": starts, f"{name}.members": flat}
