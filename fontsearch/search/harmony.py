"""How well each font that has a look suits a whole request, as pieces of evidence to weigh."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fontsearch.briefs.reader import Brief
from fontsearch.indexing.weights import Weights
from fontsearch.products import product
from fontsearch.search.allowed import Allowed
from fontsearch.search.facets import Facets
from fontsearch.search.filters import Filters
from fontsearch.search.indexfile import IndexFile
from fontsearch.search.looks import Evidence, Looks
from fontsearch.search.requests import Request, Requests
from fontsearch.search.specimens import is_beyond_latin, scripts_asked
from fontsearch.search.tagtable import Scores

FAINT = 0.1
"""Stored looks leave out smaller weights, so differences below this are not known."""
EXCUSES = {
    "far from regular": ["bold", "thin"],
    "italic": ["slanted"],
    "craft": ["ugly", "awkward", "cheap"],
}
"""Traits that stop counting as these words are asked for."""


class Feeling(NamedTuple):
    relevance: Scores
    """Of each tag."""
    answers: Scores
    """How well each font answers the emotion's word."""
    amounts: Scores
    """How much of the feeling each font has, less what it refuses, as sad does technical."""
    enough: Scores
    """Beside a phrase, which may ask for just that, it refuses nothing. It levels off too."""


class Harmony:
    def __init__(
        self, store: IndexFile, facets: Facets, requests: Requests, weights: Weights
    ) -> None:
        self._store, self._facets, self._requests, self._weights = store, facets, requests, weights
        self.looks = Looks(store, weights, requests.kinship)
        self._excuses = {
            trait: list(map(requests.words.index, words)) for trait, words in EXCUSES.items()
        }
        self.feeling = lru_cache(32)(self._find_emotion)

    def evidence(self, request: Request, allowed: Allowed | None) -> Evidence:
        """What a font's harmony is made of."""
        prior = self._prior(request, allowed)
        phrase = self._phrase_evidence(request, request.brief) if request.brief else {}
        if not request.emotions:
            return prior | phrase
        shares = np.array(list(request.emotions.values()), np.float32)
        _, answers, amounts, enough = zip(*map(self.feeling, request.emotions), strict=True)
        say = request.say * (1 if request.like else request.sureness)
        logs = np.log(amounts)
        evidence = {
            "prior": self.weighed(prior),
            "emotion": product(shares, np.array(answers)),
            "feeling": product(shares, logs) * (1 - say),
            "enough feeling": product(shares, np.array(enough)) * say,
        }
        if len(shares) > 1:
            # The cross-entropy of the font's own mixture against the one asked for. It fades as
            # one emotion takes over, so that a trace of another changes little.
            mixture = product(shares, logs) - np.log(np.sum(amounts, 0))
            evidence["mixture"] = (1 - shares.dot(shares)) * mixture
        if phrase:
            weights, answer = self._weights.evidence, self.weighed(phrase)
            clash = (request.say - 1) * weights["phrase"] / weights["clash"]
            evidence |= {"phrase": answer, "clash": answer * np.float32(clash)}
        return evidence

    def _prior(self, request: Request, allowed: Allowed | None) -> Evidence:
        """What is known beforehand. What is asked for is no fault."""
        prior = dict(self.looks.traits)
        if _asks_for_script(request, allowed):
            del prior["made for another script"]
        if request.emotions or not request.brief:
            del prior["far from regular"], prior["italic"]  # A feeling is free to choose these.
        else:
            for trait, words in self._excuses.items():
                prior[trait] = prior[trait] * (1 - request.brief.wanted[words].max())
        if allowed and allowed.by_weight:
            prior.pop("far from regular", None)
        return prior

    def _phrase_evidence(self, request: Request, brief: Brief) -> Evidence:
        evidence = self.looks.answering(brief, request.sureness)
        for reference in request.like:
            for name, values in self.looks.resembling(reference).items():
                evidence[name] = values * np.float32(1 / len(request.like)) + evidence.get(name, 0)
            evidence["change"] = self.looks.gain(brief.wanted, reference) * request.sureness
            likeness = evidence["like in look"] + evidence["like in letters"]
            evidence["like, but changed"] = likeness * request.sureness
        return evidence

    def _find_emotion(self, word: str) -> Feeling:
        brief = self._requests.emotion(word)
        answer = self.looks.answering(brief, 1)
        fit = self.looks.fit(brief.essential + brief.wanted * np.float32(0.01))
        # What one font in ten has. Fear is rarer than joy, so less of it is enough.
        tenth = len(fit) * 9 // 10
        ample = (np.partition(fit, tenth).item(tenth) + FAINT) * self._weights.enough_feeling
        return Feeling(
            self._requests.relevance(brief),
            self.weighed(answer),
            fit * np.exp(-answer["refusal"]) + FAINT,
            np.log(np.tanh((fit + FAINT) / ample)),
        )

    def weighed(self, evidence: Evidence) -> Scores:
        weights = np.array([self._weights.evidence[name] for name in evidence], np.float32)
        total: Scores = weights.dot(list(evidence.values()))
        return total

    def set_aside(self, request: Request, allowed: Allowed | None) -> NDArray[np.bool_]:
        """The fonts that lack the brief's letters, repeat another's Latin, or were refused."""
        entries, aside = self.looks.entries, self._store.repeats_latin(allowed)
        aside &= not _asks_for_script(request, allowed)
        for script in request.brief.scripts if request.brief else ():
            if script in self._facets.names("scripts"):
                aside |= ~self._facets.having("scripts", script)[entries]
        if request.brief and request.brief.letters:
            aside |= ~self._facets.drawing(request.brief.letters)[entries]
        for reference in request.unlike:
            likeness = self.looks.resembling(reference)
            aside |= (likeness["is the reference"] + likeness["stands in"]) >= 1
        return aside


def _asks_for_script(request: Request, allowed: Allowed | None) -> bool:
    """Whether letters beyond the Latin ones are wanted."""
    scripts = list(request.brief.scripts) if request.brief else []
    if request.brief and request.brief.letters:
        scripts += scripts_asked(Filters(text=request.brief.letters))
    return any(map(is_beyond_latin, scripts)) or bool(allowed and allowed.by_script)
