"""What a font says of itself: its names and its styles."""

import re
from contextlib import suppress
from typing import Any

from fontTools.ttLib import TTFont

from fontsearch.records import FontFile

COPYRIGHT, FAMILY, STYLE, FULL_NAME, MAKER, DESIGNER, DESCRIPTION = 0, 1, 2, 4, 8, 9, 10
LICENCE, LICENCE_URL, TYPOGRAPHIC_FAMILY, TYPOGRAPHIC_STYLE = 13, 14, 16, 17

_WEIGHTS = {
    "Thin": 100,
    "ExtraLight": 200,
    "Light": 300,
    "Regular": 400,
    "Medium": 500,
    "SemiBold": 600,
    "Bold": 700,
    "ExtraBold": 800,
    "Black": 900,
}
_WEIGHT_WORDS = {name.lower(): weight for name, weight in _WEIGHTS.items()} | {
    "hairline": 100,
    "ultralight": 200,
    "demibold": 600,
    "ultrabold": 800,
    "heavy": 900,
}
_WEIGHT_WORD = re.compile("|".join(sorted(_WEIGHT_WORDS, key=len, reverse=True)))
_STYLE_ENDING = re.compile(
    rf"[ _-](?:[ _-]?(?:{_WEIGHT_WORD.pattern}|italic|x?(?:bd|lt)|rg|md|th|blk|it|webfont))+$", re.I
)
_CONTROLS = re.compile(r"[\x00-\x08\x0e-\x1f\x7f]")
_UPRIGHT_NORMAL = {"wdth": 100.0, "ital": 0.0, "slnt": 0.0}


def optional_table(ttfont: TTFont, tag: str) -> Any:
    """The table, or None if it is absent or damaged: a font draws without it."""
    with suppress(Exception):
        return ttfont[tag]
    return None


def read_names(ttfont: TTFont) -> dict[int, str]:
    """The name table's entries, in English where there is a choice."""
    names: dict[int, str] = {}
    records = getattr(optional_table(ttfont, "name"), "names", [])
    for record in sorted(records, key=lambda r: (r.langID not in (0, 0x409), r.platformID != 3)):
        if record.nameID <= TYPOGRAPHIC_STYLE and record.nameID not in names:
            with suppress(UnicodeError, LookupError):
                if text := _text(record):
                    names[record.nameID] = text
    return names


def _text(record: Any) -> str:
    """Web fonts are often named "☞", or with control characters, so that they do not install."""
    text = _CONTROLS.sub("", record.toUnicode()).strip()
    return text if any(map(str.isalnum, text)) else ""


def family_name(ttfont: TTFont, names: dict[int, str], stem: str) -> str:
    """`stem` is the name of its file, which serves if the font states none."""
    words = (names.get(TYPOGRAPHIC_FAMILY) or names.get(FAMILY, "")).split()
    # A variable font may be named after its default instance: "Playfair 5pt SemiExpanded Light".
    defaults = {axis.axisTag: axis.defaultValue for axis in _axes(ttfont)}

    def names_instance(word: str) -> bool:
        return (
            word == "regular"
            or _WEIGHT_WORDS.get(word, -1) == defaults.get("wght")
            or ("opsz" in defaults and bool(re.fullmatch(r"\d+pt", word)))
            or (defaults.get("wdth", 100) != 100 and word.endswith(("condensed", "expanded")))
        )

    while len(words) > 1 and names_instance(words[-1].lower()):
        words.pop()
    # So may its static instances, before their own weight: "Noto Sans JP Thin Medium".
    if "STAT" in ttfont and not defaults:
        weight = getattr(optional_table(ttfont, "OS/2"), "usWeightClass", 400)
        style = names.get(TYPOGRAPHIC_STYLE) or names.get(STYLE, "")
        ends_in_own = weight not in (400, 700) and style in ("Regular", "Italic")
        place = -2 if ends_in_own else -1
        if len(words) > -place and _WEIGHT_WORDS.get(words[place].lower(), 400) < 400:
            del words[place]
    return " ".join(words) or names.get(FULL_NAME) or _STYLE_ENDING.sub("", stem) or stem


