"""Where ASS's alignment and position tags put a cue. SRT borrows the same tags."""

from fontsearch.captions.cue import Cue, Place
from fontsearch.captions.formats.ass_script import Fields, Script, keypad, number


def alignment_of(tags: Fields, style: Fields) -> int:
    """From 1 to 9, as on a keypad."""
    given = int(number(tags.get("an", ""))) or keypad(tags.get("a", ""))
    return min(max(given or int(number(style["alignment"])) or 2, 1), 9)


def point_of(tags: Fields) -> tuple[float, float] | None:
    given = tags.get("pos", tags.get("move", "")).strip("()").split(",")
    return (number(given[0]), number(given[1])) if len(given) > 1 else None


def put(cue: Cue, tags: Fields, style: Fields, script: Script) -> None:
    row, column = divmod(alignment_of(tags, style) - 1, 3)
    point = point_of(tags)
    cue.top = row == 2
    if not point and row != 1 and column == 1:
        return
    width, height = script.resolution
    tall = len(cue.lines) * number(style["fontsize"]) / height
    x, y = (0.04, 0.5, 0.96)[column], (1 - tall) / 2 if row == 1 else None
    if point:
        x, y = point[0] / width, point[1] / height - tall * (2 - row) / 2
        cue.top = y < 0.35
    cue.place = Place.of(x, y, column)
