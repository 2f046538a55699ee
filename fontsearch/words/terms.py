"""Turn a phrase into terms: words and compounds with their vectors, fillers and negations."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from fontsearch.languages import language
from fontsearch.languages.scripts import compiled
from fontsearch.words import english
from fontsearch.words.wordtable import Vector, WordTable

CACHED_WORDS = 8192
LONGEST_COMPOUND = 3

_LETTERS = r"[\p{L}\p{N}_][\p{L}\p{N}\p{M}_]*"
_APOSTROPHES = "'`\u00b4\u2018\u2019\u02bc\uff07"
_HYPHENS = "-\u2010\u2011\u2013\u2212\uff0d"
_STOPS = ",.;:!?()\n\u2013\u2014\u2026\u3001\u3002\uff01\uff08\uff09\uff0c\uff0e\uff1a\uff1b\uff1f"
_ASCII_TOKEN = re.compile(r"(\w+(?:[-&'`]\w+)*)|[,.;:!?()\n]|\s-+\s|--", re.ASCII)
_TOKEN = f"({_LETTERS}(?:[{_HYPHENS}&{_APOSTROPHES}]{_LETTERS})*)|[{_STOPS}]|\\s-+\\s|--"
_PLAIN = str.maketrans(dict.fromkeys(_APOSTROPHES, "'") | dict.fromkeys(_HYPHENS, "-"))


class Term(NamedTuple):
    text: str
    """As typed."""
    words: tuple[str, ...]
    """The table's spelling, or the English words for Japanese. Empty when there is no vector."""
    vector: Vector | None
    """Raw and read-only."""
    filler: bool = False
    """A function word, which says nothing of the subject. The words that negate are fillers."""
    negated: bool = False
    after_stop: bool = False
    """A comma or some other stop comes before it."""

    @property
    def unknown(self) -> bool:
        """Whether the user should hear that this term was not understood."""
        return self.vector is None and not self.filler


class _Word(NamedTuple):
    text: str
    plain: str
    """Lower case and uncontracted, for the grammar."""
    words: tuple[str, ...]
    vector: Vector | None
    hyphened: bool = False


def average(vectors: list[Vector]) -> Vector | None:
    if len(vectors) < 2:
        return vectors[0] if vectors else None
    mean: Vector = sum(vectors[1:], vectors[0]) / np.float32(len(vectors))
    mean.flags.writeable = False
    return mean


