"""Lay out a table of entries and tags for `search.ranking`: by entry, and by tag in blocks."""

from collections.abc import Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from fontsearch.packs import Arrays

SMALLEST_BLOCK = 16
FULL_BLOCKS = 2048


def flatten(rows: Sequence[Sequence[int]]) -> tuple[NDArray[np.int64], NDArray[np.int32]]:
    """Each row's length, and all the rows end to end."""
    counts = np.fromiter(map(len, rows), np.int64, len(rows))
    return counts, np.fromiter(chain.from_iterable(rows), np.int32, counts.sum())


def table_arrays(
    name: str, rows: Sequence[Sequence[int]], weight_rows: Sequence[Sequence[float]] | None = None
) -> Arrays:
    counts, tags = flatten(rows)
    entries = np.repeat(np.arange(len(rows), dtype=np.int32), counts)
    weights = np.ones(len(tags), np.float32)
    if weight_rows is not None:
        weights = np.fromiter(chain.from_iterable(weight_rows), np.float32, len(tags))
    order = np.lexsort((-weights, tags))
    sorted_tags = tags[order]
    place_in_tag = np.arange(len(tags)) - np.searchsorted(sorted_tags, sorted_tags)
    size = max(SMALLEST_BLOCK, len(tags) // FULL_BLOCKS)
    block_starts = np.flatnonzero(place_in_tag % size == 0)
    arrays: Arrays = {
        "starts": np.concatenate([[0], counts.cumsum()]),
        "tags": tags,
        "postings": entries[order],
        "block_starts": np.append(block_starts, len(tags)),
        "block_tags": sorted_tags[block_starts].astype(np.int64),
    }
    if weight_rows is not None:
        arrays |= {"weights": weights, "block_weights": weights[order[block_starts]]}
    return {f"{name}.{part}": array for part, array in arrays.items()}
