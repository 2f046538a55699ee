"""What a word means in looks: which predicted tags it calls for, and which fonts fit it."""

from functools import cached_property, lru_cache
from typing import NamedTuple

import msgspec
import numpy as np

from fontsearch.packs import Pack
from fontsearch.search.tagtable import Scores
from fontsearch.words import Term, Vectors

NEIGHBOURS = 120
NARROW_FOCUS, BROAD_FOCUS = 12.0, 4.0
"""How sharply a word prefers its nearest anchors: for its own look, and for their consensus."""
CONSENSUS_SHARE = 0.75
"""One listed association is one opinion, so a font's fit mostly follows the word's neighbours."""
SURE_FROM = 0.65
"""The cosine to the nearest anchor from which a borrowed look is trusted in full."""
KIN_SHARE = 0.4
"""The most that a tag can earn by merely tending to go with the ones asked for."""
ASSOCIATED = 0.75
"""A look that a word only calls to mind counts for less than a tag that says the word."""
LEAST_FIT = 0.1
CONFUSION_COST = 0.7

Words = tuple[str, ...]
"""A term's words: one, or the English glosses of a Japanese one, best first."""


def cached_rows(entries: int) -> int:
    """How many rows of a number for each entry to keep: about 32 MB of them."""
    return min(4096, 8_000_000 // entries + 1)


class Impression(NamedTuple):
    shares: Scores
    """How much the word calls for each predicted tag. They sum to 1."""
    relevance: Scores
    """From 0 to 1, with something for kindred tags too."""
    leaning: Scores
    """Each tag's correlation with the look, from -1 to 1."""
    sureness: float
    fit: Scores
    """How well each seen entry has that look, from LEAST_FIT to 1."""


class Impressions:
    def __init__(self, pack: Pack, vectors: Vectors, tags: list[str]) -> None:
        self._pack, self._vectors, self._tags = pack, vectors, frozenset(tags)
        names = msgspec.json.decode(pack["anchors.names"].data)
        self._anchors = dict(zip(names, range(len(names)), strict=True))
        self._anchor_weights = pack["anchors.weights"]
        self._kinship = pack["kinship"]
        self._confusions = pack["confusions"].tolist()
        self._weights = pack["looks.weights"]
        self.entries = pack["looks.entries"]
        self.size = len(self._kinship)
        self.of = lru_cache(cached_rows(len(self.entries)))(self._impression)

    def join_pairs(self, terms: list[Term]) -> list[Term]:
        """Two words that are listed together, such as "heavy metal", become one term."""
        joined: list[Term] = []
        for term in terms:
            if joined and (pair := f"{joined[-1].words[0]} {term.words[0]}") in self._anchors:
                joined[-1] = Term(pair, (pair,), self._vectors.mean(pair))
            else:
                joined.append(term)
        return joined

    def amount(self, words: Words) -> Scores:
        """Each seen entry's weight for the one tag that the word calls for most."""
        weights: Scores = self._weights[self.of(words, True).shares.argmax()]
        return LEAST_FIT + (1 - LEAST_FIT) * weights

    def _impression(self, words: Words, feeling: bool = False) -> Impression:
        """A `feeling` must be recognised as itself, so its neighbours have no say in the fit."""
        called, broad = np.zeros((2, self.size), np.float32)
        sureness = 0.0
        for place, word in enumerate(words, 1):
            own, consensus, sure = self._calls(word)
            called += own * sure / place
            broad += consensus * sure / place
            sureness = max(sureness, sure)
        called /= max(called.max(), 1e-9)
        shares = called / max(called.sum(), 1)
        leaning = self._kinship @ called
        leaning /= max(float(called @ leaning), 1e-9) ** 0.5
        relevance = np.maximum(called, KIN_SHARE * np.maximum(leaning, 0) ** 2) * sureness
        if self._tags.isdisjoint(words):
            relevance *= ASSOCIATED
        share = 0 if feeling else CONSENSUS_SHARE
        blend = (1 - share) * shares + share * broad / max(broad.sum(), 1e-9)
        fit = blend @ self._weights
        for meant, other in self._confusions:
            if called[meant] and not called[other]:
                fit *= 1 - CONFUSION_COST * called[meant] * self._weights[other] ** 2
        # Against the best font that there is, but a poor best is not made out to be perfect.
        fit -= min(fit.min(), 0.1)
        fit *= (1 - LEAST_FIT) / max(fit.max(), 0.25)
        return Impression(shares, relevance, leaning, sureness, fit + LEAST_FIT)

    def _calls(self, word: str) -> tuple[Scores, Scores, float]:
        """The tags that the word calls for, those that its neighbours do, and how sure that is."""
        vector = self._vectors.mean(word)
        if vector is None or not vector.any() or not self._anchors:
            return np.zeros(self.size, np.float32), np.zeros(self.size, np.float32), 0.0
        cosines = self._anchor_vectors @ vector / np.linalg.norm(vector)
        nearest = cosines.argpartition(-min(NEIGHBOURS, len(cosines)))[-NEIGHBOURS:]
        theirs = self._anchor_weights[nearest].astype(np.float32)
        consensus = (np.exp(BROAD_FOCUS * cosines[nearest]) / theirs.sum(axis=1)) @ theirs
        consensus /= consensus.sum()
        if word in self._anchors:
            return self._anchor_weights[self._anchors[word]] / np.float32(100), consensus, 1.0
        borrowed = np.exp(NARROW_FOCUS * cosines[nearest]) @ theirs
        borrowed /= borrowed.max()
        borrowed[borrowed < 0.15] = 0
        return borrowed, consensus, float(np.clip(cosines.max() / SURE_FROM, 0, 1)) ** 2

    @cached_property
    def _anchor_vectors(self) -> Scores:
        vectors: Scores = self._pack["anchors.vectors"].astype(np.float32)
        vectors /= np.sqrt(np.einsum("ij,ij->i", vectors, vectors))[:, None]
        return vectors