class Analyser:
    def __init__(self, table: WordTable) -> None:
        self._table = table
        self._token = lru_cache(CACHED_WORDS)(self._read_token)
        self._compound = lru_cache(CACHED_WORDS)(self._find_compound)
        self._translation = lru_cache(CACHED_WORDS)(self._translate)

    def terms(self, text: str) -> list[Term]:
        if text.isascii():
            return self._english(_ASCII_TOKEN.findall(text))
        text = compiled(r"\p{Default_Ignorable_Code_Point}").sub("", text)
        terms: list[Term] = []
        stopped = False
        for place, run in enumerate(language("ja").runs(text)):
            if place % 2:
                first = len(terms)
                self._add_japanese(run, terms)
                terms[first] = terms[first]._replace(after_stop=stopped)
            else:
                tokens = compiled(_TOKEN).findall(run)
                terms += self._english(tokens)
                stopped = tokens[-1:] == [""]
        return terms

    def row(self, word: str) -> int | None:
        """The row of `word` as spelt, else in lower case, else in its commonest spelling."""
        entries = self._table.entries(word)
        for spelling in (word, word.lower())[self._table.curated :]:
            for entry in entries:
                if entry.spelling == spelling:
                    return entry.row
        return entries[0].row if entries else None

    def _english(self, tokens: list[str]) -> list[Term]:
        terms: list[Term] = []
        clause: list[_Word] = []
        for token in (*tokens, ""):
            if token:
                clause += self._token(token)
            elif clause:
                words = self._join_compounds(clause) if len(clause) > 1 else clause
                marks = english.negation([w.plain for w in words], [w.hyphened for w in words])
                terms += [
                    Term(word.text, word.words, word.vector, *mark, bool(terms) and place == 0)
                    for place, (word, mark) in enumerate(zip(words, marks, strict=True))
                ]
                clause = []
        return terms

    def _read_token(self, token: str) -> tuple[_Word, ...]:
        """The words of a token, which may hold hyphens and underscores."""
        parts = [part for part in re.split(f"[{_HYPHENS}&_]", token) if part]
        if len(parts) == 1 or (parts and not self._table.curated):
            word = self._word(token.strip("_"))
            if word.vector is not None:
                return (word,)
        if len(parts) == 1:
            if word.plain.startswith("non") and len(word.plain) > 5:
                rest = self._word(word.text[3:])
                if rest.vector is not None:
                    return (self._word(word.text[:3])._replace(hyphened=True), rest)
            return (word,)
        return tuple(
            self._word(part)._replace(hyphened=place < len(parts))
            for place, part in enumerate(parts, 1)
        )

    def _word(self, text: str) -> _Word:
        tidy = unicodedata.normalize("NFKC", text.translate(_PLAIN))
        plain = english.uncontracted(tidy.lower())
        forms = [plain] if self._table.curated else [text, tidy, plain]
        if plain not in english.FILLERS and len(plain) > 3:
            forms += english.singulars(plain)
            forms += () if self._table.curated else english.plurals(plain)
        for form in forms:
            if (row := self.row(form)) is not None:
                return _Word(text, plain, (self._table.spelling(row),), self._table.vector(row))
        return _Word(text, plain, (), None)

    def _join_compounds(self, words: list[_Word]) -> list[_Word]:
        plain = tuple([word.plain for word in words])
        spelt = tuple([word.words[0] if word.words else None for word in words])
        joined, start = [], 0
        while start < len(words):
            word, length = words[start], 1
            for end in range(min(start + LONGEST_COMPOUND, len(words)), start + 1, -1):
                if compound := self._compound(plain[start:end], spelt[start:end]):
                    parts, length = words[start:end], end - start
                    text = "".join(part.text + " -"[part.hyphened] for part in parts)[:-1]
                    word = compound._replace(text=text, hyphened=parts[-1].hyphened)
                    break
            joined.append(word)
            start += length
        return joined

    def _find_compound(self, plain: tuple[str, ...], spelt: tuple[str | None, ...]) -> _Word | None:
        """The one word that these make. `spelt` holds the table's spelling of each known one.

        Unless the table lists them as a compound, they join only to rescue an unknown word:
        "car pet" is not a carpet.
        """
        rescue = None in spelt and english.FILLERS.isdisjoint(plain)
        if not rescue and not self._table.curated:
            return None
        # A word that stands for a compound, as sans does for sans serif, counts as itself.
        pairs = zip(spelt, plain, strict=True)
        singular = [known if known and " " not in known else word for known, word in pairs]
        for spaced in dict.fromkeys((" ".join(plain), " ".join(singular))):
            for entry in self._table.entries(spaced):
                if rescue or entry.spelling == spaced:
                    spelling = self._table.spelling(entry.row)
                    return _Word(spaced, spelling, (spelling,), self._table.vector(entry.row))
        return None

    def _add_japanese(self, run: str, terms: list[Term]) -> None:
        from fontsearch.words.japanese import segment

        if not self._table.curated and (word := self._word(run)).vector is not None:
            terms.append(Term(run, word.words, word.vector))
            return
        for place, piece in enumerate(segment(run)):
            if place == 0 and piece.negates and terms:
                terms[-1] = terms[-1]._replace(negated=not terms[-1].filler)
            term = self._translation(piece.text, piece.base, piece.glosses)
            filler = piece.filler or term.filler
            negated = not filler and piece.negated != term.negated
            terms.append(Term(piece.text, term.words, term.vector, filler, negated))

    def _translate(self, text: str, base: str, glosses: tuple[str, ...]) -> Term:
        """The mean of the glosses, each of them the mean of its content words."""
        if not self._table.curated:
            for form in (text, base):
                if (word := self._word(form)).vector is not None:
                    return Term(text, word.words, word.vector)
        readings = [self._english(_ASCII_TOKEN.findall(gloss)) for gloss in glosses]
        # A word glossed only as "not enough" is the negation of enough.
        for negated, filler in ((False, False), (True, False), (False, True)):
            words: list[str] = []
            means = []
            for reading in readings:
                chosen = [t for t in reading if (t.negated, t.filler) == (negated, filler)]
                words += [word for term in chosen for word in term.words]
                means.append(average([t.vector for t in chosen if t.vector is not None]))
            if words:
                mean = average([mean for mean in means if mean is not None])
                return Term(text, tuple(dict.fromkeys(words)), mean, filler, negated)
        return Term(text, (), None)
