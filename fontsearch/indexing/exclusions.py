"""The paper's four exclusions, in its order."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import chain

from msgspec.structs import replace

from fontsearch.indexing.rules import Rules
from fontsearch.records import Font
from fontsearch.tags import MODEL_LABELLED, comparable

FEWEST_TAGS = 3


@dataclass(frozen=True)
class Step:
    name: str
    fonts: int
    tags: int
    """Distinct tags."""


@dataclass(frozen=True)
class Tally:
    read: Step
    exclusions: list[Step]
    """What each one took."""
    kept: Step


@dataclass(frozen=True)
class Filtered:
    fonts: list[Font]
    """With their form tags still in `tags`."""
    scoring: set[str]
    form: set[str]
    tally: Tally


def apply_exclusions(fonts: list[Font], rules: Rules, known: Callable[[str], bool]) -> Filtered:
    """A font whose letters the glyph model has seen, or has yet to see, always has tags enough."""
    read = _tags_of(fonts)
    unreadable = {tag for tag in read if comparable(tag) in rules.unreadable}
    readable = [font for font in fonts if unreadable.isdisjoint(font.tags)]
    # The paper knows only tags, so a font of symbols stays for its method if it has tags enough.
    readable = [f for f in readable if len(f.tags) >= FEWEST_TAGS or not shows_no_letters(f)]
    left = _tags_of(readable)
    form = {tag for tag in left if comparable(tag) in rules.form}
    unknown = {tag for tag in left - form if not known(tag)}
    usable = left - form - unknown
    kept = [
        font if unknown.isdisjoint(font.tags) else _without(font, unknown)
        for font in readable
        if len(usable.intersection(font.tags)) >= FEWEST_TAGS or has_look(font) or font.unseen
    ]
    scoring = _tags_of(kept) & usable
    steps = [
        Step("unreadable fonts", len(fonts) - len(readable), len(read) - len(left)),
        Step("form tags", 0, len(form)),
        Step("tags with no vector", 0, len(unknown)),
        Step("fewer than 3 tags", len(readable) - len(kept), len(usable) - len(scoring)),
    ]
    tally = Tally(Step("read", len(fonts), len(read)), steps, Step("kept", len(kept), len(scoring)))
    return Filtered(kept, scoring, form, tally)


def has_look(font: Font) -> bool:
    return any(file.look and len(file.look.tags) >= FEWEST_TAGS for file in font.files)


def shows_no_letters(font: Font) -> bool:
    return any(file.not_letters for file in font.files) and not has_look(font)


def _tags_of(fonts: list[Font]) -> set[str]:
    return set(chain.from_iterable(font.tags for font in fonts))


def _without(font: Font, unknown: set[str]) -> Font:
    """Labels are in the glyph model's words, which need no vector."""
    tags = {
        tag: weight
        for tag, weight in font.tags.items()
        if tag not in unknown or font.origins.get(tag) == MODEL_LABELLED
    }
    return replace(font, tags=tags, origins={t: o for t, o in font.origins.items() if t in tags})
