"""How commands talk: results on standard output, everything else on standard error."""

import re
import sys

import msgspec

_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """One line that cannot steer the terminal, whatever a font's name or a web page held."""
    return _CONTROLS.sub(" ", text)


def note(message: str) -> None:
    print(printable(message), file=sys.stderr)


def print_json(value: object) -> None:
    sys.stdout.flush()
    sys.stdout.buffer.write(msgspec.json.format(msgspec.json.encode(value), indent=2) + b"\n")
