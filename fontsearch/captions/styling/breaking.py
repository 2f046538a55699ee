"""Break a cue anew when its own lines do not fit."""

import re
from collections import Counter
from collections.abc import Callable

from fontsearch.captions.cue import Cue, joined, squeeze
from fontsearch.captions.look import Look
from fontsearch.captions.styling.sentences import NEW_SPEAKER
from fontsearch.captions.typesetting.typeface import Typeface
from fontsearch.languages import Language
from fontsearch.languages.scripts import EAST_ASIAN, compiled
from fontsearch.linebreak import wrap

# A subtitler's own line may pass the usual width by a fifth, and a cue may shrink by as much as
# no viewer notices, before its breaks are changed.
_LENIENCE = 1.2
_UNNOTICED = 0.94
_OTHER_WIDTHS = (0.8, 0.62, 0.45)

Fits = Callable[[str], bool]


def line_width(look: Look, lang: Language, character: float | None = None) -> float:
    """The most characters in a new line: the usual number, or as many of that width as fit."""
    fitting = int(look.room / max(lang.group.advance if character is None else character, 0.01))
    return max(2, min(look.width or lang.line_width, fitting))


def fitted_lines(cue: Cue, face: Typeface, look: Look, lang: Language) -> list[str]:
    """The cue's own lines where they fit, and otherwise as few new ones as will."""
    usual = look.width or lang.line_width

    def fits(line: str, most: float = usual) -> bool:
        return lang.width(line) <= most and face.width(line) * _UNNOTICED <= look.room

    lines = []
    for turn in _turns(cue.lines):
        if all(fits(line, look.width or usual * _LENIENCE) for line in turn):
            lines += turn
        else:
            text = joined(turn)
            width = line_width(look, lang, face.width(text) / lang.width(text))
            lines += few_lines(text, lang, width, fits)
    return lines


def _turns(lines: list[str]) -> list[list[str]]:
    """The lines grouped by speaker, since a second speaker's dash must start a line."""
    turns: list[list[str]] = []
    for line in lines:
        if not turns or NEW_SPEAKER.match(line):
            turns.append([])
        turns[-1].append(line)
    return turns


def few_lines(text: str, lang: Language, width: float, fits: Fits | None = None) -> list[str]:
    """The line breaker spends lines freely, but a cue has few to spare.

    So it breaks the text at several widths, and the fewest lines that fit are made from the
    places that it chose most often.
    """
    fits = fits or (lambda line: lang.width(line) <= width)
    lines = wrap(text, lang.code, width, whole=True)
    shortest = min(lang.width(line) for line in lines)
    if len(lines) <= 2 and all(map(fits, lines)) and shortest >= width / 4:
        return lines
    letters = [found.start() for found in re.finditer(r"\S", text)]
    votes = Counter(_breaks(lines, letters))
    for share in _OTHER_WIDTHS:
        narrow = wrap(text, lang.code, max(2, width * share), whole=True)
        votes.update(at for at in _breaks(narrow, letters) if not _inside_word(text, at))
    spaces = (found.end() for found in re.finditer(r" +(?=[^?!:;»])", text))
    places = sorted({0, len(text), *votes, *spaces})

    best: dict[int, tuple[float, list[str]]] = {0: (0.0, [])}
    for position, end in enumerate(places[1:], 1):
        options: list[tuple[float, list[str]]] = []
        for start in reversed(places[:position]):
            line = text[start:end].strip()
            if options and not fits(line):
                break
            slack = 1 - lang.width(line) / width
            cost = 10 + 4 * slack**2 + 1 / (1 + votes[start])
            options.append((best[start][0] + cost, [*best[start][1], line]))
        best[end] = min(options)
    return best[len(text)][1]


def _breaks(lines: list[str], letters: list[int]) -> list[int]:
    """Where each line but the first starts in the text, given where its letters are."""
    starts, count = [], 0
    for line in lines[:-1]:
        count += len(squeeze(line))
        starts += letters[count : count + 1]
    return starts


def _inside_word(text: str, at: int) -> bool:
    return compiled(f"[^ {EAST_ASIAN}]{{2}}").fullmatch(text[at - 1 : at + 1]) is not None
