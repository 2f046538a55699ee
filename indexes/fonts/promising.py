"""Decide which characters a family can be relied on to draw before its files are downloaded."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable

from fontsearch.fontfiles.coverage import from_ranges, national_set, to_ranges
from indexes.fonts.examining import Facts
from indexes.fonts.google import Listing

USUAL_FROM = 0.9
"""The share of a script's real files that must draw a character for it to be promised of others."""
FEWEST_FILES = 8

# For each script, its levels of everyday characters, and the codecs of all its nation's own.
_NATIONAL = {
    "japanese": (["jis-x-0208-1", "jis-x-0208-2"], ["cp932", "euc_jis_2004"]),
    "chinese-simplified": (["gb-2312-1", "gb-2312-2"], ["gb2312"]),
    "chinese-traditional": (["big5-1", "big5-2"], ["big5"]),
    "chinese-hongkong": (["big5-1", "big5-2"], ["big5hkscs"]),
    "korean": (["ks-x-1001"], ["cp949"]),
}
_NEARLY_ALL = 0.985
_ASCII = set(range(0x21, 0x7F))
_HAN_AND_HANGUL = (0x3400, 0xA000), (0xAC00, 0xD7A4), (0xF900, 0xFB00), (0x20000, 0x40000)
# Fonts that declare these hold quite different parts of them.
_GRAB_BAGS = {"math", "symbols", "symbols2", "emoji"}

Usual = dict[str, set[int]]


def usual_characters(families: Iterable[tuple[Listing, Facts]]) -> Usual:
    """For each script with enough real files, the characters that nearly all of them draw."""
    counts: defaultdict[str, Counter[int]] = defaultdict(Counter)
    files: Counter[str] = Counter()
    for listing, facts in families:
        drawn = set(from_ranges(facts.characters))
        for script in listing.scripts if facts.whole else ():
            files[script] += 1
            counts[script].update(drawn & _served(listing, script))
    return {
        script: {
            point
            for point, count in counts[script].items()
            if count >= USUAL_FROM * total and not _is_han_or_hangul(point)
        }
        for script, total in files.items()
        if total >= FEWEST_FILES
    }


def promise(listing: Listing, facts: Facts, usual: Usual) -> tuple[list[int], list[str]]:
    """Ranges, and the names of national sets."""
    levels = [_NATIONAL[script] for script in listing.scripts if script in _NATIONAL]
    drawn = set(from_ranges(facts.characters))
    if not facts.whole:
        return to_ranges(expected(listing, drawn, usual)), [
            names[0] for names, _ in levels if _is_served(names[0], listing)
        ]
    # Another nation's ideographs are left out, since their forms look wrong to its readers.
    codecs = [codec for _, each in levels for codec in each]
    drawn = {
        point
        for point in drawn
        if not _is_han_or_hangul(point) or any(chr(point).encode(c, "ignore") for c in codecs)
    }
    # Google's slices leave out a few rare characters of a set that the whole file has.
    served = listing.served_characters()
    held = [
        name
        for names, _ in levels
        for name in names
        if _is_served(name, listing) and national_set(name) & served <= drawn
    ]
    named = to_ranges(drawn.difference(*map(national_set, held))), held
    return min(named, (to_ranges(drawn), []), key=lambda pair: len(pair[0]))


def expected(listing: Listing, seen: set[int], usual: Usual) -> set[int]:
    """For a family whose whole file is not at hand. `seen` is its ASCII, if that was."""
    points: set[int] = set()
    for script in set(listing.scripts) - _GRAB_BAGS:
        served = _served(listing, script)
        points |= served & usual[script] if script in usual else _letters(served)
    ascii_part = seen or _ASCII if "latin" in listing.scripts or not listing.scripts else seen
    return points - _ASCII | ascii_part & _ASCII


def _served(listing: Listing, script: str) -> set[int]:
    return listing.served_characters(None if script in _NATIONAL else script)


def _is_served(name: str, listing: Listing) -> bool:
    """Google drops each slice in which a font has nothing, which gives kana-only fonts away."""
    points = national_set(name)
    needed = 1 if name == "jis-x-0208-1" else _NEARLY_ALL
    return len(points & listing.served_characters()) >= needed * len(points)


def _letters(served: set[int]) -> set[int]:
    """A rarer script's letters and marks, without those that Unicode added long after the rest."""
    own = {
        point
        for point in served
        if point > 0x36F and unicodedata.category(chr(point))[0] in "LM"
        if not _is_han_or_hangul(point)
    }
    early = {point for point in own if unicodedata.ucd_3_2_0.category(chr(point)) != "Cn"}
    return early if len(early) > len(own) / 4 else own


def _is_han_or_hangul(point: int) -> bool:
    return any(a <= point < b for a, b in _HAN_AND_HANGUL)
