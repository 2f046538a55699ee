"""What the encoder is shown of a unit: a few word pieces, its case, punctuation and width."""

import re
from functools import lru_cache
from unicodedata import normalize

from fontsearch.languages import language, text_width
from fontsearch.languages.base import BreakModel
from fontsearch.languages.units import Unit

Token = tuple[int, int, int, int]
"""Word piece, shape, mark and width. Only a unit's last token has the last two."""

UNKNOWN_PIECE = 0
SHAPES, MARKS, SIZES = 8, 10, 18
NO_MARK, COMMA, FULL_STOP, QUESTION, DASH = 1, 2, 3, 4, 5
_MARKS = [
    (re.compile(pattern), mark)
    for mark, pattern in {
        DASH: "--|[—–―]",
        6: r"\.\.",
        QUESTION: r"\?",
        FULL_STOP: "[.!。]",
        COMMA: "[,、]",
        7: ":",
        8: ";",
        9: ".",
    }.items()
]
_PARTS = re.compile(r"(\W*)((?:.*\w)?)(.*)", re.DOTALL)
_KEPT_CHARACTERS = 24
_LONGEST_PIECE = 16


def break_model(lang: str) -> BreakModel:
    model = language(lang).break_model
    assert model
    return model


def mark_of(text: str) -> int:
    """The kind of punctuation that ends `text`."""
    return _kind(parts(text)[2])


def _kind(trail: str) -> int:
    return next((mark for pattern, mark in _MARKS if pattern.search(trail)), NO_MARK)


def parts(text: str) -> tuple[str, str, str]:
    """Leading punctuation, the word, and trailing punctuation, all in their plain forms."""
    match = _PARTS.match(normalize("NFKC", text).replace("’", "'"))
    assert match
    return (match[1], match[2], match[3]) if match[2] else ("", "", match[1])


class Tokenizer:
    def __init__(self, lang: str, pieces: list[str]) -> None:
        self.lang, self.pieces, self._model = lang, pieces, break_model(lang)
        self._ids = {piece: number for number, piece in enumerate(pieces)}
        self._tokens = lru_cache(4096)(self._read)

    def __call__(self, unit: Unit) -> tuple[Token, ...]:
        """Fillers and false starts are shown the way transcripts write them."""
        text = unit.text
        if len(text) > 2 * _KEPT_CHARACTERS:
            text = text[:_KEPT_CHARACTERS] + text[-_KEPT_CHARACTERS:]
        return self._tokens(text, unit.delivery.filler, unit.delivery.false_start)

    def _read(self, text: str, filler: bool, false_start: bool) -> tuple[Token, ...]:
        lead, word, trail = parts(text)
        ids = self._piece_ids(self._model.filler if filler else word.lower())
        first, last = self._model.kept_pieces
        if len(ids) > first + last:
            ids = ids[:first] + ids[-last:]
        case = (1 + word[:1].isupper() + word.isupper()) if self._model.cased else 1
        shapes = [case + 4 * bool(lead)] + [0] * (len(ids) - 1)
        mark = DASH if false_start else _kind(trail)
        size = min(int(text_width(text, self.lang)) + 1, SIZES - 1)
        inner = [(piece, shape, 0, 0) for piece, shape in zip(ids, shapes, strict=True)]
        return (*inner[:-1], (ids[-1], shapes[-1], mark, size))

    def _piece_ids(self, word: str) -> list[int]:
        """The longest known piece, again and again."""
        word, ids, start = self._model.normalise(word), [], 0
        while start < len(word):
            inside = self._model.inner_prefix if word[start - 1 : start].isalnum() else ""
            for end in range(min(len(word), start + _LONGEST_PIECE), start, -1):
                if found := self._ids.get(inside + word[start:end]):
                    break
            ids.append(found or UNKNOWN_PIECE)
            start = end
        return ids or [UNKNOWN_PIECE]
