"""How commands talk: results on standard output, everything else on standard error."""

import re
import sys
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
