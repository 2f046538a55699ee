"""The default method: the paper's shape, on a learned reading. docs/searching.md says why.

A font's tag scores its relevance to the request, times the font's weight for it, times the font's
harmony with the whole request. The best three are summed as in equation (4).
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fontsearch.briefs.reader import Brief
from fontsearch.indexing.weights import Weights
from fontsearch.products import product
from fontsearch.search.allowed import Allowed
from fontsearch.search.facets import Facets
from fontsearch.search.hits import TagScore
from fontsearch.search.indexfile import IndexFile
from fontsearch.search.looks import Evidence, Looks, strongest
from fontsearch.search.meanings import Meanings
from fontsearch.search.names import style_named
from fontsearch.search.paper import Asked
from fontsearch.search.ranking import Ranker
from fontsearch.search.references import Reference
from fontsearch.search.requests import Request, Requests
from fontsearch.search.site_tags import SiteTags
from fontsearch.search.tagtable import HARMONIC, Numbers, Ranking, Scores, TagTable

NAME_SCORE = 2.0
"""The least that a font's name scores as a tag. Three ordinary tags cannot pass 11/6."""
FAINT = 0.1
"""Stored looks leave out smaller weights, so differences below this are not known."""
LAST = 30.0
"""Taken from the logarithm of a font's harmony, it puts the font after all the others."""


class LookScores(NamedTuple):
    names: list[str]
    scores: Scores
    """A row for each name, and a column for each font that has a look."""
    harmony: NDArray[np.float64]


