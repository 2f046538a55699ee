"""Which sentences are English or Japanese, the two languages whose words are judged.

Most cues are too short to tell alone ("No!", "Super!"), so their neighbours set the odds.
"""

import re
import unicodedata
import zlib
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fontsearch.languages import UNKNOWN, language
from fontsearch.storage import bundled

FREQUENCIES = "emotion/frequencies.npz"
RAREST = 1e-8
"""The table holds the logarithm of each word's frequency over this, with English first."""

NEIGHBOURS = 6

_LATIN = "a-zß-öø-ɏḁ-ỿ"
_WORD = re.compile(rf"[¡¿]|[{_LATIN}]+(?:'(?:s|t|re|ll|ve|m|d)\b)?", re.IGNORECASE)
_DRAWN_OUT = re.compile(r"(.)\1\1")
_SPELT = re.compile(r"\b(?:\w[-.])+\w\b")
_OTHER_LETTER = re.compile(rf"[^\W\d_{_LATIN}]", re.IGNORECASE)
_KANA = re.compile(r"[ぁ-ゖァ-ヺ]")
_HAN = re.compile(r"[㐀-鿿]")
_LONGEST_WITHOUT_KANA = 6
# The frequency of a word that the table lacks: in English, in its other languages, and in the rest.
_UNLISTED, _UNLISTED_ACCENTED = (1e-6, 2e-6, 1e-5), (1e-8, 1e-5, 1e-5)
# English's share where no neighbour tells, and how often a sentence departs from its neighbours.
_ENGLISH, _SWITCH = 0.8, 0.15
_SURELY_NOT = 0.002


def latin_words(text: str) -> list[str]:
    return _WORD.findall(_SPELT.sub(" ", text.replace("’", "'")))


def key(word: str) -> int:
    return zlib.crc32(word.casefold().encode())


def identify(sentences: Sequence[str], lang: str | None = None) -> list[str | None]:
    """Each sentence's language: `en`, `ja`, `zh`, `und` for any other, or None if in doubt.

    `lang` is the code that the user gave. It settles only what the words leave in doubt.
    """
    lang = language(lang).code if lang else None
    texts = [unicodedata.normalize("NFKC", sentence) for sentence in sentences]
    words = [latin_words(text) for text in texts]
    english, japanese = _english(words, lang), _japanese(texts, lang)
    # In a mainly English text, an odd line is likelier a name or a noise than another language.
    least = _SURELY_NOT if 2 * np.sum(english >= 0.5) > len(texts) else 0.5
    found: list[str | None] = []
    for at, text in enumerate(texts):
        if _KANA.search(text) or _HAN.search(text):
            found.append("ja" if japanese[at] else "zh")
        elif len(_OTHER_LETTER.findall(text)) > len(words[at]):
            found.append(UNKNOWN)
        elif english[at] >= 0.5 or not words[at]:
            found.append("en")
        else:
            found.append(UNKNOWN if english[at] < least else None)
    return found


def _nearby(rows: NDArray[Any]) -> NDArray[np.float64]:
    """For each row, the sum of its neighbours."""
    sums = np.cumsum(np.concatenate([np.zeros((1, *rows.shape[1:])), rows]), axis=0)
    at = np.arange(len(rows))
    after, before = np.minimum(at + NEIGHBOURS + 1, len(rows)), np.maximum(at - NEIGHBOURS, 0)
    return np.asarray(np.maximum(sums[after] - sums[before] - rows, 0))


def _japanese(texts: Sequence[str], lang: str | None) -> NDArray[np.bool_]:
    """Kanji with no kana are Japanese amid Japanese, or alone if they are one of its words."""
    kana = np.array([bool(_KANA.search(text)) for text in texts], bool)
    han = ["".join(_HAN.findall(text)) for text in texts]
    spelt = np.array([b"?" not in run.encode("cp932", "replace") for run in han], bool)
    long = np.array([len(run) > _LONGEST_WITHOUT_KANA for run in han], bool)
    lead = _nearby(kana) - _nearby(~kana & (long | ~spelt))
    lead += 1 if lang == "ja" else -1 if lang in ("zh", "yue") else 0
    found: NDArray[np.bool_] = kana | (spelt & (lead > 0))
    for at in np.flatnonzero(~kana & spelt & (lead == 0)):
        found[at] = bool(han[at]) and _is_japanese_word(han[at])
    return found


def _is_japanese_word(kanji: str) -> bool:
    from fontsearch.words.japanese import segment

    return [bool(word.glosses) for word in segment(kanji)] == [True]


@cache
def _frequencies() -> tuple[NDArray[np.uint32], NDArray[np.uint8]]:
    with np.load(bundled(FREQUENCIES)) as table:
        return table["keys"], table["logs"]


def _english(sentences: Sequence[list[str]], lang: str | None) -> NDArray[np.float64]:
    """The chance of English: naive Bayes over words, with the neighbours as the prior."""
    evidence = _log_likelihoods(sentences)
    likelihood = np.exp(evidence - evidence.max(axis=1, keepdims=True))
    others = evidence.shape[1] - 1
    share = _ENGLISH if lang in (None, "en") else 0
    base = np.array([share, *[(1 - share) / others] * others])

    def posterior(counts: NDArray[np.float64]) -> NDArray[np.float64]:
        prior = (1 - _SWITCH) * counts / counts.sum(axis=-1, keepdims=True) + _SWITCH / len(base)
        return np.asarray(likelihood * prior / (likelihood * prior).sum(axis=1, keepdims=True))

    alone = posterior(base) * evidence.any(axis=1, keepdims=True)
    return posterior(base + _nearby(alone))[:, 0]


def _log_likelihoods(sentences: Sequence[list[str]]) -> NDArray[np.float64]:
    """A column for each of the table's languages, and one for all that it lacks."""
    keys, logs = _frequencies()
    plain, accented = np.repeat(
        np.log(np.array([_UNLISTED, _UNLISTED_ACCENTED]) / RAREST), [1, logs.shape[1] - 1, 1], 1
    )
    words = [word for sentence in sentences for word in sentence]
    wanted = np.array([key(word) for word in words], np.uint32)
    rows = np.searchsorted(keys, wanted).clip(max=len(keys) - 1)
    scores = np.column_stack([logs[rows], np.full(len(rows), plain[0])])
    for at in np.flatnonzero(keys[rows] != wanted):
        word = words[at]
        name_or_cry = not word.islower() or _DRAWN_OUT.search(word)
        scores[at] = accented if not word.isascii() else 0 if name_or_cry else plain
    sums = np.cumsum(np.vstack([np.zeros_like(plain), scores]), axis=0)
    return np.asarray(np.diff(sums[np.cumsum([0, *map(len, sentences)])], axis=0))
