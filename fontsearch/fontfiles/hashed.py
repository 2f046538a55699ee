"""Tell font files by their first bytes, and keep them under names made from their content."""

import hashlib
import re
from contextlib import suppress
from pathlib import Path

from fontsearch import storage
from fontsearch.errors import FontsearchError

_SUFFIXES = {
    b"\x00\x01\x00\x00": ".ttf",
    b"true": ".ttf",
    b"OTTO": ".otf",
    b"ttcf": ".ttc",
    b"wOFF": ".woff",
    b"wOF2": ".woff2",
}


def suffix_of(data: bytes) -> str | None:
    """The extension that suits the content, or None if it is not a font."""
    return _SUFFIXES.get(data[:4])


def stored_path(data: bytes, folder: Path) -> Path:
    suffix = suffix_of(data)
    if suffix is None:
        raise FontsearchError(f"{folder}: only TTF, OTF, TTC, WOFF and WOFF2 files are kept here")
    return folder / (hashlib.sha256(data).hexdigest()[:24] + suffix)


def is_stored_name(path: Path) -> bool:
    return bool(re.fullmatch("[0-9a-f]{24}", path.stem))


def holds(path: Path, data: bytes) -> bool:
    return path.is_file() and path.read_bytes() == data


def store_font(data: bytes, folder: Path) -> Path:
    path = stored_path(data, folder)
    if not holds(path, data):
        storage.write_bytes(path, data)
    return path


def suffix_at(path: Path) -> str | None:
    """`suffix_of` the file there. None if there is none that can be read."""
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as opened:
                return suffix_of(opened.read(4))
    return None
