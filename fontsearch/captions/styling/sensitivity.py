"""How readily a cue leaves the quiet font."""

import math

from fontsearch.errors import UsageError

SENSITIVITIES = {"never": 0.0, "low": 0.25, "normal": 0.5, "high": 0.75, "eager": 1.0}
NORMAL = SENSITIVITIES["normal"]


def sensitivity_of(given: str | float) -> float:
    """From 0 to 1, given a name or a number."""
    try:
        number = SENSITIVITIES.get(str(given).strip().lower())
        number = float(given) if number is None else number
    except (TypeError, ValueError):
        number = math.nan
    if not 0 <= number <= 1:
        raise UsageError(
            f"sensitivity {given!r}: is unknown; give {', '.join(SENSITIVITIES)}, "
            "or a number from 0 to 1"
        )
    return number


def threshold(usual: float, eager: float, sensitivity: float) -> float:
    """The probability that an emotion needs, which is `usual` at the normal sensitivity."""
    if sensitivity == 0:
        return math.inf
    extreme = 1.0 if sensitivity < NORMAL else eager
    return usual + (extreme - usual) * abs(sensitivity - NORMAL) / NORMAL
