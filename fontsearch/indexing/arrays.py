"""From font records to the arrays of an index file. Nothing here writes to disk."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import chain
from pathlib import Path

import faiss
import msgspec
import numpy as np
from numpy.typing import NDArray

from fontsearch.glyphs import VECTOR_SIZE
from fontsearch.indexing import index_format
from fontsearch.indexing.entries import Entry, entries_of, look_weights, paper_tags
from fontsearch.indexing.exclusions import Filtered, Tally, apply_exclusions, shows_no_letters
from fontsearch.indexing.facets import facet_arrays
from fontsearch.indexing.looks import Associations, anchor_arrays, read_associations
from fontsearch.indexing.postings import flatten, table_arrays
from fontsearch.indexing.rules import Rules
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
    associations: Associations = field(default_factory=read_associations)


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
    words = sorted({word for entry in entries if entry.look for word in entry.look.tags})
    usable = filtered.scoring | {
        word
        for word in words
        if comparable(word) not in settings.rules.form and direction(word) is not None
    }
    tags = sorted(usable)
    tag_vectors = np.array([direction(tag) for tag in tags], np.float32)
    tag_vectors = tag_vectors.reshape(-1, vectors.dimensions)
    # Tags that share a vector share a row, so that their scores tie exactly.
    distinct, rows = np.unique(tag_vectors, axis=0, return_inverse=True)
    about = index_format.About(
        tags, words, sorted(filtered.form), bool(settings.own_vectors), stamp
    )
    records = (msgspec.json.encode(index_format.relative_to(folder, font)) for font in kept)
    uses = Counter(tag for font in kept for tag in _clear_tags(font))
    arrays = {
        "about": json_array(about),
        **blob_arrays("fonts", records),
        "names": json_array([[font.id for font in kept], [font.name for font in kept]]),
        "local_names": json_array(
            [(name, family) for family, font in enumerate(kept) for name in font.local_names]
        ),
        "entries.family": np.array([entry.family for entry in entries], np.int32),
        "entries.style": np.array([entry.style for entry in entries], np.int32),
        "tag_vectors": np.ascontiguousarray(distinct.T),
        "tag_rows": rows.reshape(-1).astype(np.int64),
        "tag_counts": np.array([uses[tag] for tag in tags], np.int64),
        "tags.faiss": _faiss_index([tag_vectors], vectors.dimensions),
        **_method_arrays(entries, filtered, about),
        **_meaning_arrays(entries, filtered, tags, tag_vectors),
        **facet_arrays(entries),
    }
    if words:
        arrays |= _look_arrays(entries, words)
        arrays |= anchor_arrays(words, vectors, settings.associations)
    if settings.own_vectors:
        arrays |= settings.own_vectors.arrays()
    return arrays, filtered.tally


def _clear_tags(font: Font) -> set[str]:
    return set(font.tags).union(*(weights_of(font, file) for file in font.files if file.look))


def _method_arrays(entries: list[Entry], filtered: Filtered, about: index_format.About) -> Arrays:
    columns = {tag: column for column, tag in enumerate(about.tags)}
    word_columns = {word: column for column, word in enumerate(about.words, len(columns))}
    paper = [[columns[tag] for tag in row] for row in paper_tags(entries, filtered, columns)]
    rows, weights = [], []
    for entry in entries:
        seen = look_weights(entry, word_columns)
        row = {
            columns[tag]: weight
            for tag, weight in entry.font.tags.items()
            if tag in filtered.scoring and tag not in seen
        }
        row.update((word_columns[word], weight) for word, weight in seen.items())
        if shows_no_letters(entry.font):
            row.clear()
        rows.append(list(row))
        weights.append(list(row.values()))
    arrays = table_arrays("paper", paper)
    if rows != paper or any(weight != 1 for weight in chain.from_iterable(weights)):
        arrays |= table_arrays("default", rows, weights)
    return arrays


def _meaning_arrays(
    entries: list[Entry], filtered: Filtered, tags: list[str], tag_vectors: Matrix
) -> Arrays:
    """A font's vector of meaning is the mean of its tags'. It serves fonts that have no look."""
    if all(entry.look for entry in entries):
        return {}
    columns = {tag: column for column, tag in enumerate(tags) if tag in filtered.scoring}
    rows = {
        number: row
        for number, entry in enumerate(entries)
        if (row := sorted(columns[tag] for tag in entry.font.tags if tag in columns))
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


def _look_arrays(entries: list[Entry], words: list[str]) -> Arrays:
    looks = {number: entry.look for number, entry in enumerate(entries) if entry.look}
    rows = {word: row for row, word in enumerate(words)}
    weights = np.zeros((len(looks), len(words)), np.float32)
    for place, number in enumerate(looks):
        seen = look_weights(entries[number], rows)
        weights[place, [rows[word] for word in seen]] = list(seen.values())
    vectors = np.array([look.vector for look in looks.values()], np.float32)
    return {
        "looks.entries": np.array(list(looks), np.int64),
        "looks.weights": np.ascontiguousarray(weights.T),
        "looks.vectors": vectors,
        "looks.faiss": _faiss_index([vectors], VECTOR_SIZE),
    }


def _faiss_index(chunks: Iterable[Matrix], dimensions: int) -> NDArray[np.uint8]:
    index = faiss.IndexFlatIP(dimensions)
    for chunk in chunks:
        index.add(chunk)
    serialised: NDArray[np.uint8] = faiss.serialize_index(index)
    return serialised
