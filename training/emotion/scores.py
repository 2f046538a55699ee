"""How emotion probabilities are scored. Every class counts the same, however rare."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fontsearch.speech import EMOTIONS

Array = NDArray[Any]


def balance(labels: Array) -> Array:
    """A weight for each example that gives every class present the same share of 1."""
    counts = np.bincount(labels)
    weights: Array = 1 / counts[labels] / np.count_nonzero(counts)
    return weights


def log_loss(probabilities: Array, labels: Array) -> float:
    return float(-balance(labels) @ np.log(probabilities[np.arange(len(labels)), labels] + 1e-9))


def report(probabilities: Array, truth: Sequence[int] | Array) -> str:
    """Mean recall, each emotion's recall, and the mean confidence, which should match the first.

    A row of zeros stands for no answer, and is a miss.
    """
    labels = np.asarray(truth)
    confidence = probabilities.max(axis=1)
    right = (probabilities.argmax(axis=1) == labels) & (confidence > 0)
    each = ", ".join(
        f"{EMOTIONS[label]} {100 * right[labels == label].mean():.0f}"
        for label in np.unique(labels)
    )
    weights = balance(labels)
    return (
        f"mean recall {100 * weights @ right:.1f} ({each}); "
        f"mean confidence {100 * weights @ confidence:.0f}; {len(labels)} examples"
    )
