"""What the network is shown of each word. Training and reading share this."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from fontsearch.briefs.mentions import Mention
from fontsearch.tags import tidy
from fontsearch.words import Term

FLAGS = 11
STEM = 5


def word_features(terms: Sequence[Term]) -> list[list[str]]:
    """Its spelling, its stem or its Japanese characters, and the pair that it ends."""
    rows, before = [], "^"
    for term in terms:
        word = tidy(term.text)
        if word.isascii():
            word = term.words[0] if term.words else word
            parts = [f"{word[:STEM]}~"] if len(word) >= STEM else []
        else:
            parts = [
                f"~{word[n : n + size]}" for size in (1, 2) for n in range(len(word) + 1 - size)
            ]
            parts = [*parts[:24], *term.words[:1]]
        rows.append([word, f"{before}|{word}", *parts])
        before = word
    return rows


def dense_features(
    terms: Sequence[Term], mentions: Sequence[Mention], dimensions: int
) -> NDArray[np.float32]:
    """A row for each word: its unit vector, its grammar and the name that it may be part of."""
    rows = np.zeros((len(terms), dimensions + FLAGS), np.float32)
    for row, term in zip(rows, terms, strict=True):
        if term.vector is not None:
            np.multiply(
                term.vector, (float(term.vector.dot(term.vector)) + 1e-9) ** -0.5, row[:-FLAGS]
            )
        spelling = term.vector is None, term.text[:1].isupper(), term.text.isascii()
        row[-FLAGS:-5] = term.negated, term.filler, term.after_stop, *spelling
    for start, end, matches in mentions:
        whole, fame = matches[0].whole, any(match.fame for match in matches)
        rows[start:end, -5:] = whole, not whole, fame, end - start > 1, end - start == len(terms)
    return rows
