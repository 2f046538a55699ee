"""When each word of a cue is spoken."""

from difflib import SequenceMatcher
from itertools import accumulate, pairwise
from typing import NamedTuple

from fontsearch.captions.cue import Cue
from fontsearch.captions.markup import squeeze
from fontsearch.languages.scripts import UNSPACED, compiled

# Unspaced scripts go a character at a time. Punctuation is no word, and joins one beside it.
_LETTERS = rf"{UNSPACED}[^\w\s\p{{Ps}}\p{{Pi}}]*|[\S--{UNSPACED}]+"
_WORD = rf"\W*(?=\w)(?:{_LETTERS})(?:\W+$)?|\W+"
_LONGEST_MATCHED = 400


class Onset(NamedTuple):
    letter: int
    time: float


def onsets(cue: Cue) -> list[Onset]:
    """Where and when each word starts, in order and within the cue.

    A word with no time of its own, as in a corrected or a plain subtitle, gets one by its length.
    """
    letters = squeeze("".join(cue.lines))
    known = _known(cue, letters)
    starts = set(known)
    if "".join(squeeze(word.text) for word in cue.words) != letters:
        words = (squeeze(word) for line in cue.lines for word in compiled(_WORD).findall(line))
        starts.update(accumulate(map(len, words), initial=0))
    anchors = sorted(({0: cue.start} | known | {len(letters): cue.end}).items())
    found: list[Onset] = []
    for (first, start), (last, end) in pairwise(anchors):
        for letter in (at for at in range(first, last) if at in starts or at == 0):
            time = start + (end - start) * (letter - first) / (last - first)
            found.append(Onset(letter, max(time, found[-1].time if found else cue.start)))
    return found


def matcher(old: str, new: str) -> "SequenceMatcher[str]":
    """Exact for any real cue. An exact match of long, repetitive text takes cubic time."""
    return SequenceMatcher(None, old, new, autojunk=max(len(old), len(new)) > _LONGEST_MATCHED)


def _known(cue: Cue, letters: str) -> dict[int, float]:
    """The start of each timed word that is still in the text, by its first letter."""
    # A cue that was moved in time has left its words behind.
    if not cue.words or cue.words[0].start >= cue.end or cue.words[-1].end <= cue.start:
        return {}
    texts = [squeeze(word.text) for word in cue.words]
    heard = "".join(texts)
    blocks = [(0, 0, len(heard))]
    if heard != letters:
        matched = matcher(heard, letters).get_matching_blocks()
        blocks = [(block.a, block.b, block.size) for block in matched]
    return {
        now + at - was: min(max(word.start, cue.start), cue.end)
        for word, text, at in zip(
            cue.words, texts, accumulate(map(len, texts), initial=0), strict=False
        )
        for was, now, size in blocks
        if text and was <= at <= was + size - len(text)
    }
