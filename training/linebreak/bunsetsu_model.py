"""Fit the Japanese phrase model. It sees no subtitles by people, so all of those can test it."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from sklearn.linear_model import SGDClassifier

from fontsearch.languages.bunsetsu import AHEAD, BEHIND, BITS, SCALE, features
from training.linebreak.corpus import bare, offsets
from training.linebreak.japanese import (
    dictionary_phrases,
    read_model_labelled,
    read_spoken,
    read_wikipedia,
)

_LEANING = 1.5
"""Log odds added everywhere: a place too many costs little, and a place missed loses a break."""


def _examples(phrases: list[str]) -> tuple[NDArray[np.uint64], NDArray[np.bool_]]:
    text = "".join(phrases).replace(" ", "")
    starts = np.zeros(len(text) + 1, bool)
    starts[offsets(phrases)] = True
    return features(" " * BEHIND + text + " " * (AHEAD - 1)).astype(np.int32), starts[:-1]


def fit_bunsetsu(data: Path, seed: int) -> NDArray[np.int8]:
    written = [text for sentence in read_wikipedia(data) for text, _ in sentence]
    scripts = [line for talk in read_model_labelled() for line in talk.lines]
    spoken = [line for talk in read_spoken(data) for line in talk.lines]
    slots, starts, weights = [], [], []
    for weight, phrases in [
        (1, written),
        (1.5, [phrase for line in spoken for phrase in dictionary_phrases(line)]),
        (3, [phrase for line in scripts for phrase in dictionary_phrases(line)]),
    ]:
        for version in (phrases, [bare(phrase, "ja") for phrase in phrases]):
            found = _examples(version)
            slots.append(found[0])
            starts.append(found[1])
            weights.append(np.full(len(found[1]), weight))
    rows = np.concatenate(slots)
    bounds = np.arange(0, rows.size + 1, rows.shape[1], dtype=np.int32)
    table = csr_matrix((np.ones(rows.size, np.float32), rows.ravel(), bounds), (len(rows), 2**BITS))
    model = SGDClassifier(
        "log_loss", alpha=1e-6, fit_intercept=False, max_iter=6, tol=None, random_state=seed,
        learning_rate="constant", eta0=0.02,
    )  # fmt: skip
    model.fit(table, np.concatenate(starts), sample_weight=np.concatenate(weights))
    odds = model.coef_[0]
    odds[rows[0, 0]] += _LEANING  # The first feature reads nothing, so its slot is the intercept.
    return np.asarray((odds * SCALE).round().clip(-127, 127), np.int8)
