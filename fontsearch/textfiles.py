"""Read users' text files, however they were saved."""

from pathlib import Path

from fontsearch.errors import FontsearchError

MEGABYTE = 1024 * 1024
ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp932", "euc_jp", "cp1252"]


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
    from charset_normalizer import from_bytes

    match = from_bytes(data, cp_isolation=ENCODINGS, preemptive_behaviour=False).best()
    if match is None:
        raise FontsearchError(f"{name}: is not text in a known encoding; save it as UTF-8")
    return str(match).removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: Path, limit: int) -> str:
    return decode(read_bytes(path, limit), str(path))
