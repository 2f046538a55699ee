"""Make cues from recognised words: two lines at most, shown for 1 to 7 seconds."""

import math
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise
from typing import NamedTuple

from fontsearch.captions.cue import Cue, clean_lines, joined, squeeze
from fontsearch.captions.look import Look
from fontsearch.captions.styling.breaking import few_lines, line_width
from fontsearch.captions.styling.sentences import ends_sentence
from fontsearch.languages import Language, language_of, script_group
from fontsearch.languages.scripts import CJK
from fontsearch.linebreak import LineBreaker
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
    cues: list[Cue] = []
    for passage in _passages([word for word in words if clean_lines([word.text])]):
        language = language_of("".join(word.text for word in passage), lang)
        width = line_width(look or Look(), language)
        cues += _grouped(_lines(passage, language, width), language, width)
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


def _lines(words: list[Word], lang: Language, width: float) -> list[_Line]:
    text = " ".join("".join(word.text for word in words).split())
    if lang.width(text) <= width:
        texts = [text]
    elif lang.width(text) <= 1.8 * width:
        texts = few_lines(text, lang, width)
    else:
        breaker, texts = LineBreaker(lang.code, width, whole=True), []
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
    return list(_within_time(texts, times, lang))


def _within_time(
    texts: list[str], times: list[tuple[float, float]], lang: Language
) -> Iterator[_Line]:
    """The lines with their times, each in parts if it is spoken too slowly to be one cue."""
    letters = iter(times)
    for text in texts:
        own, parts = list(islice(letters, len(squeeze(text)))), [text]
        start, end = own[0][0], own[-1][1]
        if end - start > LONGEST and (" " in text or (script_group(text) == CJK and len(text) > 1)):
            longest = max(map(len, text.split())) if " " in text else 1
            parts = few_lines(text, lang, max(longest, lang.width(text) * 0.7))
        yield from _within_time(parts, own, lang) if len(parts) > 1 else [_Line(start, end, text)]


def _grouped(lines: list[_Line], lang: Language, width: float) -> list[Cue]:
    """Group lines so that cues are few, last long enough, and end at commas and pauses."""
    # For the first n lines: the least cost, and the last cue with the number of lines it takes.
    best: list[tuple[float, int, list[str]]] = [(0.0, 0, [])]
    for end, last in enumerate(lines, 1):
        until = lines[end].start if end < len(lines) else last.end + _LINGER
        natural = not last.text[-1].isalnum() or until - last.end > 0.25
        options = []
        for size in range(1, min(end, 3) + 1):
            group = lines[end - size : end]
            shown = _packed([line.text for line in group], lang, width)
            if size == 1 or (shown and last.end - group[0].start <= LONGEST):
                haste = max(0, SHORTEST + 0.5 - (until - group[0].start))
                straddles = any(line.text[-1] in "、。,." for line in group[:-1])
                cost = 3 * haste + (0.5 if natural else 1.5 if straddles else 1)
                # Three lines pressed into two lose a break that the breaker wanted.
                cost += 0.45 * (size == 3)
                options.append((best[end - size][0] + cost, size, shown or [last.text]))
        best.append(min(options))
    cues, end = [], len(lines)
    while end:
        _, size, shown = best[end]
        start = lines[end - size].start
        cues.append(Cue(start=start, end=lines[end - 1].end, lines=clean_lines(shown)))
        end -= size
    return cues[::-1]


def _packed(texts: list[str], lang: Language, width: float) -> list[str] | None:
    """The texts on one line if they fit, or else on two that are as even as can be."""

    def widest(lines: list[str]) -> float:
        return max(lang.width(line) for line in lines)

    if widest(single := [joined(texts)]) <= width:
        return single
    pairs = ([joined(texts[:at]), joined(texts[at:])] for at in range(1, len(texts)))
    return min((pair for pair in pairs if widest(pair) <= width), key=widest, default=None)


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
