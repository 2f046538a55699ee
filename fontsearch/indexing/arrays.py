"""From font records to the arrays of an index file. Nothing here writes to disk."""

import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import chain
from pathlib import Path

import faiss
import numpy as np
from numpy.typing import NDArray

from fontsearch.briefs.mentions import Name, name_arrays
from fontsearch.glyphs import MODEL_NUMBER
from fontsearch.glyphs.vocabulary import GROUPS, OPPOSITES, SCALES, WORDS
from fontsearch.indexing import index_format
from fontsearch.indexing.entries import Entry, entries_of, paper_tags
from fontsearch.indexing.exclusions import (
    Filtered,
    Tally,
    apply_exclusions,
    has_look,
    shows_no_letters,
)
from fontsearch.indexing.facets import facet_arrays
from fontsearch.indexing.looks import look_arrays
from fontsearch.indexing.postings import flatten, table_arrays
from fontsearch.indexing.rules import Rules
from fontsearch.indexing.weights import Weights, fitted
from fontsearch.packs import Arrays, blob_arrays, json_array
from fontsearch.records import Font
from fontsearch.tags import comparable, weights_of
from fontsearch.words import Vectors

Matrix = NDArray[np.float32]

FONTS_AT_ONCE = 2048


@dataclass(frozen=True)
class Settings:
    own_vectors: Vectors | None = None
    rules: Rules = field(default_factory=Rules.open)
    weights: Weights = field(default_factory=fitted)


def index_arrays(
    fonts: list[Font], settings: Settings, folder: Path, stamp: str = ""
) -> tuple[Arrays, Tally]:
    """The index that will lie in `folder`. Each font must have an id of its own."""
    vectors = settings.own_vectors or Vectors.open()

    @cache
    def direction(tag: str) -> Matrix | None:
        mean = vectors.mean(tag)
        return mean / np.linalg.norm(mean) if mean is not None and mean.any() else None

    filtered = apply_exclusions(fonts, settings.rules, lambda tag: direction(tag) is not None)
    # Entries lie in the order of their ids, so a stable sort by score breaks ties by id.
    kept = sorted(filtered.fonts, key=lambda font: font.id)
    entries = entries_of(kept)
    words = WORDS if any(entry.is_described for entry in entries) else []
    usable = filtered.scoring | {
        word
        for word in {word for entry in entries if entry.look for word in entry.look.tags}
        if comparable(word) not in settings.rules.form and direction(word) is not None
    }
    tags = sorted(usable)
    tag_vectors = np.array([direction(tag) for tag in tags], np.float32)
    tag_vectors = tag_vectors.reshape(-1, vectors.dimensions)
    # Tags that share a vector share a row, so that their scores tie exactly.
    distinct, rows = np.unique(tag_vectors, axis=0, return_inverse=True)
    about = index_format.About(
        tags,
        words,
        sorted(filtered.form),
        bool(settings.own_vectors),
        stamp,
        len(SCALES) + len(OPPOSITES),
        len(GROUPS["forms"]),
        MODEL_NUMBER,
    )
    # An index with a stamp is made again at every change, and never shipped.
    level = zlib.Z_BEST_SPEED if stamp else zlib.Z_DEFAULT_COMPRESSION
    records = (index_format.encode_record(folder, font, level) for font in kept)
    uses = Counter(tag for font in kept for tag in _clear_tags(font))
    arrays = {
        "about": json_array(about),
        **blob_arrays("fonts", records),
        "names": json_array([[font.id for font in kept], [font.name for font in kept]]),
        "entries.family": np.array([entry.family for entry in entries], np.int32),
        "entries.style": np.array([entry.style for entry in entries], np.int32),
        "tag_vectors": np.ascontiguousarray(distinct.T),
        "tag_rows": rows.reshape(-1).astype(np.int64),
        "tag_counts": np.array([uses[tag] for tag in tags], np.int64),
        "tags.faiss": _faiss_index([tag_vectors], vectors.dimensions),
        **_tag_arrays(entries, filtered, tags),
        **name_arrays(_names(kept), Vectors.open()),
        **_meaning_arrays(entries, filtered, tags, tag_vectors),
        **facet_arrays(entries),
    }
    if words:
        arrays |= look_arrays(entries, settings.weights)
    if settings.own_vectors:
        arrays |= settings.own_vectors.arrays()
    return arrays, filtered.tally


def _clear_tags(font: Font) -> set[str]:
    return set(font.tags).union(*(weights_of(font, file) for file in font.files if file.look))


def _tag_arrays(entries: list[Entry], filtered: Filtered, tags: list[str]) -> Arrays:
    """The paper's table, and the default method's: of fonts with no look, and of those with one."""
    columns = {tag: column for column, tag in enumerate(tags)}
    paper = [[columns[tag] for tag in row] for row in paper_tags(entries, filtered, columns)]
    arrays = table_arrays("paper", paper)
    for name, described, in_look in (("default", False, ()), ("tagged", True, frozenset(WORDS))):
        rows = [
            {
                columns[t]: w
                for t, w in e.font.tags.items()
                if t in filtered.scoring and t not in in_look
            }
            if e.is_described == described and not shows_no_letters(e.font)
            else {}
            for e in entries
        ]
        weights = [list(row.values()) for row in rows]
        plain = all(weight == 1 for weight in chain.from_iterable(weights))
        if any(rows) if described else not (plain and list(map(list, rows)) == paper):
            arrays |= table_arrays(name, list(map(list, rows)), None if plain else weights)
    return arrays


def _names(fonts: list[Font]) -> Iterator[Name]:
    for family, font in enumerate(fonts):
        # Among a site's thousands of unseen fonts, only a whole name will do.
        fame = (1 + 9 * (font.popularity or 0)) / 10 if has_look(font) or font.unseen else 0
        for name in (font.name, *font.local_names, *font.former_names):
            yield Name(name, family, fame)


def _meaning_arrays(
    entries: list[Entry], filtered: Filtered, tags: list[str], tag_vectors: Matrix
) -> Arrays:
    """A font's vector of meaning is the mean of its tags'. It serves fonts that have no look."""
    if all(entry.is_described for entry in entries):
        return {}
    columns = {tag: column for column, tag in enumerate(tags) if tag in filtered.scoring}
    rows = {
        number: row
        for number, entry in enumerate(entries)
        if not entry.font.unseen
        and (row := sorted(columns[tag] for tag in entry.font.tags if tag in columns))
    }

    def means(chunk: Sequence[list[int]]) -> Matrix:
        counts, flat = flatten(chunk)
        sums: Matrix = np.add.reduceat(tag_vectors[flat], counts.cumsum() - counts)
        faiss.normalize_L2(sums)
        return sums

    lists = list(rows.values())
    chunks = (means(lists[n : n + FONTS_AT_ONCE]) for n in range(0, len(lists), FONTS_AT_ONCE))
    return {
        "meanings.faiss": _faiss_index(chunks, tag_vectors.shape[1]),
        "meanings.entries": np.array(list(rows), np.int64),
    }


def _faiss_index(chunks: Iterable[Matrix], dimensions: int) -> NDArray[np.uint8]:
    index = faiss.IndexFlatIP(dimensions)
    for chunk in chunks:
        index.add(chunk)
    serialised: NDArray[np.uint8] = faiss.serialize_index(index)
    return serialised
