"""Every place where a finished text may break, and how likely a subtitler is to break there."""

import math
import re
from collections.abc import Iterable
from itertools import pairwise

from fontsearch.languages import Language
from fontsearch.languages.units import Delivery, Unit
from fontsearch.linebreak.lines import bound

_STOP, _COMMA = re.compile(r"[.!?…。！？؟।]\W*$"), re.compile(r"[,;:，、；：،؛]\W*$")
# For languages with no model: after a full stop, after a comma, at a space, and anywhere else.
_AT_STOP, _AT_COMMA, _AT_SPACE, _ELSEWHERE = 0.9, 0.6, 0.15, 0.03


def break_places(
    pieces: Iterable[tuple[str, float]], lang: Language, width: float
) -> tuple[list[Unit], list[float]]:
    """The units of a text, and the probability of a break after each: 0 for a last resort.

    Each piece of the text comes with the pause before it, in seconds.
    """
    splitter = lang.splitter(width)
    units = [unit for text, pause in pieces for unit in splitter.push(text, Delivery(pause))]
    units += splitter.finish()
    if len(units) < 2:
        return units, [1.0] * len(units)
    if lang.break_model:
        from fontsearch.linebreak.decisions import chances_after
        from fontsearch.linebreak.model import bundled_model

        # At a narrow width the model breaks where its own line fills. The caller fits the width,
        # and needs the grammar.
        read = bundled_model(lang.code).reader(max(width, lang.line_width))
        chances = chances_after([*units, lang.break_model.next_sentence], read)
    else:
        chances = [_by_punctuation(*pair) for pair in pairwise(units)]
    pairs = zip(pairwise(units), chances, strict=False)
    return units, [0.0 if bound(*pair) else max(chance, 1e-3) for pair, chance in pairs] + [1.0]


def _by_punctuation(before: Unit, after: Unit) -> float:
    ending = before.text[-8:]
    plain = _AT_SPACE if after.gap else _ELSEWHERE
    chance = _AT_STOP if _STOP.search(ending) else _AT_COMMA if _COMMA.search(ending) else plain
    odds = chance / (1 - chance) * math.exp(after.delivery.pause_odds)
    return odds / (1 + odds)
