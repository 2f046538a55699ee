"""Units: the stretches of text between which a line may break."""

import re
from dataclasses import dataclass
from typing import NamedTuple, Protocol
from unicodedata import category

from fontsearch.languages.scripts import BREAKABLE, compiled

NO_BREAK_SPACES = frozenset("\xa0\u2007\u202f")
NO_START = frozenset(
    "、。，．・：；？！‼⁇⁈⁉゛゜ヽヾゝゞ々〻ー〜～゠‐–—―…‥）〕］｝〉》」』】〙〗〟｠’”»％℃°"
    "ぁぃぅぇぉっゃゅょゎゕゖァィゥェォッャュョヮヵヶㇰㇱㇲㇳㇴㇵㇶㇷㇸㇹㇺㇻㇼㇽㇾㇿ"
    "｡｣､･ｧｨｩｪｫｬｭｮｯｰﾞﾟ,.:;!?)]}%"
)
NO_END = frozenset("（〔［｛〈《「『【〘〖〝｟‘“«｢([{￥＄¥$£€＃")
TITLE = re.compile(
    r"(?<![\w.])(?:(?:Mr|Mrs|Ms|Mx|Dr|Prof|Mme|Mlle)\.?|(?:MRS?|DR|PROF|ST|St|Ste|Mt|Ft|Rev|Fr|Hon"
    r"|Gov|Sen|Rep|Pres|Gen|Col|Maj|Capt|Cmdr|Adm|Lt|Sgt|Cpl|Pvt|Det|Insp|Supt|Sr|Sra|Srta|Dra|Sig"
    r"|Dott|Hr|vs|e\.g|i\.e)\.)$"
)
"""A title or the like at the end of a text. It belongs with the word that follows."""
_RUNS = re.compile(r"(\s+)")
_JOINERS = "\u200d\u2060"


class Delivery(NamedTuple):
    """What a recogniser says of a piece of text."""

    pause: float = 0.0
    """Seconds of silence before it."""
    filler: bool = False
    false_start: bool = False

    @property
    def pause_odds(self) -> float:
        """What the pause adds to the log odds of a break before it. Short gaps are not pauses."""
        return 6 * min(max(self.pause - 0.15, 0), 1.5)


FLUENT = Delivery()


@dataclass(slots=True)
class Unit:
    text: str
    gap: str = ""
    """The space before it, which a line break replaces."""
    delivery: Delivery = FLUENT


class Splitter(Protocol):
    """Cuts a paragraph into the same units however its text arrives."""

    def push(self, text: str, delivery: Delivery) -> list[Unit]:
        """The units that `text` completes."""

    def finish(self) -> list[Unit]:
        """The rest."""


def joined(units: list[Unit]) -> str:
    return "".join([unit.gap + unit.text for unit in units])[len(units[0].gap) :] if units else ""


def runs(text: str) -> list[str]:
    """`text` cut into a word, then white space, then a word... The outer words may be empty."""
    return _RUNS.split(text)


def may_break(before: str, after: str, spaced: bool = False) -> bool:
    """Whether a line may end with one character and the next line start with the other."""
    if after in NO_START or before in NO_END:
        return False
    if spaced:
        return True
    if before in _JOINERS or after in _JOINERS or category(after) in ("Mn", "Mc", "Me", "Sk", "Cf"):
        return False
    return compiled(BREAKABLE).search(before + after) is not None


class Words:
    """A splitter that cuts at white space, and between the characters of unspaced scripts."""

    def __init__(self) -> None:
        self._parts: list[str] = []
        self._gap = ""
        self._delivery = FLUENT

    def push(self, text: str, delivery: Delivery) -> list[Unit]:
        units: list[Unit] = []
        for position, run in enumerate(runs(text)):
            if position % 2:
                units += self.finish()
                self._gap = self._gap or (run[0] if run[0] in NO_BREAK_SPACES else " ")
                continue
            for part in [run] if run and run.isascii() else run:
                if self._parts and may_break(self._parts[-1][-1], part[0]):
                    units += self.finish()
                if not self._parts:
                    self._delivery = delivery
                self._parts.append(part)
                if delivery.pause:
                    delivery = delivery._replace(pause=0.0)
        return units

    def finish(self) -> list[Unit]:
        if not self._parts:
            return []
        unit = Unit("".join(self._parts), self._gap, self._delivery)
        self._parts, self._gap = [], ""
        return [unit]
