"""Read word2vec, GloVe and fastText files through gensim.

Formats are told by content, not by name. gensim is only ever given an absolute path, since it
would open a URL, and only to loaders that do not unpickle.
"""

import codecs
import gzip
import io
import logging
import re
import shutil
import struct
import tempfile
import zlib
from pathlib import Path
from typing import IO, Any

import numpy as np

from fontsearch.errors import FontsearchError
from fontsearch.words.wordtable import Vector

_GZIP = b"\x1f\x8b"
_FASTTEXT = struct.pack("<i", 793712314)
_UTF16 = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_PICKLE = re.compile(rb"\x80[\x02-\x05]")
_ARCHIVES = (b"PK\x03\x04", b"BZh9", b"\xfd7zXZ")
_HEADER = re.compile(rb"(\d+) (\d+) *\r?\n")
_TEXT_ROW = re.compile(rb"\s*[^\n]+?(?:[ \t]+[-+.\w]+){2}[ \t\r]*(?:\n|$)")
_NUMBER = re.compile(r"[-+]?\d+(\.\d*)?([eE][-+]?\d+)?")
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x1f]")
_LONGEST_LINE = 1 << 20
_REMEDY = "give a whole word2vec, GloVe or fastText vector file"


def read_vectors(path: Path) -> tuple[list[str], Vector]:
    """The file's words, in its order, and their vectors."""
    try:
        with path.open("rb") as file, tempfile.TemporaryDirectory() as folder:
            zipped = file.peek(2).startswith(_GZIP)
            stream: Any = gzip.GzipFile(fileobj=file) if zipped else file
            loaded = _load(stream, path, Path(folder, "vectors"))
    except (ValueError, EOFError, AssertionError, struct.error, zlib.error) as error:
        raise FontsearchError(f"{path}: cannot be read as vectors ({error}); {_REMEDY}") from error
    except (MemoryError, NotImplementedError, OSError) as error:
        cause = getattr(error, "strerror", None) or str(error) or "out of memory"
        raise FontsearchError(f"{path}: cannot be read ({cause}); {_REMEDY}") from error
    # gensim leaves an empty place for each repeated word.
    words = [word for word in loaded.index_to_key if word is not None]
    vectors: Vector = loaded.vectors[: len(words)]
    if not vectors.size:
        raise FontsearchError(f"{path}: holds no vectors; {_REMEDY}")
    broken = ~np.isfinite(vectors).all(axis=1)
    if broken.any():
        raise FontsearchError(
            f"{path}: the vector of {words[broken.argmax()]!r} is not finite; correct or remove it"
        )
    return words, vectors


def _load(stream: IO[bytes], path: Path, copy: Path) -> Any:
    head = stream.read(4096)
    stream.seek(0)
    if _PICKLE.match(head):
        raise FontsearchError(
            f"{path}: is a pickle, which could run code; save it with gensim's save_word2vec_format"
        )
    if head.startswith(_ARCHIVES):
        raise FontsearchError(f"{path}: is an archive other than gzip; unpack it first")
    try:
        from gensim.models import KeyedVectors, fasttext
    except ImportError as error:
        raise FontsearchError(
            f"{path}: reading a vector file needs gensim, which is not installed (it may have no "
            "wheel for this Python); run: pip install gensim"
        ) from error
    logging.getLogger("gensim").addHandler(logging.NullHandler())

    header = _HEADER.match(head)
    is_fasttext = head.startswith(_FASTTEXT)
    if not is_fasttext and not (header and _is_binary(head[header.end() :])):
        _copy_tidied(stream, "utf-16" if head.startswith(_UTF16) else "utf-8-sig", copy)
        return KeyedVectors.load_word2vec_format(str(copy))
    # gensim decompresses by extension, so only a plain .bin file can be read in place.
    source = path.absolute()
    if isinstance(stream, gzip.GzipFile) or path.suffix != ".bin":
        with copy.open("wb") as plain:
            shutil.copyfileobj(stream, plain)
        source = copy
    if not header:
        return fasttext.load_facebook_vectors(str(source))
    if int(header[1]) * max(int(header[2]), 1) * 4 > source.stat().st_size:
        raise EOFError("it is shorter than its header says")
    return KeyedVectors.load_word2vec_format(str(source), binary=True, unicode_errors="replace")


def _is_binary(rows: bytes) -> bool:
    return bool(_CONTROL.search(rows)) or not _TEXT_ROW.match(rows)


def _copy_tidied(stream: IO[bytes], encoding: str, copy: Path) -> None:
    """Write the one text layout that gensim reads: a header, then rows with single spaces.

    It would stop at a blank line, a tab, or the words with spaces in GloVe's largest file.
    """
    text = io.TextIOWrapper(stream, encoding, errors="replace")
    promised = dimensions = rows = 0
    with copy.open("w", encoding="utf-8", newline="\n") as tidy:
        tidy.write(" " * 40 + "\n")
        for number, line in enumerate(iter(lambda: text.readline(_LONGEST_LINE), ""), 1):
            fields = list(filter(None, line.rstrip("\n").replace("\t", " ").split(" ")))
            if not fields:
                continue
            if not dimensions and len(fields) == 2 and "".join(fields).isdecimal():
                promised, dimensions = map(int, fields)
                continue
            dimensions = dimensions or len(fields) - 1
            word = fields[: len(fields) - dimensions]
            if not 0 < dimensions < len(fields) or (word[1:] and _NUMBER.fullmatch(word[-1])):
                raise ValueError(f"line {number} is not a word and {dimensions or 'its'} numbers")
            tidy.write(" ".join(["_".join(word), *fields[len(word) :]]) + "\n")
            rows += 1
        if rows < promised:
            raise EOFError("it is shorter than its header says")
        tidy.seek(0)
        tidy.write(f"{rows} {dimensions}")
