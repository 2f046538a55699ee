"""Read users' text files, however they were saved."""

import re
import stat
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

from fontsearch.errors import FontsearchError, UsageError

MEGABYTE = 1024 * 1024
_REMEDY = "save it as UTF-8, or name its encoding with --encoding"
_WESTERN = ["cp1252", "utf-8", "utf-16", "utf-16-le", "utf-16-be"]
# These would only mistake a Western file's ½ or ´ for a letter.
_RARE = ["iso8859-3", "iso8859-4", "iso8859-13", "iso8859-15"]
_ASCII_LINES = re.compile(rb"((?:\n[ -~\t\r]*+){12})(?:\n[ -~\t\r]*+(?=\n))*+")
_BEYOND_ASCII = re.compile(r"[!-~]{0,20}[^\0-\x7f][^\0- ]{0,20}")
_SYMBOL = "[¢-©¬-³¶¸¹¼-¾×÷ƒ‚†‡‰€]"
# Nobody types a control code, a row of symbols, one beside an accent or inside a word,
# or a word of accents alone.
_GARBLED = re.compile(
    rf"[\x80-\x9f]|[¢-¿]{{3}}|[À-ɏ]{_SYMBOL}|{_SYMBOL}[À-ɏ]"
    rf"|[a-z][¹³¿±¶¾][a-z]|^(?=(?:.*?[À-ɏ]){{2}})[^A-Za-z]*$"
)
_OTHER_SCRIPT = re.compile("[\u0370-\u1dff\u3040-\uffff]")
_LEAST_CONFIDENCE = 0.1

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
    chosen, confidence = (check_encoding(encoding), 1.0) if encoding else _guess(data)
    try:
        text = data.decode(chosen)
    except UnicodeError as error:
        cause = f"is not {encoding} text" if encoding else "is not text in a known encoding"
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise FontsearchError(f"{name}: {cause} on line {line}; {_REMEDY}") from error
    if not encoding and not chosen.lower().startswith(("utf", "ascii")):
        word = _telling_word(data, text, name, chosen, confidence)
        if warn:
            assumed = f"{chosen} was assumed, as in {word!r}"
            warn(f"{name}: is not Unicode, so {assumed}; if that is wrong, {_REMEDY}")
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def _guess(data: bytes) -> tuple[str, float]:
    import chardet

    # Only the start is weighed, which attached fonts or pages of plain English would fill.
    telling = _ASCII_LINES.sub(rb"\1", data)
    # One kind of byte tells nothing, and is nearly always an English file's é or ’.
    beyond_ascii = set(telling.translate(None, bytes(range(128)))[:10_000])
    found = chardet.detect(
        telling,
        # The classic Mac pages would claim one in twenty English files with Windows apostrophes.
        encoding_era=chardet.EncodingEra.MODERN_WEB | chardet.EncodingEra.LEGACY_ISO,
        include_encodings=_WESTERN if len(beyond_ascii) == 1 else None,
        exclude_encodings=_RARE,
        max_bytes=len(telling) + 1,
    )
    return found["encoding"] or "utf-8", found["confidence"]


def _telling_word(data: bytes, text: str, name: str, guess: str, confidence: float) -> str:
    """A word to judge the guess by. A few letters fit many encodings, so nonsense is refused."""
    unicode = data.decode("utf-8", "replace")
    if 2 * unicode.count("\ufffd") < len(unicode) - len(unicode.encode("ascii", "ignore")):
        line = unicode.count("\n", 0, unicode.find("\ufffd")) + 1
        raise FontsearchError(
            f"{name}: is UTF-8, but not on line {line}; retype that line, or {_REMEDY}"
        )
    words = [found[0] for found in islice(_BEYOND_ASCII.finditer(text), 1000)] or [""]
    garbled = list(filter(_GARBLED.search, words))
    # A word or two of another script, among Latin ones.
    foreign = all(map(_OTHER_SCRIPT.search, words)) and re.search("[A-Za-z]{2} ", text)
    if (foreign and confidence < _LEAST_CONFIDENCE) or 3 * len(garbled) > len(words):
        cause = f"its encoding cannot be told ({guess} gives {(garbled or words)[0]!r})"
        raise FontsearchError(f"{name}: {cause}; {_REMEDY}")
    return words[0]


def read_text(path: Path, limit: int, encoding: str | None = None, warn: Warn | None = None) -> str:
    return decode(read_bytes(path, limit), str(path), encoding, warn)
