"""Subtitlers' rules of thumb for time and length, and which of them a cue breaks."""

import math
from collections.abc import Sequence
from unicodedata import category, east_asian_width

from fontsearch.captions.cue import Cue
from fontsearch.captions.look import Look
from fontsearch.languages import Language

SHORTEST, LONGEST = 1.0, 7.0
READING_SPEED = 20
"""Characters a second."""
LENIENCE = 1.2
"""A subtitler's own line may pass the usual width by a fifth."""
_FILM_RATE = 24000 / 1001

PROBLEMS = {
    "too fast": f"over {READING_SPEED} characters a second",
    "too brief": f"under {SHORTEST:g} second",
    "too slow": f"over {LONGEST:g} seconds",
    "too wide": "with too long a line",
}


def gap(frame_rate: float | None = None) -> float:
    """Two frames, in the hundredths of a second that ASS counts. Film's serve any higher rate."""
    return math.ceil(200 / min(max(frame_rate or _FILM_RATE, 10), _FILM_RATE)) / 100


def reading_time(text: str) -> float:
    """In seconds. A full-width character counts double, and a combining mark not at all."""
    if text.isascii():
        return len(text) / READING_SPEED
    counted = (char for char in text if category(char) not in ("Mn", "Cf"))
    return sum(1 + (east_asian_width(char) == "W") for char in counted) / READING_SPEED


def problems(cue: Cue, look: Look, languages: Sequence[Language]) -> list[str]:
    """The keys of `PROBLEMS` that apply. `languages` has one for each line."""
    seconds = round(cue.end - cue.start, 3)
    broken = (
        seconds < reading_time(cue.text) - 1e-9,
        seconds < SHORTEST,
        seconds > LONGEST,
        any(
            lang.width(line) > (look.width or lang.line_width * LENIENCE)
            for line, lang in zip(cue.lines, languages, strict=True)
        ),
    )
    return [name for name, found in zip(PROBLEMS, broken, strict=True) if found]


def time_cost(spoken: float, room: float, reading: float) -> float:
    """What counts against a cue that is `spoken` for so long, and can stay for `room` seconds."""
    overrun = 50 + 10 * (spoken - LONGEST) if spoken > LONGEST else 0
    brief = 4 + 8 * (SHORTEST - room) if room < SHORTEST else 0
    hurried = 2 + 4 * (reading - room) if room < reading else 0
    return overrun + brief + hurried
