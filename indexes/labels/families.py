"""Read the model-labelled tags of families and of well-known faces. See family-rubric.md."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from statistics import mean
from typing import NamedTuple

from fontsearch.glyphs.vocabulary import WORDS
from fontsearch.tags import family_key
from indexes.labels.labels import APPLIES, FOLDER, PRIME

SOMEWHAT = 0.4
_WEIGHTS = {"!": PRIME, "?": SOMEWHAT}


class Marks(NamedTuple):
    """A character of the rubric's for each, or `-` where it does not apply."""

    contrast: str
    stress: str
    x_height: str
    a: str
    g: str
    dot: str
    zero: str


_MARK_WORDS = {
    "contrast": {
        "0": "low contrast",
        "1": "low contrast",
        "3": "high contrast",
        "r": "reverse contrast",
    },
    "stress": {"v": "vertical stress", "d": "diagonal stress"},
    "x_height": {"l": "large x-height", "s": "small x-height"},
    "a": {"1": "single-storey a", "2": "double-storey a"},
    "g": {"1": "single-storey g", "2": "double-storey g"},
    "dot": {"r": "round dots", "s": "square dots"},
    "zero": {"s": "slashed zero", "d": "dotted zero"},
}


class FamilyLabel(NamedTuple):
    name: str
    tags: dict[str, float]
    """Empty for a font of symbols."""
    marks: Marks
    craft: float
    """From 0 to 1."""

    def marked_words(self) -> list[str]:
        """The measured words that the marks stand for, in the family's regular style."""
        marks = self.marks._asdict().items()
        return [_MARK_WORDS[kind][mark] for kind, mark in marks if mark in _MARK_WORDS[kind]]


class Classic(NamedTuple):
    names: list[str]
    tags: dict[str, float]
    stand_ins: dict[str, float]
    """Families by name, closest first."""


def _rows(path: Path) -> Iterator[list[str]]:
    for line in path.read_text(encoding="utf-8").splitlines():
        if line.strip() and not line.startswith("#"):
            yield [part.strip() for part in line.split("|")]


def _weighted(items: Iterable[str]) -> dict[str, float]:
    return {item.rstrip("!?"): _WEIGHTS.get(item[-1], APPLIES) for item in items}


def _tags(text: str, place: str) -> dict[str, float]:
    tags = _weighted(word.replace("_", " ") for word in text.split())
    if unknown := tags.keys() - set(WORDS):
        raise ValueError(f"{place}: not in the vocabulary: {sorted(unknown)}")
    return tags


def _label(row: list[str], path: Path) -> FamilyLabel:
    if row[1:] == ["symbols"]:
        return FamilyLabel(row[0], {}, Marks(*"-------"), 0)
    name, marks, craft, tags = row
    return FamilyLabel(name, _tags(tags, f"{path}: {name}"), Marks(*marks.split()), int(craft) / 9)


def read_family_labels() -> dict[str, FamilyLabel]:
    """By `family_key`, with each labelling run's lean towards high or low craft taken out.

    The families were shuffled, so the runs' means should be equal. A tag that one run gave more
    freely cannot be told from the rest, so tags stay as they were written.
    """
    paths = sorted(FOLDER.glob("families-*.txt"))
    runs = [[_label(row, path) for row in _rows(path)] for path in paths]
    means = [mean(label.craft for label in run if label.tags) for run in runs]
    leans = [each - mean(means) for each in means]
    return {
        family_key(label.name): label._replace(craft=min(max(label.craft - lean, 0), 1))
        for run, lean in zip(runs, leans, strict=True)
        for label in run
    }


def read_classics() -> list[Classic]:
    path = FOLDER / "classics.txt"
    return [
        Classic(
            [name.strip() for name in names.split(";")],
            _tags(tags, f"{path}: {names}"),
            _weighted(name.strip() for name in stand_ins.split(",")),
        )
        for names, tags, stand_ins in _rows(path)
    ]
