"""How emotion probabilities are scored. Every class counts the same, however rare."""

from collections.abc import Sequence
from typing import Any, NamedTuple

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


class Fonts(NamedTuple):
    """Percentages, for the lines whose emotion is sure enough to get its font."""

    right: float
    found: float
    false_alarms: float

    def __str__(self) -> str:
        return (
            f"{self.right:.1f}% of emotional fonts are right; {self.found:.1f}% of emotional lines "
            f"get theirs; {self.false_alarms:.1f}% of neutral lines get one"
        )


def fonts(probabilities: Array, truth: Sequence[int] | Array, threshold: float = 0.6) -> Fonts:
    """A font on a neutral line, or on a feeling that has no font, is wrong."""
    labels, neutral = np.asarray(truth), EMOTIONS.index("neutral")
    fired = probabilities[:, :neutral].max(axis=1) >= threshold
    right = np.sum(fired & (probabilities.argmax(axis=1) == labels))
    return Fonts(
        100 * right / max(1, fired.sum()),
        100 * right / max(1, np.sum(labels < neutral)),
        100 * fired[labels == neutral].mean(),
    )
