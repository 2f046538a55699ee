"""Break the words that are heard into lines, and decide when a line is settled."""

from collections import deque
from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

import msgspec

from fontsearch.captions.cue import Cue, TimedWord, clean_lines, squeeze
from fontsearch.captions.look import Look
from fontsearch.captions.styling.breaking import line_width
from fontsearch.languages import language
from fontsearch.languages.scripts import CJK
from fontsearch.linebreak import LineBreaker
from fontsearch.speech import Word
from fontsearch.speech.streaming import Heard
from fontsearch.storage import bundled

WAITS_FILE = bundled("live.json")
# The breaker's model looks back about this many words.
_CONTEXT_WORDS = 32
# Whisper often leaves Japanese and Chinese without punctuation, so pauses must end their sentences.
_UNSPACED_PAUSE_WEIGHT = 3


class Waits(msgspec.Struct, frozen=True):
    """The seconds of sound after a line's last word, before the line is settled."""

    agreed: float
    """If two passes in a row have heard the same words."""
    disputed: float
    """Whatever the passes say."""
    silent: float
    """If it is all silence."""


@cache
def bundled_waits() -> Waits:
    """Written by training/live.py."""
    return msgspec.json.decode(WAITS_FILE.read_bytes(), type=Waits)


class Layout(NamedTuple):
    settled: list[Cue]
    """New lines, a cue each."""
    rest: Cue | None
    """All the words after them."""
    used: int
    """How many of the tentative words are now settled, and must not be given again."""


class Lines:
    """Words and their breaks are both chosen anew after each pass, until their line is settled."""

    def __init__(self, look: Look, waits: Waits | None = None) -> None:
        self._look, self._waits = look, waits or bundled_waits()
        self._heard_as, self.language = "en", language("en")
        self._past: deque[Word] = deque(maxlen=_CONTEXT_WORDS)
        self._open: list[Word] = []
        """Settled words whose line has not ended."""
        self._last_pass = ""

    def add(self, heard: Heard, *, last: bool = False) -> Layout:
        """With `last`, every line is settled."""
        cues: list[Cue] = []
        if heard.language != self._heard_as:
            ending = heard._replace(settled=[], tentative=[], language=self._heard_as)
            cues = self.add(ending, last=True).settled
            self._heard_as, self.language = heard.language, language(heard.language)
        self._open += [word for word in map(_clean, heard.settled) if word.text]
        words = [*self._open, *map(_clean, heard.tentative)]
        lines, finished = self._broken(words, heard)
        silent = bool(heard.tentative) and heard.silence >= self._waits.silent
        before, self._last_pass = self._last_pass, squeeze("".join(word.text for word in words))
        # Counted from the end, as a line may end inside a word and so make two of it.
        unsettled, rest = len(heard.tentative), words
        while len(lines) > (0 if finished or last else 1):
            text = squeeze(lines[0])
            line, after, split = _divided(rest, len(text))
            wait = self._waits.agreed if before.startswith(text) else self._waits.disputed
            fixed = len(after) - split >= unsettled
            if not (last or silent or fixed or heard.now - line[-1].end >= wait):
                break
            cues.append(_cue([lines.pop(0)], line))
            self._past += line
            rest, unsettled = after, min(unsettled, len(after) - split)
            before, self._last_pass = before[len(text) :], self._last_pass[len(text) :]
        self._open = rest[: len(rest) - unsettled]
        if not lines and (finished or last):
            self._past.clear()
        return Layout(cues, _cue(lines, rest) if lines else None, len(heard.tentative) - unsettled)

    def _broken(self, words: list[Word], heard: Heard) -> tuple[list[str], bool]:
        """The lines of the words, and whether silence has ended the last."""
        if not words:
            return [], False
        breaker = LineBreaker(self.language.code, line_width(self._look, self.language))
        self._feed(breaker, self._past, None)
        breaker.end_line()
        lines = self._feed(breaker, words, self._past[-1] if self._past else None)
        # Laughter and distant voices pass for speech, so a long time with no word counts too.
        age = heard.now - words[-1].end
        silence = heard.silence if heard.tentative and age < self._waits.disputed else age
        freed = self._wait(breaker, silence) if silence >= self._waits.silent else []
        return lines + (freed or breaker.flush()), bool(freed)

    def _feed(self, breaker: LineBreaker, words: Iterable[Word], last: Word | None) -> list[str]:
        # The breaker reads several words at once much faster than one by one.
        runs: list[tuple[float, list[str]]] = []
        for word in words:
            if (pause := word.start - last.end if last else 0) > 0 or not runs:
                runs.append((pause, []))
            runs[-1][1].append(word.text)
            last = word
        lines = []
        for pause, texts in runs:
            lines += self._wait(breaker, pause) + breaker.feed("".join(texts), pause=pause)
        return lines

    def _wait(self, breaker: LineBreaker, seconds: float) -> list[str]:
        return breaker.wait(seconds * (_UNSPACED_PAUSE_WEIGHT if self.language.group == CJK else 1))


def _divided(words: list[Word], letters: int) -> tuple[list[Word], list[Word], bool]:
    """The words that hold the first `letters`, the others, and whether one had to be cut in two."""
    for at, word in enumerate(words):
        if (size := len(text := squeeze(word.text))) == letters:
            return words[: at + 1], words[at + 1 :], False
        if size > letters:
            # A line may end inside what Whisper took for one Japanese word.
            middle = round(word.start + (word.end - word.start) * letters / size, 3)
            head = word._replace(end=middle, text=text[:letters])
            tail = word._replace(start=middle, text=text[letters:])
            return [*words[:at], head], [tail, *words[at + 1 :]], True
        letters -= size
    return words, [], False


def _clean(word: Word) -> Word:
    text = " ".join(clean_lines([word.text]))
    return word._replace(text=" " * word.text[:1].isspace() + text if text else "")


def _cue(lines: list[str], words: Sequence[Word]) -> Cue:
    timed = [TimedWord(w.start, w.end, w.text.strip(), w.doubted) for w in words if w.text]
    return Cue(start=timed[0].start, end=timed[-1].end, lines=lines, words=timed)
