"""Split Japanese into words, each with English glosses and a rough part of speech."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from fontsearch.languages import language
from fontsearch.words.glosses import LONGEST_STEM, bundled_glosses
from fontsearch.words.inflection import KINDS, endings, function_words

_LONGEST_ENDING = 11
_WINDOW = LONGEST_STEM + _LONGEST_ENDING
_SOUND_MARKS = "\u3099\u309a\uff9e\uff9f"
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


@lru_cache(8192)
def _segment_run(run: str) -> tuple[Segment, ...]:
    typed = re.findall(f".[{_SOUND_MARKS}]?", run)
    text = "".join(unicodedata.normalize("NFKC", letter)[0] for letter in typed)
    best: dict[int, tuple[int, Segment]] = {0: (0, Segment("", "", "other"))}
    inside_katakana = [_joins_katakana(text, place) for place in range(len(text) + 1)]
    for start in range(len(text)):
        if start not in best:
            continue
        for cost, word in _candidates(text[start : start + _WINDOW]):
            end = start + len(word.text)
            # Katakana is cut only between words of some length: ピカチュウ holds no チュウ.
            cut = inside_katakana[start] or inside_katakana[end]
            cost += best[start][0] + (_CUT_KATAKANA if cut and len(word.text) < 3 else 0)
            if end not in best or cost < best[end][0]:
                best[end] = (cost, word)
    words: list[Segment] = []
    end = len(text)
    while end:
        word = best[end][1]
        start = end - len(word.text)
        words.append(word._replace(text="".join(typed[start:end])))
        end = start
    return tuple(_spread_negation(_join_unknown(words[::-1])))


def _is_katakana(letter: str) -> bool:
    return "ァ" <= letter <= "ー"


def _joins_katakana(text: str, place: int) -> bool:
    return 0 < place < len(text) and _is_katakana(text[place - 1]) and _is_katakana(text[place])


def _candidates(text: str) -> Iterator[tuple[int, Segment]]:
    """Every word that `text` could start with, and its cost."""
    functions = function_words()
    for length in range(1, min(len(text), _LONGEST_ENDING) + 1):
        if (negates := functions.get(word := text[:length])) is not None:
            yield _FUNCTION_WORD, Segment(word, word, "function", negates=negates)
    # カワイイ and キレイ are listed in hiragana.
    for spelling in (text, text.translate(_TO_HIRAGANA))[: 1 + _is_katakana(text[0])]:
        for stem, kind, cost, glosses in bundled_glosses().starting(spelling):
            part, plain = KINDS[kind]
            forms = endings(kind)
            longest = min(len(text), len(stem) + _LONGEST_ENDING) if plain else len(stem)
            for end in range(len(stem), longest + 1):
                if (negated := forms.get(ending := spelling[len(stem) : end])) is not None:
                    extra = _INFLECTED * (ending != plain) + _OTHER_KANA * (spelling is not text)
                    meaning = () if part == "function" else glosses
                    found = Segment(text[:end], stem + plain, part, meaning, negated)
                    yield _WORD + cost + extra, found
    unknown = 1
    while _joins_katakana(text, unknown):
        unknown += 1
    # Drawn-out and clipped sounds, as in すごいーっ, are no words.
    part = "function" if text[0] in "ーっッぁぃぅぇぉ" and unknown == 1 else "unknown"
    yield _UNKNOWN, Segment(text[:unknown], text[:unknown], part)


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
            words[place] = word._replace(negated=word.negated != denying)
            found = True
        elif word.negates:
            denying, found, listing = not (denying and not found), False, False
        elif word.base.endswith("も") and (listing or not found):
            found, listing = False, True
        elif found:
            denying = False
    return words
