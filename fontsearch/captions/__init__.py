"""Captions whose type carries the speaker's feeling.

`caption` does the whole job. Its steps are public too: `read_cues` or `parse_cues` (or
`cues_from_words`), then `style_cues`, then `write_cues`. Cues may be edited between any two.
"""

from fontsearch.captions.cue import Cue, Emphasis
from fontsearch.captions.look import Look
from fontsearch.captions.pipeline import Captions, caption
from fontsearch.captions.reading import parse_cues, read_cues
from fontsearch.captions.reporter import Reporter
from fontsearch.captions.styling import style_cues
from fontsearch.captions.transcript import cues_from_words
from fontsearch.captions.writing import FontUse, write_cues

__all__ = [
    "Captions",
    "Cue",
    "Emphasis",
    "FontUse",
    "Look",
    "Reporter",
    "caption",
    "cues_from_words",
    "parse_cues",
    "read_cues",
    "style_cues",
    "write_cues",
]
