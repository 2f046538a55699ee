"""What the glyph model learns from: the labels, and the public tags of the same families."""

import zlib
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from fontsearch.glyphs.vocabulary import SCALES, THEMES
from fontsearch.indexing.tables import read_table
from fontsearch.tags import family_key
from indexes.labels.labels import APPLIES, first_pass
from training.glyphs.pictures import SYMBOLS

TABLES = ("google-2025.csv", "1001fonts-2019.json")
FEWEST_USES = 15
NOT_LETTERS = {"barcode", "symbols"}


@dataclass(frozen=True)
class Targets:
    """A row for each example. NaN stands where nothing is known."""

    scales: NDArray[np.float32]
    themes: NDArray[np.float32]
    symbols: NDArray[np.float32]
    public: NDArray[np.float32]


def is_held_out(family: str) -> bool:
    """A tenth of the families. Relatives share a first word, and stay on the same side."""
    return zlib.crc32(family.split()[0].lower().encode()) % 10 == 0


def read_targets(numbers: list[int], families: list[str], data: Path) -> Targets:
    labels = first_pass()
    tables = [
        {family_key(font.name): font.tags for font in read_table(data / "font-tags" / name, print)}
        for name in TABLES
    ]
    public = [[table.get(family_key(family)) for family in families] for table in tables]
    scales = np.full((len(numbers), len(SCALES) + 1), np.nan, np.float32)
    themes = np.full((len(numbers), len(THEMES)), np.nan, np.float32)
    symbols = np.zeros((len(numbers), 1), np.float32)
    for row, number in enumerate(numbers):
        said = {tag: w for table in public for tag, w in (table[row] or {}).items()}
        if (label := labels.get(number)) is None:
            symbols[row] = number == SYMBOLS or not NOT_LETTERS.isdisjoint(public[0][row] or {})
        elif not label.scales:
            symbols[row] = 1
        else:
            scales[row] = label.scales
            themes[row] = [
                max(label.themes.get(t, 0), said.get(t, 0) * APPLIES / 2) for t in THEMES
            ]
    return Targets(scales, themes, symbols, np.hstack([_columns(table) for table in public]))


def _columns(rows: list[dict[str, float] | None]) -> NDArray[np.float32]:
    uses = Counter(tag for tags in rows for tag in tags or ())
    common = sorted(tag for tag, count in uses.items() if count >= FEWEST_USES)
    return np.array(
        [[np.nan if tags is None else tags.get(tag, 0) for tag in common] for tags in rows],
        np.float32,
    )
