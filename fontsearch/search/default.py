"""The default method: the paper's shape, on a learned reading. docs/searching.md says why.

A font's tag scores its relevance to the request, times the font's weight for it, times the font's
harmony with the whole request. The best three are summed as in equation (4).
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fontsearch.indexing.weights import Weights
from fontsearch.search.allowed import Allowed
from fontsearch.search.facets import Facets
from fontsearch.search.harmony import Harmony
from fontsearch.search.hits import TagScore
from fontsearch.search.indexfile import IndexFile
from fontsearch.search.looks import Evidence, strongest
from fontsearch.search.meanings import Meanings
from fontsearch.search.names import style_named
from fontsearch.search.paper import Asked
from fontsearch.search.ranking import Ranker
from fontsearch.search.references import Reference
from fontsearch.search.requests import Request, Requests
from fontsearch.search.site_tags import SiteTags
from fontsearch.search.tagtable import HARMONIC, NAME_SCORE, Numbers, Ranking, Scores, TagTable

LAST = 30.0
"""Taken from the logarithm of a font's harmony, it puts the font after all the others."""


class LookScores(NamedTuple):
    """Hits keep this to explain themselves, so the tags' scores are worked out on demand."""

    words: NDArray[np.intp]
    relevance: Scores
    like: list[Reference]
    harmony: NDArray[np.float64]


class Scored(NamedTuple):
    request: Request
    site: Scores
    """The relevance of each of the sites' tags."""
    penalties: Scores | None
    looks: LookScores | None


