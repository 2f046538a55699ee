"""Every way of ruling fonts out gives what scoring them all gives."""

import random

import numpy as np
import pytest

from benchmarks.exhaustive import exhaustive_index
from benchmarks.search import everyday_words, varied_queries
from fontsearch import Index, Query
from fontsearch.indexing.arrays import Settings
from fontsearch.indexing.build import write_index
from fontsearch.indexing.postings import table_arrays
from fontsearch.indexing.sourcefiles import CATALOGUE
from fontsearch.packs import Pack, pack_bytes
from fontsearch.records import Font
from fontsearch.search.allowed import Allowed
from fontsearch.search.ranking import Ranker


@pytest.mark.parametrize("seen", [0, 40, 600], ids=["tags only", "a few seen", "many seen"])
def test_pruning_is_exact(tmp_path, seen):
    chance = random.Random(seen)
    words = chance.sample(everyday_words(), 600)
    fonts = chance.sample(list(Index.open(CATALOGUE)), seen)
    fonts += [Font(name=f"{n} Tagged", id=f"t{n}") for n in range(1500)]
    for font in fonts:
        font.tags |= {word: chance.uniform(0.3, 1) for word in chance.sample(words, 4)}
    write_index(fonts, tmp_path, Settings(), "mixed")
    ours, baseline = Index.open(tmp_path), exhaustive_index(tmp_path, by_columns=True)
    queries = [
        *varied_queries(60),
        *(Query(None, f"{a}, not {b}") for a, b in [words[:2], words[2:4]]),
    ]
    for query, batched in zip(queries, ours.search_many(queries), strict=True):
        expected = pytest.approx([hit.score for hit in baseline.search(*query)], abs=1e-5)
        assert [hit.score for hit in ours.search(*query)] == expected
        assert [hit.score for hit in batched] == expected


@pytest.mark.parametrize("way", ["by columns", "by tags", "weighted"])
def test_common_tags_ties_filters_and_factors_change_nothing(tmp_path, way):
    weighted = way == "weighted"
    chance, size, tags = np.random.default_rng(0), 6000, 90
    popularity = 1 / np.arange(1, tags + 1) ** 1.3
    # Some entries have no tags, and some tags, the last among them, have no entries.
    popularity[[7, 40, -1]] = 0
    counts = chance.choice([0, 3, 3, 4, 12], size)
    rows = [chance.choice(tags, n, False, popularity / popularity.sum()) for n in counts]
    weights = [chance.choice([0.25, 0.5, 1], n) if weighted else np.ones(n) for n in counts]
    arrays = table_arrays("t", rows, weights if weighted else None)
    table = Ranker(Pack(tmp_path, "t", 1, "", pack_bytes("t", 1, arrays)), "t")
    assert (table._columns is None) == weighted
    if way == "by tags":
        table._columns = None
    products = np.zeros((size, tags))
    for entry, (row, weight) in enumerate(zip(rows, weights, strict=True)):
        products[entry, row] = weight
    for turn in range(48):
        # Sixty-fourths, so that sums are exact and many tie.
        scores = np.round(chance.random((2, tags)) ** chance.choice([1, 9]) * 64) / 64
        factors = chance.choice([0.25, 1], (2, size)) if turn % 4 == 0 else None
        scores -= 0 if turn % 2 == 0 else chance.choice([0.25, 1])
        mask = chance.random(size) < chance.choice([0.01, 0.2, 1])
        depth = int(chance.choice([1, 10, 400]))
        allowed = None if mask.all() else Allowed(mask, mask.nonzero()[0], False)
        found = table.rank(scores.astype(np.float32), factors, allowed, depth)
        kept = (mask & (counts > 0)).nonzero()[0]
        for n, ranking in enumerate(found):
            held = np.where(products[kept] > 0, products[kept] * scores[n], -9)
            sums = np.sort(held)[:, -3:] @ [2, 3, 6] * (1 if factors is None else factors[n, kept])
            best = np.argsort(-sums, kind="stable")[:depth]
            assert ranking == (kept[best].tolist(), pytest.approx(sums[best] / 6))
