"""Read users' text files, however they were saved."""

import stat
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from fontsearch.errors import FontsearchError, UsageError

MEGABYTE = 1024 * 1024
_REMEDY = "save it as UTF-8, or name its encoding with --encoding"

Warn = Callable[[str], None]


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = f"cannot be read ({error.strerror})"
        raise FontsearchError(f"{path}: {cause}; check the path") from error


def require_file(path: Path) -> Path:
    """Opening a pipe would wait for a writer that may never come."""
    with _reading(path):
        if stat.S_ISREG(path.stat().st_mode):
            return path
    raise FontsearchError(f"{path}: is not a plain file; give one, not a folder, pipe or device")


def read_bytes(path: Path, limit: int) -> bytes:
    """The file's content, refused if it is over `limit` bytes."""
    with _reading(path), path.open("rb") as file:
        # A pipe reports no size, so the read is bounded as well.
        size = path.stat().st_size if path.is_file() else limit
        if size <= limit and len(data := file.read(size + 1)) <= limit:
            return data
    raise FontsearchError(f"{path}: is over the limit of {limit // MEGABYTE} MB; split it")


def check_encoding(encoding: str) -> str:
    try:
        b"\0".decode(encoding, "ignore")
    except (LookupError, ValueError):
        raise UsageError(
            f"encoding {encoding!r}: is not known; give one such as utf-8, windows-1250 or gbk"
        ) from None
    return encoding


def decode(data: bytes, name: str, encoding: str | None = None, warn: Warn | None = None) -> str:
    """Text with `\\n` line ends and no byte-order mark. `name` is for messages.

    With no `encoding` it is detected, and `warn` hears of a guess that is not Unicode.
    """
    chosen = check_encoding(encoding) if encoding else _detect(data)
    try:
        text = data.decode(chosen)
    except UnicodeError as error:
        cause = f"is not {encoding} text" if encoding else "is not text in a known encoding"
        raise FontsearchError(f"{name}: {cause}; {_REMEDY}") from error
    if warn and not encoding and not chosen.lower().startswith(("utf", "ascii")):
        warn(f"{name}: is not Unicode, so {chosen} was assumed; if that is wrong, {_REMEDY}")
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def _detect(data: bytes) -> str:
    import chardet

    # The classic Mac pages would claim one in twenty English files with Windows apostrophes.
    era = chardet.EncodingEra.MODERN_WEB | chardet.EncodingEra.LEGACY_ISO
    # All of it is looked at, since the first letter beyond ASCII may come last.
    return chardet.detect(data, encoding_era=era, max_bytes=len(data) + 1)["encoding"] or "utf-8"


def read_text(path: Path, limit: int, encoding: str | None = None, warn: Warn | None = None) -> str:
    return decode(read_bytes(path, limit), str(path), encoding, warn)
