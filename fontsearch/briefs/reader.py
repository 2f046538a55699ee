"""From a phrase to what it asks for."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from fontsearch.briefs.mentions import Match, Mention, NameTable, find_mentions
from fontsearch.briefs.network import Values, bundled_network
from fontsearch.briefs.typos import Spellings
from fontsearch.languages import language
from fontsearch.words import Term, Vectors
from fontsearch.words.spelling import near_spellings

LIKELY = 0.5
MOST_CORRECTIONS = 8
"""Beyond these, a phrase is in another language and not misspelt."""


class Named(NamedTuple):
    """A typeface that a brief names."""

    text: str
    matches: list[Match]
    itself: bool
    """It is asked for, not its like."""
    refused: bool


class Brief(NamedTuple):
    """The first three hold a number from 0 to 1 for each word of the vocabulary."""

    wanted: Values
    essential: Values
    refused: Values
    scripts: list[str]
    named: list[Named]
    exact: list[Match]
    """The fonts whose name is the whole phrase, whatever else it means."""
    terms: list[Term]
    """The words outside those names."""
    corrections: dict[str, str]
    unknown: list[str]


class BriefReader:
    def __init__(self, vectors: Vectors, tables: Sequence[NameTable]) -> None:
        """`vectors` must be the bundled ones. `tables` hold the names that a brief may use."""
        self._vectors, self._tables, self._network = vectors, tables, bundled_network()

    def read(self, phrase: str, also_known: Vectors | None = None) -> Brief | None:
        """None if it has no word. A word that `also_known` has is not taken for a typo."""
        terms = self._vectors.terms(phrase)
        if not terms:
            return None
        mentions = find_mentions([term.text for term in terms], self._tables)
        strange = self._strange(terms, mentions, also_known)
        corrections = {
            word: meant for word in strange[:MOST_CORRECTIONS] if (meant := self._meant(word))
        }
        if corrections:
            terms = self._vectors.terms(_corrected(phrase, corrections))
            mentions = find_mentions([term.text for term in terms], self._tables)
            strange = self._strange(terms, mentions, also_known)
        if 0 < len(strange) < len(terms):
            terms = [term for term in terms if term.text not in strange] or terms
            mentions = find_mentions([term.text for term in terms], self._tables)
        chances = self._network.run(terms, mentions, self._vectors.dimensions)
        named, outside = [], list[Term | None](terms)
        for start, end, matches in mentions:
            reference, itself, refused = chances.roles[start:end].mean(0) > LIKELY
            # A phrase that means nothing else is the name.
            if end - start == len(terms) and chances.wanted.max() < LIKELY / 2:
                reference = itself = True
            if reference:
                text = " ".join(term.text for term in terms[start:end])
                named.append(Named(text, matches, itself and not refused, refused))
                outside[start:end] = [None] * (end - start)
        exact = [m.matches for m in mentions if m.end - m.start == len(terms)]
        names = self._network.about.scripts
        scripts = [names[place] for place in (chances.scripts > LIKELY).nonzero()[0]]
        if not phrase.isascii() and language("ja").occurs_in(phrase) and not scripts:
            scripts = ["japanese"]
        return Brief(
            *chances[:3],
            scripts,
            named,
            [match for each in exact for match in each if match.whole],
            [term for term in outside if term],
            corrections,
            strange,
        )

    def _strange(
        self, terms: list[Term], mentions: list[Mention], own: Vectors | None
    ) -> list[str]:
        in_names = {place for mention in mentions for place in range(mention.start, mention.end)}
        words = (term.text for n, term in enumerate(terms) if term.unknown and n not in in_names)
        return [
            word
            for word in dict.fromkeys(words)
            if not self._network.knows(word.lower()) and not (own and word in own)
        ]

    @cached_property
    def _expected(self) -> Spellings:
        """The words of briefs and of typefaces' names: what a typo here most likely meant."""
        words = [each for each in self._network.about.features if each.isalpha() and each.isascii()]
        return Spellings(words + [word for table in self._tables for word in table.spellings])

    @cached_property
    def _everyday(self) -> Spellings:
        return Spellings(self._vectors.spellings)

    def _meant(self, word: str) -> str | None:
        if not (word.isascii() and word.isalpha()):
            return None
        word = word.lower()
        # Two slips from an expected word, it is more likely one slip from an everyday word.
        meant = self._expected.one_slip_from(word) or self._everyday.one_slip_from(word)
        return meant or next((each for _, each in near_spellings(word, self._expected.words)), None)


def _corrected(phrase: str, corrections: dict[str, str]) -> str:
    return re.sub("[A-Za-z]+", lambda word: corrections.get(word[0], word[0]), phrase)
