"""Lines under construction, and the plain wrap that fills them."""

from fontsearch.languages import text_width
from fontsearch.languages.units import NO_BREAK_SPACES, NO_END, NO_START, TITLE, Unit, joined


class FirstFit:
    """Sets a paragraph's units in lines, breaking only where the next unit would not fit."""

    def __init__(self, lang: str, width: float) -> None:
        self.lang, self.width = lang, width
        self.line: list[Unit] = []
        self._used = 0.0

    def add(self, units: list[Unit]) -> list[str]:
        """The lines that these units finish."""
        return [line for unit in units for line in self.place(unit)]

    def finish(self) -> list[str]:
        """The lines that are left at the end of the paragraph."""
        return self._end_line(len(self.line))

    def place(self, unit: Unit, new_line: bool = False) -> list[str]:
        """Put `unit` on the line, or on the next if that is asked for or it does not fit."""
        size = text_width(unit.gap + unit.text, self.lang)
        done = []
        if self.line and self._used + size > self.width:
            done = self._end_line(self._last_break(unit))
        elif new_line and self.line and not bound(self.line[-1], unit):
            done = self._end_line(len(self.line))
        self._used += size if self.line else text_width(unit.text, self.lang)
        self.line.append(unit)
        return done

    def _last_break(self, unit: Unit) -> int:
        """How many units stay on a full line. A lone mark, as in "quoi ?", takes its word along."""
        units = [*self.line, unit]
        for count in range(len(self.line), 0, -1):
            if not bound(units[count - 1], units[count]):
                if text_width(joined(units[count:]), self.lang) <= self.width:
                    return count
                break
        return len(self.line)

    def _end_line(self, count: int) -> list[str]:
        done, self.line = self.line[:count], self.line[count:]
        self._used = text_width(joined(self.line), self.lang)
        return [joined(done)] if done else []


def bound(before: Unit, after: Unit) -> bool:
    """Whether a line should break between these only as a last resort."""
    lone_mark = NO_START.issuperset(after.text) or NO_END.issuperset(before.text)
    return lone_mark or after.gap in NO_BREAK_SPACES or bool(TITLE.search(before.text[-8:]))
