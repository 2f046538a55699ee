"""Read users' text files, however they were saved."""

from pathlib import Path

from fontsearch.errors import FontsearchError

MEGABYTE = 1024 * 1024
ENCODINGS = [
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp932", "euc-jp", "cp1252"),
]


def read_bytes(path: Path, limit: int) -> bytes:
    """The file's content, refused if it is over `limit` bytes."""
    try:
        with path.open("rb") as file:
            # A pipe reports no size, so the read is bounded as well.
            size = path.stat().st_size if path.is_file() else limit
            if size <= limit and len(data := file.read(size + 1)) <= limit:
                return data
    except OSError as error:
        raise FontsearchError(
            f"{path}: cannot be read ({error.strerror}); check the path"
        ) from error
    raise FontsearchError(f"{path}: is over the limit of {limit // MEGABYTE} MB; split it")


def decode(data: bytes, name: str) -> str:
    """Text with `\\n` line ends and no byte-order mark. `name` is for the error message."""
    import chardet

    guess = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=ENCODINGS)
    try:
        text = data.decode(guess["encoding"] or "utf-8")
    except UnicodeError as error:
        raise FontsearchError(
            f"{name}: is not text in a known encoding; save it as UTF-8"
        ) from error
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: Path, limit: int) -> str:
    return decode(read_bytes(path, limit), str(path))
