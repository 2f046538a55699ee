"""Which few characters of a text shut most fonts out."""

import unicodedata
from collections.abc import Callable

import msgspec

from fontsearch.search.filters import Filters

MOST_NAMED = 8


class Narrowing(msgspec.Struct):
    characters: str
    fonts: int
    """How many families draw the whole text."""
    without: int
    """How many draw all but `characters`."""
    ignored: str = ""
    """Symbols among `characters` that would leave no font, and so are not to be asked for."""

    def loosen(self, filters: Filters) -> Filters:
        return _without(filters, self.ignored)

    def __str__(self) -> str:
        them = "it" if len(self.characters) == 1 else "them"
        left = f"only {self.fonts:,} font{'s' * (self.fonts > 1)}" if self.fonts else "no font"
        said = f"{_named(self.characters)} in the text: {left} to choose from, and "
        said += f"{self.without:,} without {them}"
        return f"{said}; the results lack {_named(self.ignored)}" if self.ignored else said


def narrowing(filters: Filters, count: Callable[[Filters], int]) -> Narrowing | None:
    """Symbols are named if they halve the choice, and letters if they leave none.

    `count` tells how many families pass some filters.
    """
    from fontsearch.fontfiles.coverage import needed

    characters = list(map(chr, needed(filters.text or "")))
    symbols = [each for each in characters if unicodedata.category(each)[0] not in "LM"]
    letters = "".join(each for each in characters if each not in symbols)
    if not characters:
        return None
    fonts = count(filters)
    if 2 * fonts >= (free := count(filters._replace(text=letters))) > 0:
        return None
    kept, ignored, rare = letters if free else "", "", ""
    alone = {
        each: count(filters._replace(text=kept + each))
        for each in (symbols if free else characters)
    }
    left = count(filters._replace(text=kept))
    # The commonest go in first, so that the blame falls on the rare ones.
    for each in sorted(alone, key=lambda each: -alone[each]):
        if not (now := count(filters._replace(text=kept + each))):
            ignored += each
        else:
            kept += each
            rare += each * (2 * alone[each] < free)
            left = now
    if not (named := "".join(each for each in characters if each in rare + ignored)) or not left:
        return None
    # With nothing else to draw, every font would pass and none would be of use.
    return Narrowing(named, fonts, count(_without(filters, named)), ignored * bool(free and kept))


def _without(filters: Filters, characters: str) -> Filters:
    if not characters:
        return filters
    text = unicodedata.normalize("NFC", filters.text or "")
    return filters._replace(text=text.translate(dict.fromkeys(map(ord, characters))))


def _named(characters: str) -> str:
    if len(characters) == 1:
        return f"{characters} (U+{ord(characters):04X})"
    return " ".join(characters[:MOST_NAMED]) + " ..." * (len(characters) > MOST_NAMED)
