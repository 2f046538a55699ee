"""Suggest what a misspelling may have meant."""

from collections.abc import Sequence

SHORTEST_WORD, LONG_WORD, LONGEST_WORD = 4, 7, 60
"""A short word is one slip from too many others, and a long one may have two."""


def near_spellings(word: str, choices: Sequence[str]) -> list[tuple[int, str]]:
    """The choices within a slip or two, each after its number of slips, the likeliest first."""
    if not SHORTEST_WORD <= len(word) <= LONGEST_WORD:
        return []
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    most = 1 + (len(word) >= LONG_WORD)
    found = process.extract(word, choices, scorer=OSA.distance, score_cutoff=most, limit=None)
    # A doubled, undoubled or swapped letter is the likeliest slip, and the first is seldom wrong.
    found.sort(key=lambda f: (f[1], set(f[0]) != set(word), f[0][0] != word[0], f[2]))
    return [(slips, choice) for choice, slips, _ in found]
