"""Choose the table's words, and the plurals, inflections and compounds that share their rows."""
# ruff: noqa: SIM905

import re
from collections.abc import Iterable, Iterator

import numpy as np

from fontsearch.words import english
from fontsearch.words.wordtable import Vector, fold
from indexes.vectors.wordnet import WordNet

FREQUENT_WORDS = 32_000
PREFIXES = ("e", "un", "dis", "mis", "anti", "semi", "multi", "ultra", "pre", "re", "co")
# Words that look plural but mean something of their own.
NOT_PLURAL = frozenset(
    """news glasses sunglasses sans christmas blues goods means arms species series jeans shorts
    pants tights thanks physics politics economics mathematics ethics athletics graphics
    electronics aesthetics gymnastics acoustics aerobics olympics civics clothes odds manners
    customs premises remains spectacles woods wales mars aries pisces cheers yikes data media
    graffiti opera dice stamina agenda trivia mrs aids mechanics dynamics statistics""".split()
)
# Any other "non" word is read as the negation of the rest.
NON_WORDS = frozenset({"nonsense", "nonsensical", "nonstop", "nonfiction", "nonprofit"})
# "In formal style" is not informal.
NEVER_JOINED = english.NEGATORS | {"a", "an", "in", "be", "so", "the", "for", "non", "less", "it"}

_WORD = re.compile(r"[a-zà-öø-ÿ]+|\d{1,3}|(1[4-9]|20)\d\d|\d{1,3}0s|[1-4][dk]|\d\d?(st|nd|rd|th)")
_ENDINGS = {
    "v": (("ed", ""), ("ed", "e"), ("ied", "y"), ("ing", ""), ("ing", "e")),
    "a": (("er", ""), ("er", "e"), ("est", ""), ("est", "e"), ("ly", ""), ("ily", "y"),
          ("ness", ""), ("iness", "y"), ("ish", "")),
}  # fmt: skip