class DefaultMethod:
    def __init__(
        self, store: IndexFile, meanings: Meanings, facets: Facets, sparse: Ranker, weights: Weights
    ) -> None:
        """`sparse` ranks the fonts that have only a site's tags."""
        self._store, self._sparse, self._weights = store, sparse, weights
        self.requests = Requests(store, meanings, weights)
        self._site = SiteTags(meanings, self.requests, weights)
        self.harmony = Harmony(store, facets, self.requests, weights) if store.about.words else None
        self.looks = self.harmony.looks if self.harmony else None
        self._also_tagged = TagTable(store.pack, "tagged") if "tagged.tags" in store.pack else None
        self._uses_site = bool(self._also_tagged) or not sparse.is_empty

    def score(self, queries: Sequence[Asked], allowed: Allowed | None) -> list[Scored]:
        return [self._score(self.requests.read(*query), allowed) for query in queries]

    def _score(self, request: Request, allowed: Allowed | None) -> Scored:
        site, penalties = np.empty(0, np.float32), None
        if self._uses_site:
            site = self._site.relevance(request)
            penalties = self._site.penalties(request, self._sparse)
        looks = self._by_look(request, site, allowed) if self.looks else None
        return Scored(request, site, penalties, looks)

    def _by_look(self, request: Request, site: Scores, allowed: Allowed | None) -> LookScores:
        assert self.harmony
        evidence = self.evidence(request, site, allowed)
        aside = self.harmony.set_aside(request, allowed)
        logs = self.harmony.weighed(evidence) - LAST * aside
        relevance = np.zeros(len(self.requests.words), np.float32)
        for word, share in request.emotions.items():
            relevance += np.float32(share) * self.harmony.feeling(word).relevance
        if request.brief:
            phrase = self.requests.relevance(request.brief) * request.brief.wanted.max()
            for reference in request.like:
                np.maximum(phrase, reference.tags * (1 - request.brief.refused) / 2, out=phrase)
            np.maximum(relevance, phrase * request.say, out=relevance)
        words = strongest(relevance)
        harmony = np.exp(logs - logs.max(), dtype=np.float64)
        if "site tag" in evidence and request.brief:
            # Where the reader is at a loss, a site's tag that says the word is all there is.
            unread = self._weights.site_harmony * (1 - request.brief.wanted.max())
            np.maximum(harmony, unread * evidence["site tag"] * ~aside, out=harmony)
        return LookScores(words, relevance[words], request.like, harmony)

    def evidence(self, request: Request, site: Scores, allowed: Allowed | None) -> Evidence:
        assert self.harmony
        evidence = self.harmony.evidence(request, allowed)
        if self._also_tagged:
            evidence["site tag"] = self._also_tagged.best_scores(site)[self.harmony.looks.entries]
        return evidence

    def tag_scores(self, scored: LookScores, rows: Numbers) -> Scores:
        """A row for each word and then each reference, and a column for each of these fonts."""
        assert self.looks
        scores = self.looks.weights_of(scored.words, rows) * scored.relevance[:, None]
        for evidence in map(self.looks.resembling, scored.like):
            likeness = evidence["like in look"][rows].clip(evidence["stands in"][rows], 1)
            scores = np.vstack([scores, likeness])
        return scores

    def rank(self, batch: Sequence[Scored], allowed: Allowed | None, depth: int) -> list[Ranking]:
        found = [Ranking([], [])] * len(batch)
        if not self._sparse.is_empty:
            factors = None
            if any(each.penalties is not None for each in batch):
                ones = np.ones(self._sparse.size, np.float32)
                factors = np.array([ones if e.penalties is None else e.penalties for e in batch])
            found = self._sparse.rank(np.array([e.site for e in batch]), factors, allowed, depth)
        return [self._merged(*each, allowed, depth) for each in zip(batch, found, strict=True)]

    def _merged(
        self, scored: Scored, site: Ranking, allowed: Allowed | None, depth: int
    ) -> Ranking:
        if not (scored.looks or scored.request.named):
            return site
        share = self._site_harmony(scored.request)
        totals = {entry: score * share for entry, score in zip(*site, strict=True)}
        if scored.looks:
            totals.update(zip(*self._best_looks(scored, allowed, depth), strict=True))
        for match in scored.request.named:
            for entry in self._store.entries_of(match.target):
                if allowed is None or allowed.mask[entry]:
                    scores = [tag.score for tag in self.explain(scored, entry)]
                    totals[entry] = float(HARMONIC[: len(scores)].dot(scores))
        best = sorted(totals, key=lambda entry: (-totals[entry], entry))[:depth]
        return Ranking(best, [totals[entry] for entry in best])

    def _site_harmony(self, request: Request) -> float:
        """A site says nothing of scripts, so its fonts wait behind those known to have one."""
        if not self.looks:
            return 1
        lacks_script = request.brief is not None and bool(request.brief.scripts)
        return self._weights.site_harmony * float(np.exp(-LAST * lacks_script))

    def _best_looks(self, scored: Scored, allowed: Allowed | None, depth: int) -> Ranking:
        """No font passes its harmony times the best sum there could be, so few need scoring."""
        assert self.looks and scored.looks
        harmony = scored.looks.harmony
        if allowed is not None:
            harmony = np.where(allowed.mask[self.looks.entries], harmony, -1)
        likeness = np.ones(len(scored.looks.like))
        peaks = np.sort(
            np.concatenate([scored.looks.relevance, likeness, np.sort(scored.site)[-3:]])
        )
        first = max(len(harmony) - 2 * depth, 0)
        cut = max(np.partition(harmony, first)[first], 0)
        for _ in range(2):
            rows = (harmony >= cut).nonzero()[0]
            totals = self.sums(scored, rows) * harmony[rows]
            order = np.argsort(-totals, kind="stable")[:depth]
            needed = totals[order[-1]] / HARMONIC.dot(peaks[:-4:-1]) if len(order) == depth else 0
            if needed > cut or cut == 0:
                break
            cut = needed * 0.9999
        return Ranking(self.looks.entries[rows[order]].tolist(), totals[order].tolist())

    def sums(self, scored: Scored, rows: Numbers) -> NDArray[np.float64]:
        """Equation (4) for these of the fonts that have a look, before their harmony."""
        assert self.looks and scored.looks
        scores = self.tag_scores(scored.looks, rows)
        if self._also_tagged:
            tagged = self._also_tagged.three_scores(scored.site, self.looks.entries[rows])
            scores = np.vstack([scores, tagged])
        sums: NDArray[np.float64] = HARMONIC.dot(np.sort(scores, 0)[:-4:-1])
        return sums

    def explain(self, scored: Scored, entry: int) -> list[TagScore]:
        row = self._store.look_row(entry)
        table = self._sparse if row is None else self._also_tagged
        tags = table.explain(scored.site, entry, self._store.about.tags) if table else []
        if scored.looks and row is not None:
            factor = scored.looks.harmony.item(row)
            names = [self.requests.words[word] for word in scored.looks.words.tolist()]
            names += [f"like {reference.font.name}" for reference in scored.looks.like]
            scores = self.tag_scores(scored.looks, np.array([row]))
            tags += map(TagScore, names, scores[:, 0].tolist())
        else:
            penalty = 1 if scored.penalties is None else scored.penalties.item(entry)
            factor = self._site_harmony(scored.request) * penalty
        tags = [TagScore(tag, score * factor) for tag, score in tags]
        family = self._store.families.item(entry)
        if named := [match for match in scored.request.named if match.target == family]:
            exactness = named[0].whole * (1 + self._is_named_style(scored.request, entry))
            tags.append(TagScore("name", NAME_SCORE * (1 + exactness) + named[0].fame))
        return sorted(tags, key=lambda each: (-each.score, each.tag))[:3]

    def _is_named_style(self, request: Request, entry: int) -> bool:
        font = self._store.font_of(entry)
        file = self._store.file_of(font, entry)
        return file is not None and file.style == style_named(font, request.phrase)
