"""Split Japanese into words, each with English glosses and a rough part of speech."""

import math
import re
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from fontsearch.languages import language
from fontsearch.words.glosses import LONGEST_STEM, bundled_glosses
from fontsearch.words.inflection import KINDS, endings, function_words

_LONGEST_ENDING = 11
_WINDOW = LONGEST_STEM + _LONGEST_ENDING
_LETTER = re.compile(".[\u3099\u309a\uff9e\uff9f]?")  # With its sound mark.
_KATAKANA, _KATAKANA_JOINT = re.compile("[ァ-ー]+"), re.compile("(?<=[ァ-ー])[ァ-ー]")
_NO_WORDS = set("ーっッぁぃぅぇぉ")  # Drawn-out and clipped sounds, as in すごいーっ.
_TO_HIRAGANA = {code: code - 0x60 for code in range(ord("ァ"), ord("ヶ") + 1)}

# The cheapest reading wins. A dictionary entry adds its own cost to that of a word.
_WORD, _FUNCTION_WORD, _UNKNOWN = 10, 9, 40
_INFLECTED, _OTHER_KANA, _CUT_KATAKANA = 1, 2, 25


class Segment(NamedTuple):
    text: str
    """As typed."""
    base: str
    """The dictionary form."""
    part: str
    """noun, verb, adjective, adverb, expression, interjection, function, unknown, or other
    for whatever is not in Japanese letters."""
    glosses: tuple[str, ...] = ()
    negated: bool = False
    negates: bool = False
    """A function word that negates the word before it."""

    @property
    def filler(self) -> bool:
        return self.part == "function"


def segment(text: str) -> list[Segment]:
    """The words of `text`. Their texts, joined, give it back."""
    segments: list[Segment] = []
    for place, run in enumerate(language("ja").runs(text)):
        if run:
            segments += _segment_run(run) if place % 2 else [Segment(run, run, "other")]
    return segments


_Reading = tuple[int, int, str, str, tuple[str, ...], bool, bool]
"""A word's length and cost, and then the fields of its `Segment` that follow the text."""


@lru_cache(8192)
def _segment_run(run: str) -> tuple[Segment, ...]:
    typed = _LETTER.findall(run)
    text = "".join([unicodedata.normalize("NFKC", letter)[0] for letter in typed])
    costs = [0, *[math.inf] * len(text)]
    last: dict[int, _Reading] = {}
    inside_katakana = {joint.start() for joint in _KATAKANA_JOINT.finditer(text)}
    for start in range(len(text)):
        if (before := costs[start]) == math.inf:
            continue
        for reading in _readings(text[start : start + _WINDOW]):
            end, cost = start + reading[0], before + reading[1]
            # Katakana is cut only between words of some length: ピカチュウ holds no チュウ.
            if end - start < 3 and (start in inside_katakana or end in inside_katakana):
                cost += _CUT_KATAKANA
            if cost < costs[end]:
                costs[end], last[end] = cost, reading
    words: list[Segment] = []
    end = len(text)
    while end:
        start = end - last[end][0]
        words.append(Segment("".join(typed[start:end]), *last[end][2:]))
        end = start
    return tuple(_spread_negation(_join_unknown(words[::-1])))


def _readings(text: str) -> list[_Reading]:
    """Every word that `text` could start with."""
    found: list[_Reading] = [
        (len(word), _FUNCTION_WORD, word, "function", (), False, negates)
        for word, negates in _starting(text, _trie(None))
    ]
    katakana = _KATAKANA.match(text)
    # カワイイ and キレイ are listed in hiragana.
    for spelling in (text, text.translate(_TO_HIRAGANA)) if katakana else (text,):
        for stem, kind, cost, glosses in bundled_glosses().starting(spelling):
            part, plain = KINDS[kind]
            cost += _WORD + _OTHER_KANA * (spelling is not text)
            meaning = () if part == "function" else glosses
            if not plain:
                found.append((len(stem), cost, stem, part, meaning, False, False))
                continue
            for ending, negated in _starting(spelling[len(stem) :], _trie(kind)):
                length, whole = len(stem + ending), cost + _INFLECTED * (ending != plain)
                found.append((length, whole, stem + plain, part, meaning, negated, False))
    unknown = katakana[0] if katakana else text[0]
    part = "function" if unknown in _NO_WORDS else "unknown"
    found.append((len(unknown), _UNKNOWN, unknown, part, (), False, False))
    return found


@cache
def _trie(kind: str | None) -> dict[str, bool | None]:
    """A kind's endings, or else the function words, and None for what only starts one."""
    forms = endings(kind) if kind else function_words()
    return {form[:length]: None for form in forms for length in range(len(form))} | forms


def _starting(text: str, trie: dict[str, bool | None]) -> Iterator[tuple[str, bool]]:
    """The forms that `text` starts with, and whether each is negative."""
    for length in range(min(len(text), _LONGEST_ENDING) + 1):
        if (form := text[:length]) not in trie:
            return
        if (negative := trie[form]) is not None:
            yield form, negative


def _join_unknown(words: list[Segment]) -> list[Segment]:
    joined: list[Segment] = []
    for word in words:
        if joined and word.part == joined[-1].part == "unknown" and len(joined[-1].text) < _WINDOW:
            last = joined.pop()
            word = Segment(last.text + word.text, last.base + word.base, "unknown")
        joined.append(word)
    return joined


def _spread_negation(words: list[Segment]) -> list[Segment]:
    """Mark what each denial denies: the word before it, all of a compound, both of AもBもない."""
    denying = found = listing = False
    for place in reversed(range(len(words))):
        word = words[place]
        if not word.filler:
            compound = word.part in ("noun", "unknown")
            denying = denying and (not found or compound)
            if denying:
                words[place] = word._replace(negated=not word.negated)
            found = True
        elif word.negates:
            denying, found, listing = not (denying and not found), False, False
        elif word.base.endswith("も") and (listing or not found):
            found, listing = False, True
        elif found:
            denying = False
    return words
