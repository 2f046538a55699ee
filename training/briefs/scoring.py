"""Briefs with their acceptable families, and how well an index answers them."""

import csv
from collections.abc import Container, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from fontsearch import Index
from fontsearch.errors import UsageError

FOLDER = Path(__file__).parent


class Case(NamedTuple):
    kind: str
    phrase: str | None
    accepted: frozenset[str]
    emotion: dict[str, float] | None = None


def read_rows(path: Path) -> list[dict[str, str]]:
    lines = [line for line in path.read_text(encoding="utf-8").splitlines() if line[:1] != "#"]
    return list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))


def read_cases(path: Path, catalogue: Index) -> list[Case]:
    """A family that was renamed since the list was written goes by its new name."""
    renamed = {old: font.name for font in catalogue for old in font.former_names}
    return [
        Case(
            row.get("kind", "all"),
            row["brief"],
            frozenset(
                renamed.get(name.strip(), name.strip()) for name in row["accepted"].split("|")
            ),
        )
        for row in read_rows(path)
    ]


def acceptable(
    index: Index, case: Case, top: int, judged: Container[str] | None = None
) -> list[bool]:
    """Whether each result is on the list. Families that are not `judged` are passed over."""
    try:
        hits = index.search(case.emotion, case.phrase, top if judged is None else 2 * top)
    except UsageError:
        hits = []
    names = [hit.name for hit in hits if judged is None or hit.name in judged]
    return ([name in case.accepted for name in names] + [False] * top)[:top]


def gain(index: Index, cases: Sequence[Case], judged: Container[str]) -> float:
    """The mean discounted gain of the first ten results."""
    discounts = 1 / np.log2(np.arange(2, 12))
    found = np.array([acceptable(index, case, 10, judged) for case in cases])
    return float(found.dot(discounts).mean() / discounts.sum())
