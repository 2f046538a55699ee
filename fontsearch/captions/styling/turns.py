"""The parts of a cue that must each start a line: speakers, lyrics, sounds and languages."""

import re
from collections import Counter
from itertools import accumulate
from typing import NamedTuple

from fontsearch.captions.cue import Cue, squeeze
from fontsearch.captions.styling.sentences import NEW_SPEAKER, ends_sentence
from fontsearch.languages import DEFAULT, UNKNOWN, evidence, language_of

_SONG, _SOUND = re.compile("[♪♫]"), re.compile(r"[\[(（][^\])）]*[\])）]")
# Where a speaker or a lyric starts in mid-line.
_INSIDE = re.compile(r"(?<=[♪♫]) +(?=[♪♫])| +(?=>> )|(?<=[.!?…]) +(?=[-–] ?[^\W\d]|[A-Z]{2,}: )")


class Turn(NamedTuple):
    lines: list[str]
    translation: bool = False
    """It is in another language than the turn before it."""
    new_speaker: bool = False


def turns(cue: Cue) -> list[Turn]:
    found, voices = [Turn(cue.lines[:1])], _voices(cue)
    for at, line in enumerate(cue.lines[1:], 1):
        before = cue.lines[at - 1]
        # A lyric's closing note may have a line to itself.
        speaker = bool(NEW_SPEAKER.match(line)) and not _SONG.fullmatch(line)
        if speaker or voices[at] != voices[at - 1]:
            found.append(Turn([line], new_speaker=True))
        elif _SONG.match(before[-1]) or _SOUND.fullmatch(before) or _SOUND.fullmatch(line):
            found.append(Turn([line]))
        elif _other_language(before, line):
            found.append(Turn([line], translation=True))
        else:
            found[-1].lines.append(line)
    return found


def inner_turns(text: str) -> list[str]:
    return _INSIDE.split(text)


def _voices(cue: Cue) -> list[tuple[str | None, ...]]:
    """For each line, the voice and the colour of most of it. Either tells speakers apart."""
    if not cue.markup:
        return [()] * len(cue.lines)
    marks = [tuple(map(each.get, ("voice", "colour", "class"))) for each in cue.marks()]
    ends = accumulate(len(squeeze(line)) for line in cue.lines)
    return [
        Counter(marks[end - len(squeeze(line)) : end]).most_common(1)[0][0]
        for line, end in zip(cue.lines, ends, strict=True)
    ]


def _other_language(upper: str, lower: str) -> bool:
    if not (upper + lower).isascii():
        first, second = language_of(upper), language_of(lower)
        if first.scripts != second.scripts and not set(first.scripts) & set(second.scripts):
            # One Latin word beside another script is a name.
            return all(" " in line or not line.isascii() for line in (upper, lower)) or (
                ends_sentence(upper, lower) or ends_sentence(lower, "")
            )
    if not ends_sentence(upper, lower):
        return False
    points = [evidence(upper), evidence(lower)]
    english, other = sorted(points, key=lambda each: each[UNKNOWN])
    return other[UNKNOWN] > other[DEFAULT] + 1 and english[DEFAULT] > english[UNKNOWN]
