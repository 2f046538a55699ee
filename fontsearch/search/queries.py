"""What a user asks for."""

import math
import re
import unicodedata
from collections.abc import Mapping
from typing import NamedTuple

from fontsearch.errors import UsageError

TEXT_LIMIT = 2000
EMOTION_LIMIT = 64

_EXAMPLE = "write it as happy=0.7,sad=0.3"
# A comma between digits, in a weight, is a decimal comma.
_BETWEEN_EMOTIONS = r"[;、]|,(?!\d+\s*%?\s*(?:[,;]|$))|(?<=[\d%])\s+(?=[^\W\d]+\s*[=:])"


class Query(NamedTuple):
    emotion: Mapping[str, float] | str | None = None
    """Weights by word, or text as `--emotion` takes it."""
    phrase: str | None = None


def parse_emotion(text: str) -> dict[str, float]:
    """Read "happy=0.7,sad=0.3". A word with no weight has the weight 1."""
    check_length("emotion", text)
    weights: dict[str, float] = {}
    parts = re.split(_BETWEEN_EMOTIONS, unicodedata.normalize("NFKC", text))
    if len({"%" in part for part in parts}) > 1:
        raise UsageError(f"emotion {text!r}: has % on only some weights; {_EXAMPLE}")
    for part in parts:
        word, sign, number = (piece.strip() for piece in part.replace(":", "=").partition("="))
        try:
            weight = float(number.replace(",", ".").rstrip("% ")) if sign else 1.0
        except ValueError:
            raise UsageError(f"emotion {part.strip()!r}: has no number; {_EXAMPLE}") from None
        if not word or (not sign and re.search(r"(^|\s)[\d.]+$", word)):
            raise UsageError(f"emotion {text!r}: is malformed; {_EXAMPLE}")
        _check_weight(word, weight)
        weights[word] = weights.get(word, 0) + weight
    return weights


def normalised(emotion: Mapping[str, float] | str | None) -> dict[str, float]:
    """Shares that sum to 1. Words of no weight stay, so that a misspelt one is still noticed."""
    weights = parse_emotion(emotion) if isinstance(emotion, str) else emotion
    if not weights:
        return {}
    if not isinstance(weights, dict | Mapping):
        raise UsageError(f"emotion {weights!r:.60}: is not words with weights; {_EXAMPLE}")
    if len(weights) > EMOTION_LIMIT:
        raise UsageError(f"emotion: has more than {EMOTION_LIMIT} words; give fewer")
    for word, weight in weights.items():
        _check_weight(word, weight)
    total = sum(weights.values())
    if not 0 < total < math.inf:
        cause = "every weight is zero" if total == 0 else "the weights are too large"
        raise UsageError(f"emotion: {cause}; {_EXAMPLE}")
    return {word: float(weight / total) for word, weight in weights.items()}


def _check_weight(word: str, weight: float) -> None:
    try:
        valid = 0 <= weight < math.inf
    except TypeError:
        valid = False
    if not valid:
        raise UsageError(f"emotion {word!r}: its weight is {weight!r}; give a number from 0 up")


def check_length(name: str, text: str, limit: int = TEXT_LIMIT) -> None:
    if len(text) > limit:
        raise too_long(name, limit)


def too_long(name: str, limit: int = TEXT_LIMIT) -> UsageError:
    return UsageError(f"{name}: is over the limit of {limit:,} characters; shorten it")