def style_in_file_name(stem: str, family: str) -> str:
    """What the file's name adds to the family's, if that is a style: "bolditalic"."""
    name, start = (re.sub(r"[\W_]", "", each.lower()) for each in (stem, family))
    rest = name.removeprefix(start)
    return rest if re.fullmatch(f"({_WEIGHT_WORD.pattern})?(italic)?", rest) else ""


def split_weight(family: str) -> tuple[str, str]:
    """Lato Light as Lato and Light. The second is empty if the name ends in no weight."""
    stem, _, word = family.rpartition(" ")
    return (stem, word) if stem and word.lower() in _WEIGHT_WORDS else (family, "")


def local_names(ttfont: TTFont, names: dict[int, str]) -> list[str]:
    """The family's names in other languages, such as IPAexゴシック for IPAexGothic."""
    field = TYPOGRAPHIC_FAMILY if TYPOGRAPHIC_FAMILY in names else FAMILY
    found = []
    for record in getattr(optional_table(ttfont, "name"), "names", []):
        if record.nameID == field:
            with suppress(UnicodeError, LookupError):
                found.append(" ".join(_text(record).split()))
    return [name for name in dict.fromkeys(found) if name and name != names.get(field)]


def styles(ttfont: TTFont, names: dict[int, str], said: str = "") -> list[FontFile]:
    """One style, or for a variable font the regular one and then its light and bold.

    `said` is the style in the file's name.
    """
    os2 = optional_table(ttfont, "OS/2")
    style = " ".join((names.get(TYPOGRAPHIC_STYLE) or names.get(STYLE, "")).split())
    italic = bool(
        getattr(os2, "fsSelection", 0) & 0x201
        or ttfont["head"].macStyle & 2
        or re.search("italic|oblique", style, re.I)
    )
    fs_type = getattr(os2, "fsType", 0)
    axes = {axis.axisTag: axis for axis in _axes(ttfont)}

    def nearest(tag: str, wanted: float) -> float:
        return float(min(max(wanted, axes[tag].minValue), axes[tag].maxValue))

    place = {str(tag): float(axis.defaultValue) for tag, axis in axes.items()}
    place |= {
        tag: nearest(tag, normal)
        for tag, normal in _UPRIGHT_NORMAL.items()
        if tag in axes and (tag == "wdth" or not italic)
    }
    # Early variable fonts measure weight on scales of their own.
    if "wght" not in axes or axes["wght"].maxValue < 250:
        stated = getattr(os2, "usWeightClass", 0)
        # Lato Hairline says 250, and calls its style Regular.
        in_family = split_weight(names.get(FAMILY, ""))[1] if stated == 250 else ""
        weight = _static_weight(stated, in_family + style)
        # Some makers export every style of a family with the names of the first.
        if style.lower() in ("", "regular", "light") and weight <= 400 and not italic:
            named = _static_weight(400, said)
            if named > 400 or "italic" in said:
                style, weight, italic = "", named, "italic" in said
        style = style or style_name(weight, italic)
        return [FontFile(style=style, weight=weight, italic=italic, axes=place, fs_type=fs_type)]
    regular = nearest("wght", 400)
    others = (nearest("wght", wanted) for wanted in (300, 700))
    return [
        FontFile(
            style=style_name(weight, italic),
            weight=round(weight),
            italic=italic,
            axes=place | {"wght": weight},
            fs_type=fs_type,
        )
        for weight in (regular, *(other for other in others if abs(other - regular) >= 100))
    ]


def _axes(ttfont: TTFont) -> list[Any]:
    return list(getattr(optional_table(ttfont, "fvar"), "axes", []))


def _static_weight(stated: int, style: str) -> int:
    # Many fonts leave the number at its default, old ones count from 1 to 9, and thin ones say
    # 250 to keep Windows from emboldening them. Some give the stems' width in its place.
    word = _WEIGHT_WORD.search(re.sub(r"[ _-]", "", style.lower()))
    plausible = 100 <= stated <= 1000
    if word and (stated in (250, 400) or not plausible or stated < 400 < _WEIGHT_WORDS[word[0]]):
        return _WEIGHT_WORDS[word[0]]
    return stated if plausible else 400


def style_name(weight: float, italic: bool) -> str:
    name = min(_WEIGHTS, key=lambda name: abs(_WEIGHTS[name] - weight))
    return f"{name} Italic".removeprefix("Regular ") if italic else name
