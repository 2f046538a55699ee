"""Make cues from recognised words: two lines at most, each shown while its words are said."""

import math
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise

from fontsearch.captions.cue import Cue, TimedWord, clean_lines, squeeze
from fontsearch.captions.look import Look
from fontsearch.captions.styling import guidelines
from fontsearch.captions.styling.breaking import Breaks, line_width
from fontsearch.captions.styling.guidelines import LONGEST, SHORTEST, reading_time
from fontsearch.captions.styling.sentences import ends_sentence
from fontsearch.languages import Language, languages_of
from fontsearch.speech import Word

_PAUSE = 0.8
# In milliseconds: how long a cue stays after its words, how early a hurried one may come, the
# longest gap that would only flicker, and the least time that any player shows.
_LINGER, _LEAD, _FLICKER, _GLIMPSE = 400, 150, 300, 40


def cues_from_words(
    words: Sequence[Word],
    *,
    lang: str | None = None,
    look: Look | None = None,
    duration: float | None = None,
    frame_rate: float | None = None,
) -> list[Cue]:
    """A cue starts with a sentence or after a pause, and the line breaker does the rest.

    `duration` and `frame_rate` are the recording's. No cue ends after it, and cues are two frames
    apart.
    """
    gap, end = guidelines.gap(frame_rate), duration or math.inf
    passages = list(_passages(list(_cleaned(words)), gap))
    languages = languages_of(["".join(word.text for word in each) for each in passages], lang)
    limits = [*(passage[0].start - gap for passage in passages[1:]), end]
    cues: list[Cue] = []
    for passage, language, limit in zip(passages, languages, limits, strict=False):
        cues += _cues(passage, language, line_width(look or Look(), language), limit, gap)
    set_times(cues, gap, end)
    return cues


def _cleaned(words: Sequence[Word]) -> Iterator[TimedWord]:
    spaced = False
    for word in words:
        spaced = spaced or word.text[:1].isspace()
        if text := " ".join(clean_lines([word.text])):
            yield TimedWord(
                word.start, max(word.start, word.end), " " * spaced + text, word.doubted
            )
            spaced = word.text[-1].isspace()


def _passages(words: list[TimedWord], gap: float) -> Iterator[list[TimedWord]]:
    first = 0
    for at, (word, following) in enumerate(pairwise(words), 1):
        parted = following.start - word.end >= _PAUSE or ends_sentence(word.text, following.text)
        # "Yes." alone would be gone before it was read.
        if parted and following.start - words[first].start >= SHORTEST + gap:
            yield words[first:at]
            first = at
    if words:
        yield words[first:]


def _cues(
    words: list[TimedWord], lang: Language, width: float, limit: float, gap: float
) -> Iterator[Cue]:
    """The cues of one passage, from their first word to their last. It must end by `limit`."""
    times, text = _letter_times(words), "".join(word.text for word in words).strip()
    limits = [*(start - gap for start, _ in times), limit]
    pace = reading_time(text) / len(times)

    def cost(first: int, last: int) -> float:
        start = times[first][0]
        spoken, room = times[last - 1][1] - start, limits[last] - start
        return guidelines.time_cost(spoken, room, pace * (last - first))

    if lang.width(text) <= width and times[-1][1] - times[0][0] <= LONGEST:
        layouts = [[" ".join(text.split())]]
    else:
        pauses = (max(0, word.start - before.end) for before, word in pairwise([words[0], *words]))
        pieces = zip((word.text for word in words), pauses, strict=True)
        layouts = Breaks(pieces, lang, width).cues(cost)
    edges = [0, *accumulate(len(squeeze("".join(lines))) for lines in layouts)]
    letters = [(word, char) for word in words for char in squeeze(word.text)]
    for lines, (first, last) in zip(layouts, pairwise(edges), strict=True):
        own: list[TimedWord] = []
        for at in range(first, last):
            (word, char), (start, end) = letters[at], times[at]
            if at == first or word is not letters[at - 1][0]:
                own.append(TimedWord(round(start, 3), 0, "", word.doubted))
            own[-1].end, own[-1].text = round(end, 3), own[-1].text + char
        yield Cue(start=own[0].start, end=own[-1].end, lines=clean_lines(lines), words=own)


def _letter_times(words: Sequence[TimedWord]) -> list[tuple[float, float]]:
    """Each letter's share of its word's time, since a line may end inside a Japanese "word"."""
    return [
        (word.start + step * position, word.start + step * (position + 1))
        for word in words
        if (count := len(squeeze(word.text)))
        for step in [(word.end - word.start) / count]
        for position in range(count)
    ]


def set_times(cues: list[Cue], gap_seconds: float, duration: float) -> None:
    """Each cue takes the time that it needs from the pauses around it, and delays no other."""
    gap, longest = round(1000 * gap_seconds), round(1000 * LONGEST)
    last = math.floor(min(duration, 1e9) * 100) * 10
    starts = [max(0, round(cue.start * 1000)) for cue in cues]
    # A recogniser may give several words one instant, or a time past the end.
    for at in range(1, len(cues)):
        starts[at] = max(starts[at], starts[at - 1] + _GLIMPSE + gap)
    starts.append(last + gap)
    for at in reversed(range(len(cues))):
        starts[at] = max(0, min(starts[at], starts[at + 1] - _GLIMPSE - gap))
    needs = [math.ceil(100 * max(SHORTEST, reading_time(cue.text))) * 10 for cue in cues]
    free = 0
    for at, cue in enumerate(cues):
        limit = starts[at + 1] - gap
        earliest = min(max(free, round(cue.start * 1000) - _LEAD), starts[at])
        starts[at] = min(starts[at], max(earliest, limit - needs[at]))
        free = min(limit, max(round(cue.end * 1000), starts[at] + needs[at])) + gap
    for at, cue in enumerate(cues):
        start, limit = starts[at], max(starts[at], starts[at + 1] - gap)
        end = max(round(cue.end * 1000) + _LINGER, start + needs[at])
        end = limit if limit - end < _FLICKER - gap else end
        cue.start, cue.end = start / 1000, min(end, start + longest) / 1000
