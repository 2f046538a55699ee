"""How tags and names are spelt and compared, and where a tag came from."""

import re
import tomllib
import unicodedata
from functools import cache, lru_cache

from fontsearch.records import Font, FontFile
from fontsearch.storage import bundled

CLEARLY = 0.5
"""The predicted weight from which a font is said to have a tag."""
SITE, TABLE, MODEL_LABELLED = "site", "table", "model-labelled"
PREDICTED, MEASURED, ESTIMATED = FROM_LETTERS = "predicted", "measured", "estimated"
"""The origins of the tags in a style's look."""

# Sites and tables name one style in several ways.
_STYLE_SPELLINGS = {
    "sans": "sans serif",
    "san serif": "sans serif",
    "sansserif": "sans serif",
    "slab": "slab serif",
    "cursive": "script",
    "handwriting": "handwritten",
    "mono": "monospace",
    "monospaced": "monospace",
    "caps": "capitals",
    "caps only": "capitals",
    "all caps": "capitals",
    "uppercase": "capitals",
    "italics": "italic",
    "slanted": "italic",
    "condensed": "narrow",
    "rounded": "round",
    "outlined": "outline",
}


@lru_cache(maxsize=65536)
def tidy(tag: str) -> str:
    """A tag as it is stored: lower case, with single spaces and no soft hyphens."""
    plain = unicodedata.normalize("NFKC", tag).replace("\u00ad", "").replace("’", "'")
    return " ".join(plain.lower().split())


@lru_cache(maxsize=65536)
def comparable(tag: str) -> str:
    return " ".join(re.split(r"[\s_-]+", tidy(tag)))


def style_of(tag: str) -> str:
    """The one name under which `--style` finds this tag."""
    return _STYLE_SPELLINGS.get(comparable(tag), comparable(tag))


def slug(name: str) -> str:
    return "-".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", name).lower())) or "font"


def family_key(name: str) -> str:
    """Equal for the ways one family's name is written: Open Sans, OpenSans, open-sans."""
    plain = unicodedata.normalize("NFKC", name).casefold()
    return re.sub(r"[\W_]+", "", plain) or plain


def weights_of(font: Font, file: FontFile | None) -> dict[str, float]:
    """The family's own tags, then those that clearly show in the style's letters."""
    predicted = file.look.tags if file and file.look else {}
    clear = {tag: w for tag, w in predicted.items() if w >= CLEARLY and tag not in font.tags}
    return font.tags | clear


def origin_of(font: Font, tag: str, file: FontFile | None = None) -> str:
    if tag in font.tags:
        return font.origins.get(tag, TABLE)
    if file and file.look and file.look.estimated:
        return ESTIMATED
    return MEASURED if tag in _measured_words() else PREDICTED


@cache
def _measured_words() -> set[str]:
    vocabulary = tomllib.loads(bundled("vocabulary.toml").read_text(encoding="utf-8"))
    return {"monospace", *vocabulary["groups"]["measured"]}
