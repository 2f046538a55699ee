"""The arrays behind the filters: flags, members of each style, script and so on, and characters."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping
from itertools import chain, groupby

import msgspec
import numpy as np

from fontsearch.fontfiles.coverage import national_set, stated_characters, to_ranges
from fontsearch.fontfiles.licences import allows_embedding
from fontsearch.fontfiles.weights import weighted_files
from fontsearch.glyphs.vocabulary import OPPOSITES, SCALES
from fontsearch.indexing import index_format
from fontsearch.indexing.entries import Entry
from fontsearch.indexing.postings import flatten
from fontsearch.packs import Arrays, json_array
from fontsearch.records import FontFile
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
        **_members("designers", map(_credits, entries)),
        **_members("axes", ({*e.font.axes, *(e.file.axes if e.file else ())} for e in entries)),
        **_members("weights", _weights(entries)),
        **_browsing_arrays(entries),
    }


def source_arrays(index: Arrays, sources: Mapping[str, Mapping[str, Container[int]]]) -> Arrays:
    """`sources` gives, for each source and each id in it, the places of the family's styles."""
    ids = msgspec.json.decode(index["names"].data, type=tuple[list[str], msgspec.Raw])[0]
    entries = zip(index["entries.family"].tolist(), index["entries.style"].tolist(), strict=True)
    rows = (
        [name for name, styles in sources.items() if style in styles.get(ids[family], ())]
        for family, style in entries
    )
    return _members("sources", rows, sources)


def _credits(entry: Entry) -> list[str]:
    """Where a font names no designer, its copyright holder is the next best thing."""
    return [credit] if (credit := entry.font.author or entry.font.copyright) else []


def _weights(entries: list[Entry]) -> Iterator[set[str]]:
    """Only some styles are ranked, so each of the others goes with the nearest of those."""
    for _, group in groupby(entries, lambda entry: entry.family):
        family = list(group)
        rows: list[set[str]] = [set() for _ in family]
        files = [entry.file or FontFile() for entry in family]
        for weight, file in weighted_files(family[0].font):
            for keys, on_disk in ((f"{weight}", False), (f"{weight} on disk", True)):
                gaps = [
                    (on_disk and not f.path, f.italic != file.italic, abs(f.weight - weight), place)
                    for place, f in enumerate(files)
                ]
                if file.path or not on_disk:
                    rows[min(gaps)[-1]].add(keys)
        yield from rows


def _browsing_arrays(entries: list[Entry]) -> Arrays:
    """Best known first, then best made, and each family's plainest style before its others."""

    def place(number: int) -> tuple[float, float, int, bool, int]:
        font, file = entries[number].font, entries[number].file or FontFile()
        known = -(font.popularity or 0), -(font.craft or 0), entries[number].family
        return *known, file.italic, abs(file.weight - 400)

    return {
        "best_known": np.array(sorted(range(len(entries)), key=place), np.int32),
        "popularity": np.array([entry.font.popularity or 0 for entry in entries], np.float32),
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
    tags = set(weights_of(entry.font, entry.file))
    if entry.file and entry.look and (entry.file.italic or entry.look.estimated):
        # A slant or a guess may tip a class over the line, so the family's first look must agree.
        first = next(file for file in entry.font.files if file.look)
        tags &= {*weights_of(entry.font, first), *SCALES, *OPPOSITES.values()}
    styles = set(map(style_of, tags))
    if entry.file and entry.file.italic:
        styles.add("italic")
    return styles


def _members(name: str, rows: Iterable[Iterable[str]], known: Iterable[str] = ()) -> Arrays:
    members: defaultdict[str, list[int]] = defaultdict(list, {key: [] for key in known})
    for entry, keys in enumerate(rows):
        for key in keys:
            members[key].append(entry)
    keys = sorted(members)
    counts, flat = flatten([members[key] for key in keys])
    starts = np.concatenate([[0], counts.cumsum()])
    return {f"{name}.names": json_array(keys), f"{name}.starts": starts, f"{name}.members": flat}
