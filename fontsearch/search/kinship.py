"""How the predicted words go together across the catalogue. `training.briefs.fit` measures it."""

from functools import cached_property

import numpy as np

from fontsearch.indexing.weights import Weights
from fontsearch.search.tagtable import Scores
from fontsearch.storage import bundled

PATH = bundled("kinship.npy")


class Kinship:
    def __init__(self, weights: Weights) -> None:
        self._spread, self._ridge = np.array(weights.spread, np.float32), weights.ridge
        self.scales = len(self._spread)
        """How many of the words, from the first, every font has a graded weight for."""

    @cached_property
    def _correlations(self) -> Scores:
        correlations: Scores = np.load(PATH).astype(np.float32)
        return correlations

    @cached_property
    def _regression(self) -> Scores:
        with_scales = self._correlations[: self.scales]
        among = with_scales[:, : self.scales] + self._ridge * np.eye(self.scales, dtype=np.float32)
        return np.asarray(np.linalg.solve(among, with_scales) / self._spread[:, None], np.float32)

    def leaning(self, wanted: Scores) -> Scores:
        """Each word's correlation with having the wanted ones."""
        together = wanted.dot(self._correlations)
        leaning: Scores = together / (max(float(together.dot(wanted)), 0) ** 0.5 + 1e-9)
        return leaning

    def impression(self, asked: Scores) -> Scores:
        """The weights on the scales that best predict these words, which may be below 0.

        Most fonts have none of a theme, but all can be put in order by the scales that go with it.
        """
        deviation = max(float(asked.dot(self._correlations).dot(asked)), 0) ** 0.5
        impression: Scores = self._regression.dot(asked) / (deviation + 1e-9)
        return impression
