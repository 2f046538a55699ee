"""Estimate the look of a style that was not seen, from its family's regular."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray
from sklearn.linear_model import RidgeCV
from sklearn.model_selection import GroupKFold, cross_val_predict

from fontsearch.glyphs.vocabulary import WORDS
from fontsearch.records import Appearance
from indexes.fonts.google import Style

LEAST_WEIGHT = 0.1
_INTERCEPT = 10.0
"""Large, so that the ridge hardly shrinks the part of a shift that all designs share."""

Values = NDArray[np.float64]
Looks = dict[Style, Appearance]
"""A family's, with the regular first."""


@dataclass
class Shifts:
    """A ridge regression each for lighter, bolder and italic, on families seen in both styles."""

    models: dict[str, RidgeCV]
    report: str

    def estimate(self, regular: Style, look: Appearance, style: Style) -> Appearance:
        values = _values(look)
        values += self.models[_change(regular, style)].predict([_inputs(regular, look, style)])[0]
        count = len(WORDS)
        tags = dict(zip(WORDS, values[:count].clip(0, 1).tolist(), strict=True))
        tags["monospace"] = look.tags.get("monospace", 0)
        legibility, craft = values[count : count + 2].clip(0, 1).round(2).tolist()
        vector = values[count + 2 :] / np.linalg.norm(values[count + 2 :])
        return replace(
            look,
            tags=tags,
            legibility=legibility,
            craft=craft,
            vector=vector.tolist(),
            estimated=True,
        )


def fit_shifts(families: Iterable[Looks]) -> Shifts:
    examples = defaultdict(list)
    for number, looks in enumerate(filter(None, families)):
        (regular, first), *others = looks.items()
        for style, look in others:
            example = _inputs(regular, first, style), _values(look) - _values(first), number
            examples[_change(regular, style)].append(example)
    models, lines = {}, []
    for change, rows in examples.items():
        inputs, shifts, groups = map(np.array, zip(*rows, strict=True))
        model = RidgeCV(np.logspace(-1, 3, 9))
        guessed = cross_val_predict(model, inputs, shifts, groups=groups, cv=GroupKFold(5))
        left = ((shifts - guessed)[:, : len(WORDS)] ** 2).sum() / (
            shifts[:, : len(WORDS)] ** 2
        ).sum()
        lines.append(f"{change}: {len(rows)} pairs, {1 - left:.0%} of the squared change foreseen")
        models[change] = model.fit(inputs, shifts)
    return Shifts(models, "\n".join(lines))


def compact(look: Appearance) -> Appearance:
    strongest = sorted(look.tags.items(), key=lambda pair: -pair[1])
    tags = {word: round(weight, 2) for word, weight in strongest if weight >= LEAST_WEIGHT}
    return replace(look, tags=tags, vector=[round(value, 3) for value in look.vector])


def _change(regular: Style, style: Style) -> str:
    if style.italic != regular.italic:
        return "italic"
    return "lighter" if style.weight < regular.weight else "bolder"


def _values(look: Appearance) -> Values:
    tags = (look.tags.get(word, 0) for word in WORDS)
    return np.array([*tags, look.legibility, look.craft or 0, *look.vector], float)


def _inputs(regular: Style, look: Appearance, style: Style) -> Values:
    """The shift grows with the step in weight, and its direction depends on the design."""
    step = abs(style.weight - regular.weight) / 300 or 1
    return np.array([step * value for value in (_INTERCEPT, *_values(look))], float)
