"""Turn distributional vectors into Aff2vec-style ones: counter-fit, add affect, reduce."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array

from fontsearch.words.wordtable import Vector

Pairs = NDArray[np.int64]

STEPS = 10
PULL, PUSH = 0.11, 0.07
NEIGHBOUR_COSINE = 0.8
NEIGHBOUR_WORDS = 20_000
AFFECT_WEIGHT = 2.0


def unit(vectors: Vector) -> Vector:
    scaled: Vector = vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)
    return scaled


def standardise(vectors: Vector) -> Vector:
    return unit((vectors - vectors.mean(axis=0)) / vectors.std(axis=0))


def neighbours(vectors: Vector) -> Pairs:
    """The pairs of frequent words that are close to begin with."""
    frequent, found = vectors[:NEIGHBOUR_WORDS], []
    for start in range(0, len(frequent), 1000):
        close = frequent[start : start + 1000] @ frequent[start:].T > NEIGHBOUR_COSINE
        found.append(np.argwhere(close) + start)
    pairs = np.concatenate(found)
    ordered: Pairs = pairs[pairs[:, 0] < pairs[:, 1]]
    return ordered


def _cosines(vectors: Vector, pairs: Pairs) -> Vector:
    blocks = np.array_split(pairs, len(pairs) // 2000 + 1)
    return np.concatenate([np.einsum("ij,ij->i", *vectors[block.T]) for block in blocks])


def _partners(vectors: Vector, pairs: Pairs) -> Vector:
    """For each word, the mean of the words it is paired with."""
    ends = np.concatenate([pairs, pairs[:, ::-1]]).T
    shares = (1 / np.bincount(ends[0])[ends[0]]).astype(np.float32)
    means: Vector = coo_array((shares, tuple(ends)), shape=(len(vectors),) * 2).tocsr() @ vectors
    return means


def counter_fit(vectors: Vector, synonyms: Pairs, antonyms: Pairs, close: Pairs) -> Vector:
    """Mrkšić et al. 2016, in full-batch steps.

    Pulls and pushes are averaged apart, or a word's many synonyms would drown its few antonyms.
    """
    began = _cosines(vectors, close)
    for _ in range(STEPS):
        drifted = close[_cosines(vectors, close) < began]
        step = PULL * _partners(vectors, np.concatenate([synonyms, drifted]))
        step -= PUSH * _partners(vectors, antonyms[_cosines(vectors, antonyms) > 0])
        step -= vectors * np.einsum("ij,ij->i", step, vectors)[:, None]
        vectors = unit(vectors + step)
    return vectors


def with_affect(vectors: Vector, rated: dict[int, list[float]]) -> Vector:
    """Append valence, arousal and dominance, imputed by ridge regression for unrated words."""
    rows, ratings = list(rated), np.array(list(rated.values()), np.float32)
    ratings = (ratings - ratings.mean(axis=0)) / ratings.std(axis=0)
    features = np.hstack([vectors, np.ones((len(vectors), 1), np.float32)])
    known = features[rows]
    ridge = np.eye(features.shape[1], dtype=np.float32)
    affect = features @ np.linalg.solve(known.T @ known + ridge, known.T @ ratings)
    affect[rows] = ratings
    return np.hstack([vectors, affect * AFFECT_WEIGHT / vectors.shape[1] ** 0.5])


def reduce(vectors: Vector, dimensions: int) -> Vector:
    """Project on the principal axes, each signed so that a rebuild gives the same table."""
    centred = vectors - vectors.mean(axis=0)
    axes = np.linalg.eigh((centred.T @ centred).astype(float))[1][:, ::-1][:, :dimensions]
    axes *= np.sign(axes[np.abs(axes).argmax(axis=0), np.arange(dimensions)])
    reduced: Vector = centred @ axes.astype(np.float32)
    return reduced
