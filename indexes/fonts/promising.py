"""Decide which characters a family can be relied on to draw before its files are downloaded."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable

from fontsearch.fontfiles.coverage import from_ranges, national_set, to_ranges
from fontsearch.tags import family_key
from indexes.fonts.examining import Facts
from indexes.fonts.google import Listing

USUAL_FROM = 0.8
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
_EAST_ASIAN_PUNCTUATION = set(map(ord, "、。，！？：；（）「」"))
_HAN_AND_HANGUL = (0x3400, 0xA000), (0xAC00, 0xD7A4), (0xF900, 0xFB00), (0x20000, 0x40000)
# Fonts that declare these hold quite different parts of them.
_GRAB_BAGS = {"math", "symbols", "symbols2", "emoji"}
_WIDESPREAD = ("latin", "cyrillic", "greek", "vietnamese", *_GRAB_BAGS)

Usual = dict[tuple[str, bool], set[int]]
"""By script, and apart for East Asian fonts, which hold less of the alphabets that they declare."""


def usual_characters(families: Iterable[tuple[Listing, Facts]]) -> Usual:
    """For each script with enough real files, the characters that nearly all of them draw."""
    counts: defaultdict[tuple[str, bool], Counter[int]] = defaultdict(Counter)
    files: Counter[tuple[str, bool]] = Counter()
    for listing, facts in families:
        drawn = set(from_ranges(facts.characters))
        for script in listing.scripts if facts.whole else ():
            kind = _kind(listing, script)
            files[kind] += 1
            counts[kind].update(drawn & _served(listing, script))
    return {
        kind: {
            point
            for point, count in counts[kind].items()
            if count >= USUAL_FROM * total and not _is_han_or_hangul(point)
        }
        for kind, total in files.items()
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
        served, common = _served(listing, script), usual.get(_kind(listing, script))
        if common is not None:
            points |= served & common
        elif script in _NATIONAL:
            points |= served & _EAST_ASIAN_PUNCTUATION
        elif _is_made_for(listing, script):
            points |= _letters(served)
    ascii_part = seen or _ASCII if "latin" in listing.scripts or not listing.scripts else seen
    return points - _ASCII | ascii_part & _ASCII


def coverage_report(families: list[tuple[Listing, Facts]], usual: Usual) -> str:
    """How the promises would have fared for the families whose real files are at hand."""
    promised = broken = 0
    real = [(listing, facts) for listing, facts in families if facts.whole]
    for listing, facts in real:
        drawn = set(from_ranges(facts.characters))
        ranges, names = promise(listing, Facts(characters=to_ranges(drawn & _ASCII)), usual)
        points = set(from_ranges(ranges))
        promised, broken = promised + len(points), broken + len(points - drawn)
        for name in names:
            if lacking := national_set(name) - drawn:
                print(f"{listing.name} lacks {len(lacking)} of {name}")
    return f"{len(real)} real files lack {broken / promised:.1%} of what their scripts promise"


def _is_made_for(listing: Listing, script: str) -> bool:
    """A font of many scripts may declare one for the sake of a few borrowed signs."""
    own = [each for each in listing.scripts if not each.startswith(_WIDESPREAD)]
    return own == [script] or family_key(script) in family_key(listing.name)


def _kind(listing: Listing, script: str) -> tuple[str, bool]:
    return script, not _NATIONAL.keys().isdisjoint(listing.scripts)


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
        point for point in served if point > 0x36F and unicodedata.category(chr(point))[0] in "LM"
    }
    early = {point for point in own if unicodedata.ucd_3_2_0.category(chr(point)) != "Cn"}
    return early if len(early) > len(own) / 4 else own


def _is_han_or_hangul(point: int) -> bool:
    return any(a <= point < b for a, b in _HAN_AND_HANGUL)
