"""Entries: the styles that get ranked, and the tags by which each method ranks them."""

from collections.abc import Container
from typing import NamedTuple

from fontsearch.glyphs.vocabulary import PAPER_WORDS
from fontsearch.indexing.exclusions import FEWEST_TAGS, Filtered, has_look
from fontsearch.records import Appearance, Font, FontFile
from fontsearch.tags import MODEL_LABELLED

NO_FILE = -1
PREDICTED_FOR_PAPER = 8
"""As many as the site's median font has."""


class Entry(NamedTuple):
    family: int
    """The font's place among the index's fonts."""
    font: Font
    style: int
    """The place in `font.files`."""

    @property
    def file(self) -> FontFile | None:
        return None if self.style == NO_FILE else self.font.files[self.style]

    @property
    def look(self) -> Appearance | None:
        look = self.file.look if self.file else None
        return look if look and len(look.tags) >= FEWEST_TAGS else None

    @property
    def is_described(self) -> bool:
        """In the glyph model's words: by its letters or, until those are seen, by its category."""
        return self.look is not None or self.font.unseen


def entries_of(fonts: list[Font]) -> list[Entry]:
    """One for each style with a look of its own; otherwise one for the family."""
    entries = []
    for family, font in enumerate(fonts):
        if has_look(font):
            styles = (Entry(family, font, style) for style in range(len(font.files)))
            entries += [entry for entry in styles if entry.look]
        else:
            on_disk = (style for style, file in enumerate(font.files) if file.path)
            entries.append(Entry(family, font, next(on_disk, 0 if font.files else NO_FILE)))
    return entries


def look_weights(entry: Entry, words: Container[str]) -> dict[str, float]:
    """The predicted weights, each drawn halfway up to what a site, table or label says."""
    if not entry.look:
        return {}
    weights = dict(entry.look.tags)
    for tag, given in entry.font.tags.items():
        if tag in words:
            predicted = weights.get(tag, 0)
            weights[tag] = max(predicted, (predicted + given) / 2)
    return weights


def paper_tags(entries: list[Entry], filtered: Filtered, usable: Container[str]) -> list[list[str]]:
    """A site's or a table's tags; predicted ones (if `usable`) only where no font has those."""
    rows = [
        [
            tag
            for tag in font.tags
            if tag in filtered.scoring and font.origins.get(tag) != MODEL_LABELLED
        ]
        for _, font, _ in entries
    ]
    if all(len(row) < FEWEST_TAGS for row in rows):
        rows, usable = [], {word for word in PAPER_WORDS if word in usable}
        for entry in entries:
            weights = look_weights(entry, usable) or entry.font.tags
            strongest = sorted((-weight, tag) for tag, weight in weights.items() if tag in usable)
            rows.append([tag for _, tag in strongest[:PREDICTED_FOR_PAPER]])
    return [row if len(row) >= FEWEST_TAGS else [] for row in rows]
