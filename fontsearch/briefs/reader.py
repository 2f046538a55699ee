"""From a phrase to what it asks for."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from fontsearch.briefs.mentions import EVERYDAY_WORDS, Match, Mention, NameTable, find_mentions
from fontsearch.briefs.network import Chances, Values, bundled_network
from fontsearch.briefs.sentences import is_greeting, sentences
from fontsearch.briefs.typos import Typos, corrected
from fontsearch.languages import language
from fontsearch.words import Term, Vectors

LIKELY = 0.5
_IN_A_LIST, _FORBIDDING = {"or", "and", "nor"}, {"no", "avoid"}
_AROUND_A_NAME = {"the", "font", "typeface", "download"}
MOST_CORRECTIONS = 8
"""Beyond these, a phrase is in another language and not misspelt."""


class Named(NamedTuple):
    """A typeface that a brief names."""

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
    letters: str
    """Those beyond ASCII in the names that it gives, which a font will have to write."""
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
        self._typos = Typos(vectors, self._network.about.features, tables)

    def read(self, phrase: str, also_known: Vectors | None = None) -> Brief | None:
        """None if it has no word. A word that `also_known` has is not taken for a typo."""
        texts = [text for text in sentences(phrase) if text.strip()]
        parts: list[Brief] = []
        for text in texts:
            room = MOST_CORRECTIONS - sum(len(p.corrections) + len(p.unknown) for p in parts)
            if part := self._read_sentence(text, also_known, max(room, 0), len(texts) == 1):
                parts.append(part)
        return _resolved(_together(parts) if len(parts) > 1 else parts[0]) if parts else None

    def is_everyday(self, term: Term) -> bool:
        rank = self._vectors.rank(term.text)
        return term.filler or (rank is not None and rank < EVERYDAY_WORDS)

    def _read_sentence(
        self, text: str, also_known: Vectors | None, room: int, is_all: bool
    ) -> Brief | None:
        """`room` is how many of its words may be taken for typos."""
        terms = self._vectors.terms(text)
        if not terms:
            return None
        mentions = self._mentions(terms, is_all)
        strange = self._strange(terms, mentions, also_known)
        letters = "" if not is_all and is_greeting(text) else _own_letters(terms, mentions)
        whole = self._typos.name(text) if is_all and strange and len(terms) > 1 else {}
        if corrections := whole or self._typos.corrections(text, strange[:room]):
            terms = self._vectors.terms(corrected(text, corrections))
            mentions = self._mentions(terms, is_all)
            strange = self._strange(terms, mentions, also_known)
        if 0 < len(strange) < len(terms):
            terms = [term for term in terms if term.text not in strange] or terms
            mentions = self._mentions(terms, is_all)
        if not mentions and (text.istitle() or text.isupper()):
            # Where every word has a capital, none marks a name.
            terms = [term._replace(text=term.text.lower()) for term in terms]
        chances = self._network.run(terms, mentions, self._vectors.dimensions)
        named = _named(terms, mentions, chances, is_all)
        exact = [m.matches for m in mentions if _is_whole(terms, m.start, m.end)]
        names = self._network.about.scripts
        scripts = [names[place] for place in (chances.scripts > LIKELY).nonzero()[0]]
        if not text.isascii() and language("ja").occurs_in(text) and not scripts:
            scripts = ["japanese"]
        return Brief(
            *chances[:3],
            scripts,
            letters,
            [each for _, each in named],
            [match for each in exact for match in each if match.whole],
            list(_outside(terms, [mention for mention, _ in named])),
            corrections,
            strange,
        )

    def _mentions(self, terms: list[Term], is_all: bool) -> list[Mention]:
        """Those that could be meant as names. Prose spells many by chance, as "so no" does Sono."""

        def by_chance(start: int, end: int) -> bool:
            words = terms[start:end]
            if _is_whole(terms, start, end) or not all(word.text.islower() for word in words):
                return False
            dangling = len(words) > 1 and (words[0].filler or words[-1].filler)
            spellings = {" ".join(word.text for word in words)}
            if len(words) == 1:
                spellings.update(words[0].words)  # Sans stands for sans serif.
            is_tag = not spellings.isdisjoint(self._network.about.tags)
            return dangling or is_tag or (not is_all and all(map(self.is_everyday, words)))

        found = find_mentions([term.text for term in terms], self._tables)
        return [each for each in found if not by_chance(each.start, each.end)]

    def _strange(
        self, terms: list[Term], mentions: list[Mention], own: Vectors | None
    ) -> list[str]:
        words = (term.text for term in _outside(terms, mentions) if term.unknown)
        return [
            word
            for word in dict.fromkeys(words)
            if not self._network.knows(word.lower()) and not (own and word in own)
        ]


def _named(
    terms: list[Term], mentions: list[Mention], chances: Chances, is_all: bool
) -> list[tuple[Mention, Named]]:
    """The mentions that are meant as typefaces."""
    words = [term.text.lower() for term in terms]
    found: list[tuple[Mention, Named]] = []
    last_refused = None
    for mention in mentions:
        start, end, matches = mention
        reference, itself, refused = chances.roles[start:end].mean(0) > LIKELY
        # A phrase that means nothing else is the name.
        if is_all and _is_whole(terms, start, end) and chances.wanted.max() < LIKELY / 2:
            reference = itself = True
        # "No Comic Sans, Papyrus or Impact" refuses them all.
        if last_refused and _IN_A_LIST.issuperset(words[last_refused.end : start]):
            reference = refused = True
        # So does "no paw prints or Papyrus", but not "we can't afford Gotham or Futura".
        forbidden = terms[start].negated and not _FORBIDDING.isdisjoint(words[:start])
        if forbidden and words[start - 1] in _IN_A_LIST:
            refused = True
        last_refused = mention if reference and refused else None
        if reference:
            found.append((mention, Named(matches, itself and not refused, refused)))
    return found


def _is_whole(terms: list[Term], start: int, end: int) -> bool:
    """Whether these words are all that is said, as in "the Great Vibes font"."""
    return all(term.text.lower() in _AROUND_A_NAME for term in terms[:start] + terms[end:])


def _outside(terms: list[Term], mentions: list[Mention]) -> Iterator[Term]:
    inside = {place for mention in mentions for place in range(mention.start, mention.end)}
    return (term for place, term in enumerate(terms) if place not in inside)


def _own_letters(terms: list[Term], mentions: list[Mention]) -> str:
    """A word with a capital, or one that is not English, is probably to be set in the font."""
    accented = (term for term in _outside(terms, mentions) if not term.text.isascii())
    words = (term.text for term in accented if term.unknown or term.text[0].isupper())
    own = "".join(word for word in words if not language("ja").occurs_in(word))
    return "".join(each for each in dict.fromkeys(own) if each.isalpha() and not each.isascii())


def _together(parts: Sequence[Brief]) -> Brief:
    """What several sentences call for counts most."""
    sums = np.sum([part[:2] for part in parts], 0)
    wanted, essential = sums / np.maximum(sums.max(1, keepdims=True), 1)
    return Brief(
        wanted,
        essential,
        np.max([part.refused for part in parts], 0),
        list(dict.fromkeys(script for part in parts for script in part.scripts)),
        "".join(dict.fromkeys(letter for part in parts for letter in part.letters)),
        # Amid other wishes, a typeface is one to start from.
        [each._replace(itself=False) for part in parts for each in part.named],
        [],
        [term for part in parts for term in part.terms],
        {typed: meant for part in parts for typed, meant in part.corrections.items()},
        list(dict.fromkeys(word for part in parts for word in part.unknown)),
    )


def _resolved(brief: Brief) -> Brief:
    """Of a wish for a tag and its refusal, the stronger stands."""
    stands = brief.wanted > brief.refused
    wanted, essential = brief.wanted * stands, brief.essential * stands
    return brief._replace(wanted=wanted, essential=essential, refused=brief.refused * ~stands)
