"""Whether a word puts a whole folder of untagged fonts in order, and not only its best few."""

import csv
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy.stats import spearmanr

from fontsearch import Index
from fontsearch.records import Font
from training.briefs.scoring import FOLDER, read_rows

Ratings = dict[str, dict[str, float]]
"""By word, then by family."""


def labelled_ratings() -> Ratings:
    rows = read_rows(FOLDER / "adjectives.tsv")
    return {word: {row["family"]: int(row[word]) for row in rows} for word in list(rows[0])[1:]}


def google_ratings(data: Path) -> Ratings:
    """Google's expressive tags. A tagged family that lacks one of them rates 0 for it."""
    given: Ratings = defaultdict(dict)
    with (data / "font-tags/google-2025.csv").open(encoding="utf-8") as file:
        for family, tag, weight in csv.reader(file):
            if tag.startswith("/Expressive/"):
                given[tag.removeprefix("/Expressive/").lower()][family] = float(weight)
    zeros = {family: 0.0 for rated in given.values() for family in rated}
    return {word: zeros | rated for word, rated in given.items()}


def untagged(fonts: Sequence[Font]) -> list[Font]:
    """As if a user had indexed one file of each."""
    seen = (font for font in fonts if font.files and font.files[0].look and not font.same_latin_as)
    return [Font(name=font.name, id=font.id, files=font.files[:1]) for font in seen]


def agreement(index: Index, ratings: Ratings) -> float:
    """The mean of Spearman's correlation over the words."""
    correlations = []
    for word, rated in ratings.items():
        hits = [hit for hit in index.search(None, word, len(index)) if hit.name in rated]
        pairs = [(hit.score, rated[hit.name]) for hit in hits]
        correlations.append(spearmanr(*zip(*pairs, strict=True)).statistic)
    return float(np.mean(correlations))
