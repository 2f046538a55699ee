"""The fonts that are described in the glyph model's words: how well each answers a brief.

Each piece of evidence is a number for every such font. `training.briefs.fit` weighs the pieces.
"""

from functools import cached_property, lru_cache

import msgspec
import numpy as np
from numpy.typing import NDArray

from fontsearch.briefs.reader import Brief
from fontsearch.indexing.index_format import TRAITS
from fontsearch.indexing.weights import Weights
from fontsearch.products import product
from fontsearch.search.indexfile import IndexFile
from fontsearch.search.kinship import Kinship
from fontsearch.search.references import Reference
from fontsearch.search.tagtable import Numbers, Scores

Evidence = dict[str, Scores]

MOST_WORDS = 14
"""A brief's other words are too faint to be worth their time."""
VISIBLE = 0.2
"""The difference in a weight that is about one step, as from regular to semibold."""


def strongest(scores: Scores) -> NDArray[np.intp]:
    return scores.argpartition(-MOST_WORDS)[-MOST_WORDS:]


class Looks:
    def __init__(self, store: IndexFile, weights: Weights, kinship: Kinship) -> None:
        self._pack, self._floor, self._kinship = store.pack, weights.floor, kinship
        self._typical = np.array(weights.typical, np.float32)
        places = np.arange(len(self._typical)) - store.about.scales
        self._scales, self._forms = places < 0, (places >= 0) & (places < store.about.forms)
        self.entries, self.leaders = store.pack["looks.entries"], store.pack["looks.leaders"]
        self.families = store.families[self.entries]
        self._weights, self._lengths = store.pack["looks.weights"], store.pack["looks.lengths"]
        self.resembling = lru_cache(8)(self._resembling)
        self.traits = dict(zip(TRAITS, store.pack["looks.traits"].astype(np.float32), strict=True))

    def weights_of(self, words: NDArray[np.intp], fonts: Numbers | slice = slice(None)) -> Scores:
        """A row for each of these words, and a column for each font."""
        return np.asarray(self._weights[words][:, fonts] * np.float32(1 / 255))

    @cached_property
    def vectors(self) -> Scores:
        return self._pack["looks.vectors"].astype(np.float32)

    def fit(self, wanted: Scores) -> Scores:
        """Each font's mean weight for the wanted words."""
        words = strongest(wanted)
        fit: Scores = (wanted[words] / (wanted[words].sum() + 1e-9)).dot(self.weights_of(words))
        return fit

    def gain(self, wanted: Scores, reference: Reference) -> Scores:
        """The logarithm of whether each font has visibly more of the wanted words."""
        own = wanted.dot(reference.profile) / (wanted.sum() + 1e-9)
        gain: Scores = np.tanh(np.square(np.maximum(self.fit(wanted) - own, 0) / VISIBLE))
        return np.asarray(np.log(gain + np.float32(self._floor)))

    def answering(self, brief: Brief, sureness: float) -> Evidence:
        """`sureness`, from 0 to 1, is how much the wanted words should count."""
        words = strongest(np.maximum(brief.wanted, brief.refused))
        weights, wanted = self.weights_of(words), brief.wanted[words]
        shares, essential = wanted / (wanted.sum() + 1e-9), brief.essential[words]
        direction = wanted * (sureness / (np.linalg.norm(wanted) + 1e-9))
        along, scales = product(np.array([direction, shares * self._scales[words]]), weights)
        logs, refused = np.log(weights + self._floor), np.maximum(2 * brief.refused[words] - 1, 0)
        return {
            # A font that is strongly something else leans less towards the brief.
            "leaning": (along - direction.dot(self._typical[words])) / self._lengths,
            "essentials": (essential / max(essential.sum(), 1)).dot(logs),
            "forms": (wanted * wanted * self._forms[words]).dot(logs),
            "scales": sureness * scales,
            "impression": sureness * self._impression(brief),
            # A word's mere opposites are below even odds, and count in the impression.
            "refusal": refused.dot(-np.log(1 + self._floor - weights)),
        }

    def _impression(self, brief: Brief) -> Scores:
        """It levels off, so that it orders the many poor answers and leaves the best few alone."""
        slopes = self._kinship.impression(brief.wanted - brief.refused)
        deviations = product(slopes, self._graded) - slopes.dot(self._typical[: len(slopes)])
        return np.asarray(-np.log(1 + np.exp(-2 * deviations)))

    def _resembling(self, reference: Reference) -> Evidence:
        direction = reference.profile - self._typical
        direction /= np.linalg.norm(direction)
        along = product(direction, self._all_weights) - direction.dot(self._typical)
        # A family's bold is as like a face as its regular is.
        letters = np.maximum.reduceat(
            product(reference.vector, self.vectors.T), self._family_starts
        )
        return {
            "like in look": along / self._lengths,
            "like in letters": letters.repeat(
                np.diff(self._family_starts, append=len(self.entries))
            ),
            "stands in": self._standing_in(reference),
            "is the reference": np.isin(self.families, reference.families).astype(np.float32),
        }

    def _standing_in(self, reference: Reference) -> Scores:
        closeness = np.zeros(len(self.entries), np.float32)
        for row, weight in (pair for name in reference.names for pair in self._stand_ins(name)):
            closeness[row] = weight
        return closeness

    def _stand_ins(self, name: str) -> list[tuple[int, float]]:
        return msgspec.json.decode(self._classics.get(name, b"[]"), type=list[tuple[int, float]])

    @cached_property
    def _classics(self) -> dict[str, msgspec.Raw]:
        return msgspec.json.decode(self._pack["looks.stand_ins"].data, type=dict[str, msgspec.Raw])

    @cached_property
    def _graded(self) -> Scores:
        return self.weights_of(np.arange(self._kinship.scales))

    @cached_property
    def _all_weights(self) -> Scores:
        return self.weights_of(np.arange(len(self._weights)))

    @cached_property
    def _family_starts(self) -> NDArray[np.intp]:
        return np.flatnonzero(np.diff(self.families, prepend=-1))
