"""The lemmas, inflections, synonyms and antonyms of WordNet's database files."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations, product
from pathlib import Path
from typing import NamedTuple

Pair = tuple[str, str]
Place = tuple[str, str]

PARTS_OF_SPEECH = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
# Rarer senses tie together words that have little in common.
SENSES = 2


class Link(NamedTuple):
    symbol: str
    target: Place
    source_word: int
    target_word: int


class WordNet:
    """Lemmas are in lower case, with spaces for hyphens and underscores."""

    def __init__(self, folder: Path) -> None:
        self.senses: dict[str, dict[str, list[str]]] = defaultdict(dict)
        self.irregular: dict[str, dict[str, str]] = {}
        self._words: dict[Place, list[str]] = {}
        self._links: dict[Place, list[Link]] = {}
        for part, name in PARTS_OF_SPEECH.items():
            for fields in _rows(folder / f"index.{name}"):
                self.senses[_lemma(fields[0])][part] = fields[-int(fields[2]) :]
            self.irregular[part] = {row[0]: row[1] for row in _rows(folder / f"{name}.exc")}
            for fields in _rows(folder / f"data.{name}"):
                end = 4 + 2 * int(fields[3], 16)
                self._words[part, fields[0]] = [_lemma(word) for word in fields[4:end:2]]
                starts = range(end + 1, end + 1 + 4 * int(fields[end]), 4)
                self._links[part, fields[0]] = [_link(*fields[at : at + 4]) for at in starts]
        self.senses = dict(self.senses)

    def has(self, word: str, part: str) -> bool:
        return part in self.senses.get(word, ())

    def pairs(self) -> tuple[set[Pair], set[Pair]]:
        """Synonyms, with similar and derived words; and antonyms, with those similar to them."""
        main = {
            (part, offset): [w for w in words if offset in self.senses[w][part][:SENSES]]
            for (part, offset), words in self._words.items()
        }
        synonyms: set[Pair] = set()
        antonyms: set[Pair] = set()
        for place, words in main.items():
            synonyms.update(combinations(words, 2))
            for link in self._links[place]:
                if link.symbol == "&":
                    synonyms.update(product(words, main[link.target]))
                elif link.symbol == "!":
                    similar = [to.target for to in self._links[link.target] if to.symbol == "&"]
                    for opposite in (link.target, *similar):
                        antonyms.update(product(words, main[opposite]))
                if link.symbol in "!+\\" and link.source_word:
                    source = self._words[place][link.source_word - 1]
                    target = self._words[link.target][link.target_word - 1]
                    if link.symbol == "!":
                        antonyms.add((source, target))
                    elif source in words and target in main[link.target]:
                        synonyms.add((source, target))
        return synonyms, antonyms


def _rows(path: Path) -> Iterator[list[str]]:
    for line in path.read_text(encoding="latin-1").splitlines():
        if not line.startswith(" "):
            yield line.partition("|")[0].split()


def _lemma(word: str) -> str:
    return word.partition("(")[0].lower().replace("_", " ").replace("-", " ")


def _link(symbol: str, offset: str, part: str, words: str) -> Link:
    return Link(symbol, (part.replace("s", "a"), offset), int(words[:2], 16), int(words[2:], 16))
