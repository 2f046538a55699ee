"""Read the model-labelled impressions. rubric.md describes the files."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from fontsearch.glyphs.vocabulary import FIRST_THEMES

FOLDER = Path(__file__).parent
GROUP_SIZES = [7, 8, 8, 4, 9, 1]
APPLIES, PRIME = 0.7, 1.0


@dataclass(frozen=True)
class Label:
    scales: list[float]
    """From 0 to 1, in the order of SCALES, then legibility. Empty for a font of symbols."""
    themes: dict[str, float]


def read_labels(path: Path) -> dict[int, Label]:
    labels = {}
    for line in filter(str.strip, path.read_text(encoding="utf-8").splitlines()):
        [number], *groups, words = (part.split() for part in line.split("|"))
        if words == ["symbols"]:
            labels[int(number)] = Label([], {})
            continue
        themes = {
            word.rstrip("!").replace("_", " "): PRIME if word.endswith("!") else APPLIES
            for word in words
        }
        if list(map(len, groups)) != GROUP_SIZES:
            raise ValueError(f"{path}: {number}: the groups must hold {GROUP_SIZES} ratings")
        if unknown := set(themes) - set(FIRST_THEMES):
            raise ValueError(f"{path}: {number}: not themes: {sorted(unknown)}")
        labels[int(number)] = Label([int(n) / 9 for group in groups for n in group], themes)
    return labels


def first_pass() -> dict[int, Label]:
    """Every specimen's label, with each labelling run's lean towards high or low taken out."""
    runs = [read_labels(path) for path in sorted(FOLDER.glob("first-pass-*.txt"))]
    # The specimens were shuffled, so the runs saw alike fonts and their means should be equal.
    means = [np.mean([label.scales for label in run.values() if label.scales], 0) for run in runs]
    return {
        number: Label((label.scales + lean).tolist(), label.themes) if label.scales else label
        for run, lean in zip(runs, np.mean(means, 0) - means, strict=True)
        for number, label in run.items()
    }
