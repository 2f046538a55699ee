"""The impression words that the glyph model predicts."""

import tomllib

from fontsearch.storage import bundled

_LISTS = tomllib.loads(bundled("vocabulary.toml").read_text(encoding="utf-8"))

SCALES: list[str] = _LISTS["scales"]
OPPOSITES: dict[str, str] = _LISTS["opposites"]
CONFUSIONS: dict[str, list[str]] = _LISTS["confusions"]
THEMES: list[str] = _LISTS["themes"]
WORDS = [*SCALES, *OPPOSITES.values(), *THEMES]
"""In the order of the model's output."""