class Feeling(NamedTuple):
    relevance: Scores
    """Of each tag."""
    answers: Scores
    """How well each font answers the emotion's word."""
    amounts: Scores
    """How much of the feeling each font has."""
    ample: float
    """What one font in ten has. Fear is rarer than joy, so less of it is enough."""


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
        self._store, self._facets, self._sparse, self._weights = store, facets, sparse, weights
        self.requests = Requests(store, meanings, weights)
        self._site = SiteTags(meanings, self.requests, weights)
        self.looks = Looks(store, weights) if store.about.words else None
        self._also_tagged = TagTable(store.pack, "tagged") if "tagged.tags" in store.pack else None
        self._uses_site = bool(self._also_tagged) or not sparse.is_empty
        self._excuses = {
            trait: list(map(self.requests.words.index, words))
            for trait, words in (("far from regular", ("bold", "thin")), ("italic", ("slanted",)))
        }
        self._emotion = lru_cache(32)(self._find_emotion)

    def score(self, queries: Sequence[Asked], allowed: Allowed | None) -> list[Scored]:
        return [self._score(self.requests.read(*query), allowed) for query in queries]

    def _score(self, request: Request, allowed: Allowed | None) -> Scored:
        site, penalties = np.empty(0, np.float32), None
        if self._uses_site:
            site = self._site.relevance(request, self._say(request))
            penalties = self._site.penalties(request, self._sparse)
        looks = self._by_look(request, site, allowed) if self.looks else None
        return Scored(request, site, penalties, looks)

    def _say(self, request: Request) -> float:
        """How much the phrase counts: less as it contradicts the emotions."""
        weights = self._weights.evidence
        return max(0, 1 + weights["clash"] / weights["phrase"] * request.clash)

    def _by_look(self, request: Request, site: Scores, allowed: Allowed | None) -> LookScores:
        assert self.looks
        evidence = self.evidence(request, site, allowed)
        aside = self.set_aside(request, allowed)
        logs = self._weighed(evidence) - LAST * aside
        relevance = np.zeros(len(self.requests.words), np.float32)
        for word, share in request.emotions.items():
            relevance += np.float32(share) * self._emotion(word).relevance
        if request.brief:
            phrase = self.requests.relevance(request.brief) * request.brief.wanted.max()
            for reference in request.like:
                np.maximum(phrase, reference.tags * (1 - request.brief.refused) / 2, out=phrase)
            np.maximum(relevance, phrase * self._say(request), out=relevance)
        words = strongest(relevance)
        names = [self.requests.words[word] for word in words.tolist()]
        scores = self.looks.weights_of(words) * relevance[words, None]
        if request.like:
            names += [f"like {reference.font.name}" for reference in request.like]
            likeness = [self._likeness(reference) for reference in request.like]
            scores = np.vstack([scores, *likeness])
        harmony = np.exp(logs - logs.max(), dtype=np.float64)
        if "site tag" in evidence and request.brief:
            # Where the reader is at a loss, a site's tag that says the word is all there is.
            unread = self._weights.site_harmony * (1 - request.brief.wanted.max())
            np.maximum(harmony, unread * evidence["site tag"] * ~aside, out=harmony)
        return LookScores(names, scores, harmony)

    def _likeness(self, reference: Reference) -> Scores:
        assert self.looks
        evidence = self.looks.resembling(reference)
        return evidence["like in look"].clip(evidence["stands in"], 1)

    def evidence(self, request: Request, site: Scores, allowed: Allowed | None) -> Evidence:
        """What a font's harmony is made of."""
        assert self.looks
        prior = self._prior(request, allowed)
        evidence = {}
        if self._also_tagged:
            evidence["site tag"] = self._also_tagged.best_scores(site)[self.looks.entries]
        phrase = self._phrase_evidence(request, request.brief) if request.brief else {}
        if not request.emotions:
            return evidence | prior | phrase
        shares = np.array(list(request.emotions.values()), np.float32)
        _, answers, amounts, ample = zip(*map(self._emotion, request.emotions), strict=True)
        say, logs = self._say(request) * request.sureness, np.log(amounts)
        # Beside a phrase it levels off, so that the phrase chooses among fonts that have enough.
        levels = np.array(ample, np.float32)[:, None] * self._weights.enough_feeling
        enough = np.log(np.tanh(np.array(amounts) / levels))
        evidence |= {
            "prior": self._weighed(prior),
            "emotion": product(shares, np.array(answers)),
            "feeling": product(shares, logs) * (1 - say),
            "enough feeling": product(shares, enough) * say,
        }
        if len(shares) > 1:
            # The cross-entropy of the font's own mixture against the one asked for. It fades as
            # one emotion takes over, so that a trace of another changes little.
            mixture = product(shares, logs) - np.log(np.sum(amounts, 0))
            evidence["mixture"] = (1 - shares.dot(shares)) * mixture
        if phrase:
            weights, answer = self._weights.evidence, self._weighed(phrase)
            clash = (self._say(request) - 1) * weights["phrase"] / weights["clash"]
            evidence |= {"phrase": answer, "clash": answer * np.float32(clash)}
        return evidence

    def _prior(self, request: Request, allowed: Allowed | None) -> Evidence:
        """What is known beforehand. A weight, slant or script that is asked for is no fault."""
        assert self.looks
        prior = dict(self.looks.traits)
        if _asks_for_script(request, allowed):
            del prior["made for another script"]
        for trait, words in self._excuses.items():
            if request.emotions or not request.brief:
                del prior[trait]  # A feeling is free to choose its weight and slant.
            else:
                prior[trait] = prior[trait] * (1 - request.brief.wanted[words].max())
        if allowed and allowed.by_weight:
            prior.pop("far from regular", None)
        return prior

    def _phrase_evidence(self, request: Request, brief: Brief) -> Evidence:
        assert self.looks
        evidence = self.looks.answering(brief, request.sureness)
        for reference in request.like:
            for name, values in self.looks.resembling(reference).items():
                evidence[name] = values * np.float32(1 / len(request.like)) + evidence.get(name, 0)
            evidence["change"] = self.looks.gain(brief.wanted, reference) * request.sureness
            likeness = evidence["like in look"] + evidence["like in letters"]
            evidence["like, but changed"] = likeness * request.sureness
        return evidence

    def _find_emotion(self, word: str) -> Feeling:
        assert self.looks
        brief = self.requests.emotion(word)
        answer = self.looks.answering(brief, 1)
        amount = self.looks.fit(brief.essential + brief.wanted * np.float32(0.01)) * np.exp(
            -answer["refusal"]
        )
        amount += FAINT
        tenth = len(amount) * 9 // 10
        ample = np.partition(amount, tenth).item(tenth)
        return Feeling(self.requests.relevance(brief), self._weighed(answer), amount, ample)

    def _weighed(self, evidence: Evidence) -> Scores:
        weights = np.array([self._weights.evidence[name] for name in evidence], np.float32)
        total: Scores = weights.dot(list(evidence.values()))
        return total

    def set_aside(self, request: Request, allowed: Allowed | None) -> NDArray[np.bool_]:
        """The fonts that lack the brief's script, repeat another's Latin, or were refused."""
        assert self.looks
        entries, aside = self.looks.entries, self._store.repeats_latin(allowed)
        aside &= not _asks_for_script(request, allowed)
        for script in request.brief.scripts if request.brief else ():
            if script in self._facets.names("scripts"):
                aside |= ~self._facets.having("scripts", script)[entries]
        for reference in request.unlike:
            likeness = self.looks.resembling(reference)
            aside |= (likeness["is the reference"] + likeness["stands in"]) >= 1
        return aside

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
        peaks = np.sort(np.append(scored.looks.scores.max(1), np.sort(scored.site)[-3:]))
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
        scores = scored.looks.scores[:, rows]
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
            tags += map(TagScore, scored.looks.names, scored.looks.scores[:, row].tolist())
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


def _asks_for_script(request: Request, allowed: Allowed | None) -> bool:
    return bool(request.brief and request.brief.scripts) or bool(allowed and allowed.by_script)