class Vocabulary:
    """`words` each get a row, most frequent first. `aliases` name the word whose row they share."""

    def __init__(
        self, rows: dict[str, int], base: Vector, wordnet: WordNet, wanted: set[str], size: int
    ) -> None:
        self._base, self._wordnet = base, wordnet
        # A word is as frequent as its commonest case, but has its lower-case vector if any.
        self._rows: dict[str, int] = {}
        for word, row in rows.items():
            key = word.lower().replace("-", " ")
            if key not in self._rows or word.islower():
                self._rows[key] = row
        known = [w for w in self._rows if _WORD.fullmatch(w) or (w in wanted and w.isalnum())]
        known = [word for word in known if not self._is_redundant(word)]
        self._ranks = {word: rank for rank, word in enumerate(known)}
        self._singular = {word: one for word in known if (one := self._find_singular(word))}
        # The singular of "childrens" is itself a plural.
        self._singular = {word: self.canonical(one) for word, one in self._singular.items()}
        self._commoner_plural = {
            one: word
            for word, one in reversed(self._singular.items())
            if self._ranks[word] < self._ranks[one]
        }
        known = list(dict.fromkeys(map(self.canonical, known)))
        wanted = {self.canonical(word) for word in wanted}

        hyphened = self._hyphened_adjectives(wanted, {fold(word) for word in known[:100_000]})
        chosen = set(known[:FREQUENT_WORDS]) | wanted.intersection(known)
        # Adjectives go first, since it is with them that people describe type.
        for word in sorted(known[FREQUENT_WORDS:], key=lambda word: not wordnet.has(word, "a")):
            if len(chosen) + len(hyphened) < size and word in wordnet.senses:
                chosen.add(word)
        self.words = [word for word in known if word in chosen] + hyphened

        self.aliases = {w: one for w in self._singular if (one := self.canonical(w)) in chosen}
        for word in known:
            if word not in chosen and (lemma := self.lemma(word)) in chosen:
                self.aliases[word] = lemma
        for parts, word in self._compounds(chosen, set(known[:20_000])):
            self.aliases.setdefault(self.canonical(parts), word)

    def meaning(self, word: str) -> Vector:
        """The word's unit vector, mixed with its plural's where that is commoner, as tears is."""
        both = self._vector(word) + self._vector(self._commoner_plural.get(word, word))
        return both / np.float32(np.linalg.norm(both))

    def _vector(self, word: str) -> Vector:
        vector: Vector = self._base[self._rows[word]]
        return vector / np.float32(np.linalg.norm(vector))

    def canonical(self, phrase: str) -> str:
        return " ".join(self._singular.get(word, word) for word in phrase.split())

    def lemma(self, word: str) -> str | None:
        """The verb or adjective that `word` inflects, if their meanings are close."""
        for part, endings in _ENDINGS.items():
            stems = [word.removesuffix(old) + new for old, new in endings if word.endswith(old)]
            for stem in (self._wordnet.irregular[part].get(word, ""), *stems):
                if self._wordnet.has(stem, part) and self._cosine(word, [stem]) > 0.4:
                    return stem
        return None

    def _cosine(self, word: str, others: Iterable[str]) -> float:
        if not all(other in self._rows for other in (word, *others)):
            return 0.0
        mean = np.sum([self._vector(other) for other in others], axis=0)
        return float(self._vector(word) @ mean / np.linalg.norm(mean))

    def _is_redundant(self, word: str) -> bool:
        """Whether it is drawn out like "sooooo", or is read as another word when left out."""
        if re.search(r"(\D)\1{3}", word) or (fold(word) != word and fold(word) in self._rows):
            return True
        negative = word.startswith("non") and len(word) > 6 and word[3:] in self._wordnet.senses
        return negative and word not in NON_WORDS

    def _find_singular(self, word: str) -> str | None:
        if word in NOT_PLURAL or word in english.FILLERS or word[0].isdigit():
            return None
        irregular = self._wordnet.irregular["n"].get(word)
        is_lemma = word in self._wordnet.senses
        scores = {}
        for one in (*english.singulars(word), irregular):
            if one and one != word and one in self._ranks:
                inflects = self._wordnet.has(one, "n") or self._wordnet.has(one, "v")
                least = 0.2 if inflects and not is_lemma and len(one) > 2 else 0.5
                if (cosine := self._cosine(word, [one])) > least and (inflects or not is_lemma):
                    scores[one] = cosine + inflects
        return max(scores, key=scores.__getitem__, default=None)

    def _hyphened_adjectives(self, wanted: set[str], closed: set[str]) -> list[str]:
        """Compounds such as old-fashioned, which have a vector but no closed spelling."""
        return [
            word
            for word in self._rows
            if re.fullmatch("[a-z]{2,} [a-z]{2,}", word)
            and (self._wordnet.has(word, "a") or (word in wanted and word in self._wordnet.senses))
            and (english.FILLERS | NEVER_JOINED).isdisjoint(word.split())
            and fold(word) not in closed
            and self.canonical(word) == word
        ]

    def _compounds(self, chosen: set[str], common: set[str]) -> Iterator[tuple[str, str]]:
        """The ways in which a closed word may also be written apart."""
        for word in self.words:
            if re.fullmatch(r"\d[dk]", word):
                yield " ".join(word), word
            for cut in range(1, len(word) - 1) if word.isalpha() else ():
                first, last = word[:cut], word[cut:]
                if self.canonical(last) in chosen and self._joins(first, last, common):
                    yield f"{first} {last}", word

    def _joins(self, first: str, last: str, common: set[str]) -> bool:
        word, apart, senses = first + last, f"{first} {last}", self._wordnet.senses
        if first in NEVER_JOINED or last in NEVER_JOINED:
            return word in NON_WORDS and first == "non"
        if first in english.FILLERS or last in english.FILLERS:
            return self._cosine(word, [apart]) > 0.65
        if first in PREFIXES:
            return len(last) > 3 and self._cosine(word, [last]) > 0.2
        if first not in senses or (len(last) < 5 and self.canonical(last) not in senses):
            return False
        if self._cosine(word, [apart]) > 0.45:
            return True
        if apart in senses:
            return word in senses and self._cosine(word, [first, last]) > 0.2
        # An adjective keeps its own say: a dark room is not a darkroom.
        if self._wordnet.has(first, "a") or not {first, self.canonical(last)} <= common:
            return False
        shorter = min(len(first), len(last))
        return shorter > 2 and self._cosine(word, [first, last]) > (0.3 if shorter > 3 else 0.45)
