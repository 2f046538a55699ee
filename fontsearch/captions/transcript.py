"""Make cues from recognised words: two lines at most, shown for 1 to 7 seconds."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from fontsearch.captions.breaking import few_lines, line_width
from fontsearch.captions.cue import Cue, clean_lines, squeeze
from fontsearch.captions.look import Look
from fontsearch.captions.sentences import ends_sentence, language_of
from fontsearch.captions.typeface import is_square
from fontsearch.linebreak import LineBreaker, text_width
from fontsearch.speech import Word

SHORTEST, LONGEST = 1.0, 7.0
_PAUSE = 0.8
_LINGER = 0.4


class _Line(NamedTuple):
    start: float
    end: float
    text: str


def cues_from_words(
    words: Sequence[Word], *, lang: str | None = None, look: Look | None = None
) -> list[Cue]:
    """A cue starts with a sentence or after a pause, and the line breaker does the rest."""
    cues = []
    for passage in _passages([word for word in words if clean_lines([word.text])]):
        language = language_of("".join(word.text for word in passage), lang)
        lines = _lines(passage, language, line_width(look or Look(), language))
        for group in _paired(lines):
            texts = clean_lines(line.text for line in group)
            cues.append(Cue(start=group[0].start, end=group[-1].end, lines=texts))
    return _timed(cues)


def _passages(words: list[Word]) -> Iterator[list[Word]]:
    first = 0
    for at, (word, following) in enumerate(pairwise(words), 1):
        parted = following.start - word.end >= _PAUSE or ends_sentence(word.text, following.text)
        # "Yes." alone would be gone before it was read.
        if parted and following.start - words[first].start >= SHORTEST:
            yield words[first:at]
            first = at
    if words:
        yield words[first:]


def _lines(words: list[Word], lang: str, width: float) -> list[_Line]:
    text = " ".join("".join(word.text for word in words).split())
    if text_width(text, lang) <= width:
        texts = [text]
    elif text_width(text, lang) <= 1.8 * width:
        texts = few_lines(text, lang, width, lambda line: text_width(line, lang) <= width)
    else:
        breaker, texts = LineBreaker(lang, width, whole=True), []
        for before, word in pairwise([words[0], *words]):
            texts += breaker.feed(word.text, pause=word.start - before.end)
        texts += breaker.flush()
    # A line may end inside a Japanese "word", so each letter gets its share of the word's time.
    times = [
        (word.start + step * position, word.start + step * (position + 1))
        for word in words
        for step in [(word.end - word.start) / len(squeeze(word.text))]
        for position in range(len(squeeze(word.text)))
    ]
    lines, at = [], 0
    for text in texts:
        count = len(squeeze(text))
        lines += _within_time(text, times[at : at + count], lang)
        at += count
    return lines


def _within_time(text: str, times: list[tuple[float, float]], lang: str) -> list[_Line]:
    """The line, in parts if it is spoken too slowly to be one cue."""
    if times[-1][1] - times[0][0] > LONGEST and (" " in text or (is_square(text) and text[1:])):
        longest = max(map(len, text.split())) if " " in text else 1
        width = max(longest, text_width(text, lang) * 0.7)
        parts = few_lines(text, lang, width, lambda line: text_width(line, lang) <= width)
        if len(parts) > 1:
            lines, at = [], 0
            for part in parts:
                lines += _within_time(part, times[at : (at := at + len(squeeze(part)))], lang)
            return lines
    return [_Line(times[0][0], times[-1][1], text)]


def _paired(lines: list[_Line]) -> list[list[_Line]]:
    """Lines in ones and twos, so that cues are few, last long enough, and end at pauses."""
    costs, sizes = [0.0], [0]
    for end in range(1, len(lines) + 1):
        last = lines[end - 1]
        until = lines[end].start if end < len(lines) else last.end + _LINGER
        natural = not last.text[-1].isalnum() or until - last.end > 0.25
        options = []
        for size in (2, 1)[end < 2 :]:
            start = lines[end - size].start
            if size == 1 or last.end - start <= LONGEST:
                cost = (0.6 if natural else 1) + 5 * max(0, SHORTEST + 0.2 - (until - start))
                options.append((costs[end - size] + cost, size))
        costs.append(min(options)[0])
        sizes.append(min(options)[1])
    groups, end = [], len(lines)
    while end:
        groups.append(lines[end - sizes[end] : end])
        end -= sizes[end]
    return groups[::-1]


def _timed(cues: list[Cue]) -> list[Cue]:
    """Each cue lingers into the silence after it. One that is still too brief delays the next."""
    free = 0
    shortest, longest, linger = (round(1000 * time) for time in (SHORTEST, LONGEST, _LINGER))
    for cue, following in zip(cues, [*(cue.start for cue in cues[1:]), math.inf], strict=False):
        start, end = max(round(cue.start * 1000), free), round(cue.end * 1000) + linger
        # A gap of a few frames would only flicker.
        if following * 1000 < end + linger / 2:
            end = round(following * 1000)
        free = min(max(end, start + shortest), start + longest)
        cue.start, cue.end = start / 1000, free / 1000
    return cues
