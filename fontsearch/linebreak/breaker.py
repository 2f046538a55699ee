"""The line breaker as users meet it: text goes in by pieces, finished lines come out."""

import math
import re
from numbers import Real

from fontsearch.errors import UsageError
from fontsearch.languages import detect_language, evidence, language
from fontsearch.languages.units import FLUENT, TITLE, Delivery, Splitter
from fontsearch.linebreak.lines import FirstFit

_LINE_ENDS = re.compile(r"(\r\n|[\r\n\x85\u2028\u2029])")
_BATCH = 1000  # Characters handled at once, which bounds the working memory.
_OPENING = 100  # The most characters that wait for the language to become clear.
_CLEAR_LEAD = 2
# The seconds of silence that release the last line, after a full stop and after anything else.
_SILENCE_AFTER_STOP, _SILENCE = 0.6, 1.5
_STOP = re.compile(r"""[.!?。！？][\s"'”’»)\]）」』]*$""")
_TAIL = 16


class LineBreaker:
    """Breaks a stream of text into subtitle lines, each break decided once and for good.

    Pieces are joined exactly as given, so English pieces bring their own spaces. Without `lang`,
    each paragraph's language is detected from its opening. `whole` waits for the end of each
    sentence before it breaks any of it.
    """

    def __init__(
        self, lang: str | None = None, width: float | None = None, *, whole: bool = False
    ) -> None:
        if width is not None and not (isinstance(width, Real) and 1 <= width < math.inf):
            raise UsageError(f"width {width!r}: is not a number from 1 up; give one such as 42")
        self.lang = None if lang is None else language(lang).code
        self.width, self.whole = width, whole
        self._paragraph: tuple[Splitter, FirstFit] | None = None
        self._opening: list[tuple[str, Delivery]] = []
        self._pause = 0.0
        self._line_is_blank = True
        self._after_return = False
        self._tail = ""

    def feed(
        self, text: str, *, pause: float = 0.0, filler: bool = False, false_start: bool = False
    ) -> list[str]:
        """Take the next piece of text, and return the lines that it finishes.

        A recogniser may give the `pause` before the piece in seconds, and say that the piece is
        a `filler` ("uh") or a `false_start`.
        """
        if not isinstance(text, str):
            raise UsageError(f"text of type {type(text).__name__}: is not a string; decode it")
        # Recognisers' word times overlap, so a negative pause is no pause.
        self._pause += pause if pause and pause > 0 else 0.0
        if not text:
            return self.wait(self._pause)
        self._tail = (self._tail + text[-_TAIL:])[-_TAIL:]
        rest = text.removeprefix("\n") if self._after_return else text
        self._after_return = text.endswith("\r")
        lines = []
        for position, part in enumerate(_LINE_ENDS.split(rest)):
            if position % 2:
                ends = self._line_is_blank or part == "\u2029"
                lines += self._end_paragraph() if ends else self._take("\n", FLUENT)
                self._line_is_blank = True
                continue
            for start in range(0, len(part), _BATCH):
                batch, delivery = part[start : start + _BATCH], FLUENT
                if not batch.isspace():
                    delivery = Delivery(self._pause, filler, false_start)
                    self._pause, self._line_is_blank = 0.0, False
                lines += self._take(batch, delivery)
        return lines

    def wait(self, seconds: float) -> list[str]:
        """Say how long it has been silent since the last piece, and get the lines that this frees.

        A long enough silence ends the paragraph, since no word may come to decide the last break.
        """
        stopped = _STOP.search(self._tail) and not TITLE.search(self._tail.rstrip())
        return (
            self._end_paragraph()
            if seconds >= (_SILENCE_AFTER_STOP if stopped else _SILENCE)
            else []
        )

    def end_line(self) -> list[str]:
        """Break here, and return the lines that this ends. The paragraph goes on."""
        if self.whole or not self._paragraph:
            return self._end_paragraph()
        splitter, setter = self._paragraph
        return setter.add(splitter.finish()) + setter.finish()

    def flush(self) -> list[str]:
        """End the paragraph, and return its last lines. The breaker can then be fed again."""
        self._pause, self._line_is_blank, self._after_return = 0.0, True, False
        return self._end_paragraph()

    def _take(self, text: str, delivery: Delivery) -> list[str]:
        if self._paragraph:
            splitter, setter = self._paragraph
            return setter.add(splitter.push(text, delivery))
        if self.lang:
            return self._begin(self.lang) + self._take(text, delivery)
        # A character at a time, so that the cuts between pieces cannot sway the choice.
        for position, char in enumerate(text):
            blank = char.isspace()
            if self._opening or not blank:
                self._opening.append((char, delivery))
            if not blank:
                delivery = delivery._replace(pause=0.0)
            if (blank or not char.isascii() or len(self._opening) >= _OPENING) and self._is_clear():
                return self._begin() + self._take(text[position + 1 :], delivery)
        return []

    def _opening_text(self) -> str:
        return "".join([char for char, _ in self._opening])

    def _is_clear(self) -> bool:
        *_, second, first = sorted(evidence(self._opening_text()).values())
        return first - second >= _CLEAR_LEAD or len(self._opening) >= _OPENING

    def _begin(self, lang: str | None = None) -> list[str]:
        spoken = language(lang or detect_language(self._opening_text()))
        width = self.width or spoken.line_width
        splitter, setter = spoken.splitter(width), FirstFit(spoken.code, width)
        if spoken.break_model:
            from fontsearch.linebreak.decisions import Live, Whole
            from fontsearch.linebreak.model import bundled_model

            model, kind = bundled_model(spoken.code), Whole if self.whole else Live
            setter = kind(spoken.code, width, model.reader(width), model.policy)
        self._paragraph = splitter, setter
        opening, self._opening = self._opening, []
        return setter.add([unit for piece in opening for unit in splitter.push(*piece)])

    def _end_paragraph(self) -> list[str]:
        lines = self._begin() if self._opening else []
        if self._paragraph:
            splitter, setter = self._paragraph
            lines += setter.add(splitter.finish()) + setter.finish()
        self._paragraph = None
        return lines


def wrap(
    text: str, lang: str | None = None, width: float | None = None, whole: bool = False
) -> list[str]:
    """The lines of a finished text. `whole` chooses each sentence's breaks together."""
    breaker = LineBreaker(lang, width, whole=whole)
    return breaker.feed(text) + breaker.flush()
