"""How commands talk: results on standard output, everything else on standard error."""

import re
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress

import msgspec

from fontsearch.storage import json_bytes, storable

_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """One line that cannot steer the terminal, whatever a font's name or a web page held."""
    return _CONTROLS.sub(" ", storable(text))


def note(message: str) -> None:
    print(printable(message), file=sys.stderr)


def print_json(value: object) -> None:
    encoded = json_bytes(value)
    with suppress(msgspec.DecodeError):  # It refuses the escapes in a path that is not UTF-8.
        encoded = msgspec.json.format(encoded, indent=2)
    sys.stdout.flush()
    sys.stdout.buffer.write(encoded + b"\n")


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Columns of numbers are set to the right. Rows are folded only on a terminal."""
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    rows = list(rows)
    table = Table(box=None, header_style="bold", pad_edge=False)
    for column, heading in enumerate(headings):
        numeric = bool(rows) and isinstance(rows[0][column], int | float)
        table.add_column(heading, justify="right" if numeric else "left", overflow="fold")
    for row in rows:
        table.add_row(*(Text(_cell(value)) for value in row))
    console = Console(width=None if sys.stdout.isatty() else 10_000, emoji=False, markup=False)
    with console.capture() as drawn:
        console.print(table)
    print("\n".join(line.rstrip() for line in drawn.get().splitlines()))


def _cell(value: object) -> str:
    if isinstance(value, int):
        return f"{value:,}"
    return f"{value:.3f}" if isinstance(value, float) else printable(str(value))
