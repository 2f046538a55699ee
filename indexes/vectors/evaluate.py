"""Measure a word table: python -m indexes.vectors.evaluate DATA [--vectors FILE]"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd

from fontsearch.words import Vectors
from indexes.vectors import datasets


def agreement(vectors: Vectors, data: Path, name: str) -> tuple[float, int]:
    """Spearman's correlation with people's ratings, and how many pairs were unknown and got 0."""
    pairs = datasets.rated_pairs(data, name)
    scores = [
        (vectors.similarity(a, b) if a in vectors and b in vectors else np.nan, rating)
        for a, b, rating in pairs
    ]
    frame = pd.DataFrame(scores)
    return float(frame.fillna(0).rank().corr().to_numpy()[0, 1]), int(frame[0].isna().sum())


def tag_coverage(vectors: Vectors, data: Path) -> tuple[float, float]:
    """The share of font-tag pairs whose tag has a vector, and whose every word is known."""
    tags = datasets.site_tags(data)
    known = [tag for tag in tags if vectors.mean(tag) is not None]
    whole = [tag for tag in known if not any(term.unknown for term in vectors.terms(tag))]
    return sum(tags[t] for t in known) / tags.total(), sum(tags[t] for t in whole) / tags.total()


def report(vectors: Vectors, data: Path) -> None:
    for name in datasets.SIMILARITY_SETS:
        print("{}: Spearman {:.3f}, {} pairs unknown".format(name, *agreement(vectors, data, name)))
    print(f"happy and sad: cosine {vectors.similarity('happy', 'sad'):.2f}")
    print("font-tag pairs: {:.2%} known, {:.2%} in every word".format(*tag_coverage(vectors, data)))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds words/ and font-tags/")
    parser.add_argument("--vectors", type=Path)
    args = parser.parse_args()
    report(Vectors.open(args.vectors), args.data)
