"""The words that the glyph model predicts."""

import tomllib

from fontsearch.storage import bundled

_LISTS = tomllib.loads(bundled("vocabulary.toml").read_text(encoding="utf-8"))

SCALES: list[str] = _LISTS["scales"]
OPPOSITES: dict[str, str] = _LISTS["opposites"]
GROUPS: dict[str, list[str]] = _LISTS["groups"]
"""Every word that is neither a scale nor an opposite, by its kind."""
THEMES = [word for group in GROUPS.values() for word in group]
MEASURED = GROUPS["measured"]
CLASSES = [word for name, group in GROUPS.items() if name.endswith("classes") for word in group]
WORDS = [*SCALES, *OPPOSITES.values(), *THEMES]
"""In the order of the model's output."""
FIRST_THEMES: list[str] = _LISTS["first_themes"]
PAPER_WORDS = [*SCALES, *OPPOSITES.values(), *FIRST_THEMES]
"""The words of release 0.1.0, and the only predicted ones that the paper's method sees."""
