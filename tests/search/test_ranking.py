"""Every way of ruling fonts out gives what scoring them all gives."""

import random

import pytest

from benchmarks.exhaustive import exhaustive_index
from benchmarks.search import everyday_words, varied_queries
from fontsearch import Index, Query
from fontsearch.indexing.arrays import Settings
from fontsearch.indexing.build import write_index
from fontsearch.indexing.sourcefiles import CATALOGUE
from fontsearch.records import Font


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
