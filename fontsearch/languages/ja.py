"""Japanese."""

import re

from fontsearch.languages import zh
from fontsearch.languages.base import BreakModel, Language
from fontsearch.languages.scripts import CJK, full_widths
from fontsearch.languages.units import Splitter, Unit

LATIN, DIGITS = "Google", "10"
"""All names and numbers break alike, so one of each stands for the rest."""


def _normalise(word: str) -> str:
    return re.sub(r"\d[\d.,]*", DIGITS, re.sub("[a-z][ -~]*", LATIN, word)).replace(" ", "")


def _splitter(width: float) -> Splitter:
    from fontsearch.languages.bunsetsu import Bunsetsu

    return Bunsetsu(width)


def _evidence(text: str) -> float:
    kana, han = zh.kana_and_han(text)
    return 0 if zh.evidence(text) else (kana + min(han, 2 * kana + 1)) / 2


LANGUAGE = Language(
    "ja",
    ("Hira", "Kana", "Hani"),
    aliases=("jp", "jpn", "japanese"),
    group=CJK,
    width=full_widths,
    line_width=20,
    splitter=_splitter,
    break_model=BreakModel("えー", Unit("では"), (2, 4), normalise=_normalise),
    connectives=("けど", "ので", "から", "たら", *"はがをにでともてしやば"),
    judges_emotion=True,
    code_switching=True,
    evidence=_evidence,
    probe="あ",
)
