"""What a language's file says of it."""

from collections.abc import Callable
from typing import NamedTuple

from fontsearch.languages.scripts import ALPHABETIC, ScriptGroup, letter_runs
from fontsearch.languages.units import Splitter, Unit, Words


class BreakModel(NamedTuple):
    """How the bundled `linebreak-CODE.onnx` is shown text."""

    filler: str
    next_sentence: Unit
    kept_pieces: tuple[int, int]
    """How many word pieces are read from each end of a unit."""
    cased: bool = False
    inner_prefix: str = ""
    normalise: Callable[[str], str] = str


class Language(NamedTuple):
    code: str
    scripts: tuple[str, ...] = ("Latn",)
    """ISO 15924 codes, the main one first."""
    aliases: tuple[str, ...] = ()
    group: ScriptGroup = ALPHABETIC
    width: Callable[[str], float] = len
    line_width: int = 42
    splitter: Callable[[float], Splitter] = lambda width: Words()
    """Makes what finds the places where a line of that width may break."""
    break_model: BreakModel | None = None
    """Without one, lines are filled."""
    connectives: tuple[str, ...] = ()
    """Endings after which a sentence goes on."""
    judges_emotion: bool = False
    """Whether its words can be judged for emotion."""
    code_switching: bool = False
    """Whether the recogniser listens for it in a recording that is mainly in another language."""
    evidence: Callable[[str], float] | None = None
    """About a point for each telling word. Without it, every two letters of its scripts are one."""

    probe: str = ""
    """Letters that tell its fonts from those of other languages in its group."""

    @property
    def direction(self) -> str:
        """`ltr` or `rtl`."""
        from fontTools.unicodedata import script_horizontal_direction

        return str(script_horizontal_direction(self.scripts[0], "LTR")).lower()

    def runs(self, text: str) -> list[str]:
        """`text` cut so that every second part is a run of this language's letters."""
        return letter_runs(self.scripts).split(text)

    def occurs_in(self, text: str) -> bool:
        return letter_runs(self.scripts).search(text) is not None
