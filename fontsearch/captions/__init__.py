"""Captions whose type carries the speaker's feeling.

`caption` does the whole job, and `caption_series` does it for several inputs. The steps are public
too: `read_cues` or `parse_cues` (or `cues_from_words`), then `style_cues`, then `write_cues`. Cues
may be edited between any two.
"""

from fontsearch.captions.cue import Cue, TimedWord
from fontsearch.captions.house_style import HouseStyle
from fontsearch.captions.input.subtitles import parse_cues, read_cues
from fontsearch.captions.input.transcript import cues_from_words
from fontsearch.captions.job import Captions
from fontsearch.captions.look import Look
from fontsearch.captions.markup import Emphasis, Markup
from fontsearch.captions.output.writing import FontUse, write_cues
from fontsearch.captions.pipeline import caption
from fontsearch.captions.series import Episode, caption_series
from fontsearch.captions.styling.styles import style_cues
from fontsearch.progress import Reporter

__all__ = [
    "Captions",
    "Cue",
    "Emphasis",
    "Episode",
    "FontUse",
    "HouseStyle",
    "Look",
    "Markup",
    "Reporter",
    "TimedWord",
    "caption",
    "caption_series",
    "cues_from_words",
    "parse_cues",
    "read_cues",
    "style_cues",
    "write_cues",
]
