"""Talks as people broke them, and passages: runs of units with what is to be learned of each."""

import gzip
import json
import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import accumulate
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from fontsearch.languages import text_width
from fontsearch.languages.units import Unit
from fontsearch.linebreak.tokens import FULL_STOP, QUESTION, mark_of

SOURCES = {"en": ["google", "py4e", "hf-course"], "ja": ["google", "cucumber", "ztm"]}
AUTOMATIC_LINES = {"py4e", "hf-course"}
"""Sources in which only the cue ends are people's."""
LINE_END, CUE_END = 1, 2
UNLABELLED = -100

_PUNCTUATION = re.compile(r"(?<![a-z0-9])[-'.]|[-'.](?![a-z0-9])|[^\w\s'.-]", re.IGNORECASE)
_JAPANESE_SPACE = re.compile(r"(?<![A-Za-z0-9]) | (?![A-Za-z0-9])")
_TITLE = re.compile(r"(Mr|Mrs|Ms|Dr|vs)\.")
_POLITE_END = re.compile(
    r"(ます|です|ました|でした|ません|ましょう|でしょう|ください)[かねよ]*\W*$"
)

Labels = NDArray[np.int64]


def joined(lines: Iterable[str], lang: str) -> str:
    """One text with no trace of its breaks. In Japanese, spaces would give them away."""
    text = " ".join(" ".join(lines).split())
    return _JAPANESE_SPACE.sub("", text) if lang == "ja" else text


def bare(text: str, lang: str) -> str:
    """`text` as a recogniser gives it: no punctuation between words, and English in lower case."""
    text = _PUNCTUATION.sub("", text)
    return joined([text.lower() if lang == "en" else text], lang)


def offsets(lines: Iterable[str]) -> list[int]:
    """Where each line ends, counted in characters other than spaces."""
    return list(accumulate(len(line) - line.count(" ") for line in lines))


@dataclass(frozen=True)
class Talk:
    lang: str
    source: str
    fold: int
    cues: list[list[str]]

    @property
    def lines(self) -> list[str]:
        return [line for cue in self.cues for line in cue]

    @property
    def text(self) -> str:
        return joined(self.lines, self.lang)

    def bare(self) -> "Talk":
        return replace(self, cues=_tidy([bare(x, self.lang) for x in cue] for cue in self.cues))

    def cues_as_lines(self) -> "Talk":
        return replace(self, cues=[[joined(cue, self.lang)] for cue in self.cues])


def _tidy(cues: Iterable[list[str]]) -> list[list[str]]:
    return [lines for cue in cues if (lines := [line for line in cue if line])]


def read_talks(data: Path, lang: str) -> list[Talk]:
    talks = []
    for source in SOURCES[lang]:
        with gzip.open(data / "line-breaks" / lang / f"{source}.jsonl.gz") as rows:
            for row in map(json.loads, rows):
                cues = _tidy([joined([x], lang) for x in cue["lines"]] for cue in row["cues"])
                talks.append(Talk(lang, source, row["fold"], cues))
    return talks


def usual_width(talks: list[Talk]) -> int:
    """The 99th percentile of the talks' lines."""
    widths = [text_width(line, talk.lang) for talk in talks for line in talk.lines]
    return round(float(np.percentile(widths, 99)))


@dataclass(frozen=True)
class Passage:
    """Each array says something of the boundary after each unit."""

    lang: str
    source: str
    units: list[Unit]
    ends: Labels
    marks: Labels
    """The punctuation that was there, even where the units have lost it."""
    remaining: Labels
    dependencies: Labels
    strengths: NDArray[np.float64] = field(default_factory=lambda: np.zeros(0))
    """How good a place it is to split a line that is too long."""

    def bare(self) -> "Passage":
        units = [replace(unit, text=bare(unit.text, self.lang)) for unit in self.units]
        kept = np.flatnonzero([bool(unit.text) for unit in units])
        return Passage(
            self.lang,
            self.source,
            [units[position] for position in kept],
            np.maximum.reduceat(self.ends, kept),
            self.marks[kept],
            self.remaining[kept],
            self.dependencies[kept],
            self.strengths[kept] if len(self.strengths) else self.strengths,
        )


def remaining_lengths(sentence_ends: Iterable[bool]) -> Labels:
    """The paper's RL: how many units of its sentence follow each unit."""
    ends = np.array([*sentence_ends])
    ends[-1] = True
    positions, lasts = np.arange(len(ends)), np.flatnonzero(ends)
    return np.asarray(lasts[np.searchsorted(lasts, positions)] - positions)


def passage_of(talk: Talk, units: list[Unit]) -> Passage:
    """Label a talk's units. Japanese subtitles leave out full stops, so a polite ending counts."""
    kinds = dict.fromkeys(offsets(talk.lines), LINE_END)
    kinds |= dict.fromkeys(offsets("".join(cue) for cue in talk.cues), CUE_END)
    ends = np.array([kinds.get(offset, 0) for offset in offsets(unit.text for unit in units)])
    marks = np.array([mark_of(unit.text) for unit in units])
    stops = [
        (mark in (FULL_STOP, QUESTION) and not _TITLE.fullmatch(unit.text))
        or bool(end and _POLITE_END.search(unit.text))
        for unit, mark, end in zip(units, marks, ends, strict=True)
    ]
    unknown = np.full(len(units), UNLABELLED)
    if talk.lang == "ja" and "。" not in talk.text[: len(talk.text) // 10 + 50]:
        marks = unknown
    return Passage(talk.lang, talk.source, units, ends, marks, remaining_lengths(stops), unknown)


def english_passage(talk: Talk) -> Passage:
    return passage_of(talk, [Unit(word, " ") for word in talk.text.split()])
