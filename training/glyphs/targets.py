"""What the glyph model learns from: the labels, and the public tags of the same families."""

import zlib
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fontsearch.glyphs.letters import Values
from fontsearch.glyphs.vocabulary import FIRST_THEMES, GROUPS, MEASURED, SCALES, THEMES
from fontsearch.indexing.tables import read_table
from fontsearch.tags import family_key
from indexes.labels.families import FamilyLabel, read_family_labels
from indexes.labels.labels import APPLIES, first_pass
from training.glyphs.pictures import SYMBOLS, Examples, measures_of

TABLES = ("google-2025.csv", "1001fonts-2019.json")
FEWEST_USES = 15

RATINGS = [*SCALES, "legibility", "craft"]
SEEN_THEMES = [word for word in THEMES if word not in MEASURED]
UNMARKED = ["old-style figures", "long ascenders"]
MARKS = [*(word for word in MEASURED if word not in UNMARKED), "lower case"]

_OF_ONE_WEIGHT = {"display", "fat face", "tall", "blocky", "bubbly", "wood type"}
_OF_ONE_WEIGHT |= {*GROUPS["uses"], *GROUPS["character"]}
_OF_ONE_WEIGHT |= {word for word in MARKS if word.endswith(("contrast", "stress"))}
_BOOK_FACES = ["old style", "transitional", "didone"]
_ALIKE_STROKE, _ALIKE_WIDTH, _ALIKE_SLANT = 0.2, 0.1, 0.12


class Targets(NamedTuple):
    """A row for each example. NaN stands where nothing is known."""

    ratings: Values
    themes: Values
    marks: Values
    symbols: Values
    public: Values


def is_held_out(family: str) -> bool:
    """A tenth of the families. Relatives share a first word, and stay on the same side."""
    return zlib.crc32(family.split()[0].lower().encode()) % 10 == 0


def family_labels(examples: Examples) -> list[FamilyLabel | None]:
    labels = read_family_labels()
    return [labels.get(family_key(family)) for family in examples["family"]]


def read_targets(examples: Examples, data: Path) -> Targets:
    styles, families = first_pass(), family_labels(examples)
    ratings, own, themes, marks, symbols = (
        np.full((len(families), size), np.nan, np.float32)
        for size in (len(RATINGS), len(SEEN_THEMES), len(SEEN_THEMES), len(MARKS), 1)
    )
    first = [SEEN_THEMES.index(word) for word in FIRST_THEMES]
    for row, (number, family) in enumerate(zip(examples["number"], families, strict=True)):
        style = styles.get(number)
        if number == SYMBOLS or style or family:
            symbols[row] = not (style.scales if style else family and family.tags)
        if symbols[row]:
            continue
        if style:
            ratings[row, :-1] = style.scales
            own[row, first] = [style.themes.get(word, 0) for word in FIRST_THEMES]
        if family and family.tags:
            ratings[row, -1] = family.craft
            themes[row] = [family.tags.get(word, 0) for word in SEEN_THEMES]
            marks[row] = _marks(family)

    other, italic = _unlike_the_one_shown(examples)
    themes[np.ix_(other, np.isin(SEEN_THEMES, list(_OF_ONE_WEIGHT)))] = np.nan
    marks[np.ix_(other, np.isin(MARKS, list(_OF_ONE_WEIGHT)))] = np.nan
    marks[italic, :-1] = np.nan
    # A book face's italic is the one place where the a is known without being seen.
    book = italic & (themes[:, np.isin(SEEN_THEMES, _BOOK_FACES)].max(1) >= APPLIES)
    marks[np.ix_(book, [MARKS.index("single-storey a"), MARKS.index("double-storey a")])] = 1, 0
    themes[np.ix_(~examples["japanese"], np.isin(SEEN_THEMES, GROUPS["japanese_classes"]))] = np.nan
    themes = (np.where(np.isnan(themes), own, themes) + np.where(np.isnan(own), themes, own)) / 2
    return Targets(ratings, themes, marks, symbols, _public(examples, families, data))


def _marks(family: FamilyLabel) -> list[bool]:
    words = family.marked_words()
    return [*(word in words for word in MARKS[:-1]), family.marks.x_height != "-"]


def _unlike_the_one_shown(examples: Examples) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """Whether a style differs from the one its family was labelled by: at all, and in slant."""
    shown = {examples["family"][row]: row for row in examples["shown"].nonzero()[0]}
    rows = np.array([shown.get(family, row) for row, family in enumerate(examples["family"])])
    measures = measures_of(examples)
    stroke, width = measures["weight"][:, 4:].mean(1), measures["width"].mean(1)
    alike = (abs(stroke - stroke[rows]) < _ALIKE_STROKE) & (abs(width - width[rows]) < _ALIKE_WIDTH)
    slant = measures["slant"][:, 0]
    italic = examples["italic"] | (abs(slant - slant[rows]) > _ALIKE_SLANT)
    return ~alike | italic, italic


def _public(examples: Examples, families: list[FamilyLabel | None], data: Path) -> Values:
    """A side task: the public tags, and the scales that family labels name but do not rate."""
    keys = [family_key(family) for family in examples["family"]]
    tables = [
        {family_key(font.name): font.tags for font in read_table(data / "font-tags" / name, print)}
        for name in TABLES
    ]
    tables.append(
        {
            key: {word: weight for word, weight in family.tags.items() if word in SCALES}
            for key, family in zip(keys, families, strict=True)
            if family
        }
    )
    return np.hstack([_columns([table.get(key) for key in keys]) for table in tables])


def _columns(rows: list[dict[str, float] | None]) -> Values:
    uses = Counter(tag for tags in rows for tag in tags or ())
    common = sorted(tag for tag, count in uses.items() if count >= FEWEST_USES)
    return np.array(
        [[np.nan if tags is None else tags.get(tag, 0) for tag in common] for tags in rows],
        np.float32,
    )
