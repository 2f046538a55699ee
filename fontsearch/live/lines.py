"""Make cues of settled words, a line each, with the line breaker and the real pauses."""

from collections.abc import Sequence

from fontsearch.captions.cue import Cue, TimedWord, clean_lines, squeeze
from fontsearch.captions.look import Look
from fontsearch.captions.styling.breaking import line_width
from fontsearch.languages import language
from fontsearch.languages.scripts import CJK
from fontsearch.linebreak import LineBreaker
from fontsearch.linebreak.breaker import wrap
from fontsearch.speech import Word
from fontsearch.speech.streaming import Heard

# Where no spaces mark the words, the breaker decides only after the whole next phrase. People pause
# between phrases there, so a shorter pause may end the line without that wait.
_UNSPACED_PAUSE_WEIGHT = 3


class Lines:
    def __init__(self, look: Look, lang: str = "en") -> None:
        self._look = look
        self._open: list[Word] = []
        """Settled words whose line has not ended."""
        self._last_end = 0.0
        self._begin(lang)

    def _begin(self, lang: str) -> None:
        self._heard_as, self.language = lang, language(lang)
        self._width = line_width(self._look, self.language)
        self._breaker = LineBreaker(self.language.code, self._width)

    def add(self, heard: Heard) -> list[Cue]:
        """The lines that are now settled."""
        cues = []
        if heard.language != self._heard_as:
            cues += self.flush()
            self._begin(heard.language)
        for word in filter(None, map(_clean, heard.settled)):
            pause = word.start - self._last_end
            cues += self._wait(pause)
            self._open.append(word)
            self._last_end = word.end
            cues += self._cues(self._breaker.feed(word.text, pause=pause))
        if not heard.tentative:
            return cues + self._wait(heard.silence)
        if heard.settled and heard.tentative[0].text[:1].isspace():
            # The breaker need not wait for the next word to learn that this one is whole.
            cues += self._cues(self._breaker.feed(" "))
        return cues

    def flush(self) -> list[Cue]:
        return self._cues(self._breaker.flush())

    def rest(self, tentative: Sequence[Word]) -> Cue | None:
        """All the words that are in no settled line."""
        words = [*self._open, *filter(None, map(_clean, tentative))]
        text = "".join(word.text for word in words)
        return _cue(wrap(text, self.language.code, self._width), words) if words else None

    def _wait(self, seconds: float) -> list[Cue]:
        weight = _UNSPACED_PAUSE_WEIGHT if self.language.group == CJK else 1
        return self._cues(self._breaker.wait(weight * seconds))

    def _cues(self, lines: list[str]) -> list[Cue]:
        return [_cue([line], self._take(len(squeeze(line)))) for line in lines]

    def _take(self, letters: int) -> list[Word]:
        words = []
        while letters > 0:
            word = self._open.pop(0)
            if (size := len(text := squeeze(word.text))) > letters:
                # A line may end inside what Whisper took for one Japanese word.
                middle = round(word.start + (word.end - word.start) * letters / size, 3)
                self._open.insert(0, word._replace(start=middle, text=text[letters:]))
                word = word._replace(end=middle, text=text[:letters])
            words.append(word)
            letters -= size
        return words


def _clean(word: Word) -> Word | None:
    text = " ".join(clean_lines([word.text]))
    return word._replace(text=" " * word.text[:1].isspace() + text) if text else None


def _cue(lines: list[str], words: Sequence[Word]) -> Cue:
    timed = [TimedWord(word.start, word.end, word.text.strip(), word.doubted) for word in words]
    return Cue(start=timed[0].start, end=timed[-1].end, lines=lines, words=timed)
