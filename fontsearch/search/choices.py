"""Read a filter's value as people type it, and say what it might have meant."""

import re
import unicodedata
from collections.abc import Iterable

from fontsearch.errors import UsageError
from fontsearch.fontfiles.weights import hundreds

WEIGHTS = {
    "thin": 100, "extralight": 200, "light": 300, "regular": 400, "medium": 500, "semibold": 600,
    "bold": 700, "extrabold": 800, "black": 900,
}  # fmt: skip
_OTHER_WEIGHTS = {
    "hairline": 100, "ultralight": 200, "normal": 400, "book": 400, "demibold": 600,
    "ultrabold": 800, "heavy": 900,
}  # fmt: skip
_CLASSES = {
    ("humanist",): ("humanist sans", "humanist slab", "venetian"),
    ("geometric",): ("geometric", "geometric sans", "geometric slab"),
    ("grotesque", "grotesk"): ("grotesque", "neo grotesque"),
    ("neo grotesk",): ("neo grotesque",),
    ("garalde", "old style serif"): ("old style",),
    ("didot", "bodoni", "modern serif"): ("didone",),
    ("egyptian", "egyptienne"): ("slab serif",),
    ("glyphic", "incised"): ("flared", "roman capitals"),
    ("fraktur", "old english", "textura"): ("blackletter",),
    ("gothic",): ("blackletter",),
    ("copperplate",): ("formal script",),
    ("calligraphic",): ("calligraphy",),
    ("decorative",): ("display",),
    ("fixed width",): ("monospace",),
    ("extended", "expanded"): ("wide",),
    ("light",): ("thin",),
    ("heavy", "black"): ("bold",),
    ("oblique",): ("italic",),
    ("明朝", "明朝体", "ming", "song"): ("mincho",),
    ("ゴシック", "ゴシック体", "角ゴシック"): ("kaku gothic",),
    ("丸ゴシック",): ("maru gothic",),
    ("手書き",): ("handwritten",),
    ("筆", "毛筆"): ("fude",),
}
STYLE_NAMES = {name: tags for names, tags in _CLASSES.items() for name in names}
"""Everyday names of classes, and the tags of which a font then needs any one."""
_MOST_NEAR, _MOST_LISTED = 5, 12


def plain(text: str) -> str:
    """Words in lower case, without Latin accents or punctuation."""
    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.casefold()))
    return " ".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFC", bare)))


def weight_of(value: str | int) -> int:
    key = plain(str(value)).replace(" ", "")
    if str(value).strip().isdecimal() and 100 <= int(key) <= 1000:
        return hundreds(int(key))
    if weight := (WEIGHTS | _OTHER_WEIGHTS).get(key):
        return weight
    raise UsageError(f"weight {value!r}: is not known; give 100 to 900, or {', '.join(WEIGHTS)}")


def unknown(kind: str, value: str, known: Iterable[str], remedy: str = "") -> UsageError:
    """The error for a value that is none of `known`. It lists those that hold it or are near it."""
    from rapidfuzz import fuzz, process

    key, names = plain(value), {plain(name): name for name in known}
    near = [name for name in names if key and f" {key}" in f" {name}"]
    near += (n for n, *_ in process.extract(key, [*names], scorer=fuzz.ratio, score_cutoff=70))
    if near:
        remedy = (
            f"did you mean {' or '.join([names[n] for n in dict.fromkeys(near)][:_MOST_NEAR])}?"
        )
    elif not remedy:
        listed = [*names.values()][:_MOST_LISTED] + ["..."] * (len(names) > _MOST_LISTED)
        remedy = f"choose from {', '.join(listed)}" if names else "leave this filter out"
    return UsageError(f"{kind} {value!r}: is not known here; {remedy}")
