"""Thai. Its words are not spaced, so PyThaiNLP's dictionary finds them."""

import os
from collections.abc import Iterator

from fontsearch.languages.base import Language
from fontsearch.languages.scripts import compiled
from fontsearch.languages.units import Delivery, Unit, Words, may_break

# A word starts at a letter, but not at a repetition or abbreviation mark or a trailing vowel.
_WORD_EDGE = r"\p{Thai}[\p{L}\p{N}(\[“‘--\p{Thai}]|.[ก-ฮเ-ไ]"


class _ThaiWords:
    """Each spaced phrase is cut once it is whole."""

    def __init__(self) -> None:
        self._phrases = Words()

    def push(self, text: str, delivery: Delivery) -> list[Unit]:
        return [word for phrase in self._phrases.push(text, delivery) for word in _words(phrase)]

    def finish(self) -> list[Unit]:
        return [word for phrase in self._phrases.finish() for word in _words(phrase)]


def _words(phrase: Unit) -> Iterator[Unit]:
    # Importing it would otherwise make a folder for downloads in the user's home.
    # It refuses to start if both names of that setting are given.
    if "PYTHAINLP_READ_MODE" not in os.environ:
        os.environ.setdefault("PYTHAINLP_READ_ONLY", "1")
    from pythainlp.tokenize.newmm import segment

    word = Unit("", phrase.gap, phrase.delivery)
    for piece in segment(phrase.text, safe_mode=True):
        edge = word.text[-1:] + piece[:1]
        if compiled(_WORD_EDGE).fullmatch(edge) and may_break(edge[0], edge[1], spaced=True):
            yield word
            word = Unit("")
        word.text += piece
    yield word


LANGUAGE = Language("th", ("Thai",), ("tha", "thai"), splitter=lambda width: _ThaiWords())
