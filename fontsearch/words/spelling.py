"""Suggest the words that a misspelling may have meant."""

from difflib import get_close_matches
from string import ascii_lowercase

from fontsearch.words.wordtable import WordTable, fold

LONGEST_WORD = 40


def near_spellings(table: WordTable, word: str) -> list[str]:
    """Words one slip away, the frequent first, or failing those any that look alike."""
    word = fold(word)
    if not 1 < len(word) <= LONGEST_WORD:
        return []
    cuts = [(word[:place], word[place:]) for place in range(len(word) + 1)]
    # A doubled, undoubled or swapped letter is a likelier slip than any other.
    likely = {left + right[:1] + right for left, right in cuts}
    likely |= {left + right[1:] for left, right in cuts if left[-1:] == right[:1]}
    likely |= {left + right[1::-1] + right[2:] for left, right in cuts}
    others = {
        left + letter + right[dropped:]
        for left, right in cuts
        for letter in ("", *ascii_lowercase)
        for dropped in (0, 1)
    }
    ranked = sorted(
        ((entry.row + 1) * (1 if edit in likely else 10), entry.row)
        for edit in (likely | others) - {word}
        for entry in table.entries(edit)[:1]
    )
    rows = [row for _, row in ranked]
    if not rows:
        alike = list(table.spellings(word[0], len(word) - 2, len(word) + 2))
        rows = [table.entries(match)[0].row for match in get_close_matches(word, alike, 5, 0.75)]
    return list(dict.fromkeys(map(table.spelling, rows)))
