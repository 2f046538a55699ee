"""What the listening stages take and give. Any callable of the same shape can replace one."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from fontsearch.errors import FontsearchError
from fontsearch.progress import Progress

EMOTIONS = ("happy", "angry", "sad", "neutral")


class Word(NamedTuple):
    """A word and its times in seconds.

    `text` starts with a space where one comes before the word, and holds the punctuation that
    follows it, so the texts joined with nothing between them are the transcript. A Japanese "word"
    may be only a character or two. A word is `doubted` if the recogniser was unsure of it.
    """

    start: float
    end: float
    text: str
    doubted: bool = False


class Utterance(NamedTuple):
    """A cue's plain text on one line, and its times in seconds."""

    start: float
    end: float
    text: str


Transcriber = Callable[[Path, str | None, Progress], Sequence[Word]]
EmotionStage = Callable[[Sequence[Utterance], Path | None, Progress], Sequence[Mapping[str, float]]]
PhraseStage = Callable[[Sequence[str], Progress], Sequence[str | None]]


class PhraseServerError(FontsearchError):
    """The language model stopped answering. `phrases` holds its answers so far, by position."""

    def __init__(self, message: str, phrases: Mapping[int, str | None]) -> None:
        super().__init__(message)
        self.phrases = phrases
