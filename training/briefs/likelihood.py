"""Weigh the evidence so that a softmax finds the acceptable families, each in a fitting style."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

from fontsearch import Index
from fontsearch.briefs.reader import Brief
from fontsearch.glyphs.vocabulary import WORDS
from fontsearch.records import FontFile
from fontsearch.search.queries import normalised
from training.briefs.scoring import Case

SHRINKAGE = 0.05
AGAINST = {
    "far from regular",
    "italic",
    "made for another script",
    "refusal",
    "is the reference",
    "clash",
    "like, but changed",
}
"""Evidence that can only count against a font. The rest can only count for it."""
Values = NDArray[np.float32]
Mask = NDArray[np.bool_]


class Problem(NamedTuple):
    """A column for each style, with a family's styles side by side."""

    evidence: Values
    base: Values
    """The part of a style's log score that is not being fitted."""
    starts: NDArray[np.intp]
    accepted: Mask
    """For each family."""
    fitting: Mask
    """The styles that the brief would have of a family."""


def likeliest(
    trials: Sequence[tuple[Index, Case]], names: list[str], judged: set[str]
) -> dict[str, float]:
    problems = [_problem(index, case, names, frozenset(judged)) for index, case in trials]
    problems = [each for each in problems if each.accepted.any()]

    def loss(weights: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        total, slope = SHRINKAGE * weights.dot(weights), 2 * SHRINKAGE * weights
        for evidence, base, starts, accepted, fitting in problems:
            logs = weights.astype(np.float32).dot(evidence) + base
            odds = np.exp(logs - logs.max(), dtype=np.float64) + 1e-300
            sizes = np.diff(starts, append=len(logs))
            right = np.add.reduceat(odds * fitting, starts)
            total += np.log(odds.sum()) - np.log(right[accepted]).mean()
            wanted = odds * fitting * (accepted / right / accepted.sum()).repeat(sizes)
            slope += evidence.dot((odds / odds.sum() - wanted).astype(np.float32))
        return float(total), slope

    start = np.zeros(len(names))
    bounds = [(None, 0) if name in AGAINST else (0, None) for name in names]
    found = minimize(loss, start, jac=True, bounds=bounds, options={"maxiter": 60})
    print(f"{len(problems)} cases, loss {found.fun / len(problems):.3f}", flush=True)
    return dict(zip(names, found.x.round(3).tolist(), strict=True))


def _problem(index: Index, case: Case, names: list[str], judged: frozenset[str]) -> Problem:
    method = index._default
    assert method.looks and method.harmony
    [scored] = method.score([(normalised(case.emotion), case.phrase)], None)
    evidence = method.evidence(scored.request, scored.site, None)
    families, weights, italics, counted = _styles(index, judged)
    rows = np.flatnonzero(~method.harmony.set_aside(scored.request, None) & counted)
    fixed = (index._weights.evidence[n] * row for n, row in evidence.items() if n not in names)
    base = np.log(method.sums(scored, rows)) + sum(fixed, np.zeros(len(families)))[rows]
    free = [evidence[name][rows] if name in evidence else 0 * rows for name in names]
    starts = np.flatnonzero(np.diff(method.looks.families[rows], prepend=-1))
    accepted = np.array([name in case.accepted for name in families[rows][starts]], bool)
    misfit = _misfit(None if case.emotion else scored.request.brief, weights[rows], italics[rows])
    least = np.minimum.reduceat(misfit, starts).repeat(np.diff(starts, append=len(rows)))
    return Problem(
        np.array(free, np.float32), base.astype(np.float32), starts, accepted, misfit == least
    )


def _misfit(brief: Brief | None, weights: Values, italics: Mask) -> Values:
    """The upright regular, unless the brief leans to a weight or a slant. In doubt, any style."""
    if brief is None:
        return 0 * weights
    bold, thin, slanted = (brief.wanted[WORDS.index(word)] for word in ("bold", "thin", "slanted"))
    if max(bold, thin) > 0.5:
        misfit = np.maximum(700 - weights if bold > thin else weights - 300, 0)
    else:
        misfit = np.abs(weights - 400) * (max(bold, thin) < 0.2)
    misfit += 1000 * (~italics if slanted > 0.5 else italics & (slanted < 0.2))
    return np.asarray(misfit)


@cache
def _styles(index: Index, judged: frozenset[str]) -> tuple[NDArray[np.str_], Values, Mask, Mask]:
    store, looks, fonts = index._store, index._default.looks, list(index)
    assert looks
    pairs = zip(looks.families.tolist(), looks.entries.tolist(), strict=True)
    files = [store.file_of(fonts[family], entry) or FontFile() for family, entry in pairs]
    names = np.array(store.names)[looks.families]
    weights = np.array([file.weight for file in files], np.float32)
    return names, weights, np.array([f.italic for f in files]), np.isin(names, list(judged))
