"""Harmony: how well a font's letters fit every part of a query at once.

The best three tags reward a font that excels at one part. Harmony, a weighted geometric mean of
its fits, makes it have some of everything that was asked for and none of what was refused.
"""

import math
from functools import lru_cache

import numpy as np

from fontsearch.search.impressions import Impressions, Words, cached_rows
from fontsearch.search.meanings import Meanings
from fontsearch.search.tagtable import Scores, TagTable

ENOUGH_FEELING, FEELING_POWER = 0.38, 5.0
"""Harmony levels off past this fit, so the phrase chooses among fonts that have the feeling."""
MIXTURE_POWER = 7.5
"""How closely a font's own mixture of feelings must match the one asked for."""
PHRASE_POWER, LONE_PHRASE_POWER, REFUSAL_POWER = 1.8, 4.0, 2.5
UNSEEN_FIT = 0.6
"""How well a font is taken to fit while its letters are unseen and its tags say nothing."""
SAYS_SO = 0.67
"""The cosine from which a site's tag counts as saying the word itself."""

Mixture = list[tuple[tuple[Words, ...], float]]
"""Each emotion's terms, with its share. The shares sum to 1."""


class Harmony:
    def __init__(self, meanings: Meanings, table: TagTable, looks: Impressions | None) -> None:
        self._meanings, self._table, self._looks = meanings, table, looks
        self._feeling = lru_cache(32)(self._find_feeling)
        self._log_fit = lru_cache(cached_rows(table.size))(self._find_log_fit)

    def of(self, mixture: Mixture, wanted: list[Words], say: float, refused: list[Words]) -> Scores:
        """A factor for each entry, the greatest being 1. `say` is the phrase's, from 0 to 1."""
        logs = np.zeros(self._table.size, np.float32)
        if self._looks:
            power = (2 + say) / 3 * PHRASE_POWER if mixture else LONE_PHRASE_POWER
            for words in wanted:
                logs += power / len(wanted) * self._log_fit(words)
            self._add_feelings(logs, mixture)
        for words in refused:
            logs += REFUSAL_POWER * np.log(1 - 0.9 * self._fit(words, unseen=0))
        factors: Scores = np.exp(np.maximum(logs - logs.max(), -15))
        return factors

    def _add_feelings(self, logs: Scores, mixture: Mixture) -> None:
        parts = [(share, *self._feeling(terms)) for terms, share in mixture]
        for share, _, _, enough in parts:
            logs += share * enough
        if len(parts) > 1:
            # The cross-entropy of the font's mixture against the one asked for. It fades as one
            # emotion takes over, so that a trace of another changes little.
            power = MIXTURE_POWER * (1 - sum(share**2 for share, *_ in parts))
            first, *others = (amount for _, amount, _, _ in parts)
            logs -= power * np.log(sum(others, first))
            for share, _, log_amount, _ in parts:
                logs += power * share * log_amount

    def _find_feeling(self, terms: tuple[Words, ...]) -> tuple[Scores, Scores, Scores]:
        """How much of an emotion each entry has, its logarithm, and that of its harmony."""
        assert self._looks
        amount = np.full(self._table.size, UNSEEN_FIT, np.float32)
        amount[self._looks.entries] = np.mean([self._looks.amount(each) for each in terms], axis=0)
        fit = np.mean([self._fit(words, UNSEEN_FIT, feeling=True) for words in terms], axis=0)
        enough = np.tanh(fit / ENOUGH_FEELING) / math.tanh(1 / ENOUGH_FEELING)
        return amount, np.log(amount), FEELING_POWER * np.log(enough)

    def _find_log_fit(self, words: Words) -> Scores:
        return np.log(self._fit(words, UNSEEN_FIT))

    def _fit(self, words: Words, unseen: float, feeling: bool = False) -> Scores:
        """How well each entry fits a word: by its look, or because a site or table says so."""
        fit = np.full(self._table.size, unseen, np.float32)
        if self._looks:
            impression = self._looks.of(words, True) if feeling else self._looks.of(words)
            sure = impression.sureness
            fit[self._looks.entries] = sure * impression.fit + (1 - sure) * unseen
        cosines = self._meanings.cosines([self._meanings.vectors.mean(" ".join(words))])[0]
        for tag in (cosines >= SAYS_SO).nonzero()[0].tolist():
            holders = self._table.holders(tag)
            fit[holders] = np.maximum(fit[holders], min(cosines[tag], 1))
        return fit
