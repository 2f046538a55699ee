"""Tell fontsearch's own untouched outputs, which a rerun may replace, from what people made.

Most formats have no room for a mark, so each output's checksum is kept in the user's state folder.
Without that record, nothing is replaced.
"""

import hashlib
import os
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from platformdirs import user_state_path

from fontsearch.errors import UsageError
from fontsearch.storage import replacing


def check_replaceable(paths: Iterable[Path], overwrite: bool) -> None:
    """Refuse to lose a file that a person made or edited. Call it before any long work."""
    present = [path for path in paths if path.exists()]
    for path in present:
        if not path.is_file():
            raise UsageError(f"{path}: exists, and is not a plain file; choose another name")
    at_stake = [] if overwrite else [path for path in present if path.stat().st_size]
    recorded = _recorded(at_stake) if at_stake else {}
    for path in at_stake:
        if path not in recorded or recorded[path] != _checksum(path):
            cause = "was edited since fontsearch wrote it" if path in recorded else "already exists"
            raise UsageError(f"{path}: {cause}; choose another name, or give --overwrite")


def record(paths: Iterable[Path]) -> None:
    """Note that fontsearch has just written these files."""
    with suppress(OSError, sqlite3.Error), _database() as database:
        rows = [(_key(path), _checksum(path)) for path in paths]
        database.executemany("REPLACE INTO outputs VALUES (?, ?)", rows)


@contextmanager
def writing(path: Path, overwrite: bool) -> Iterator[Path]:
    """`storage.replacing` for a file that is handed to the user."""
    check_replaceable([path], overwrite)
    with replacing(path) as draft:
        yield draft
        # It may have been edited while the work went on.
        check_replaceable([path], overwrite)
    record([path])


def _recorded(paths: list[Path]) -> dict[Path, bytes]:
    with suppress(OSError, sqlite3.Error), _database() as database:
        query = "SELECT checksum FROM outputs WHERE path = ?"
        rows = {path: database.execute(query, [_key(path)]).fetchone() for path in paths}
        return {path: row[0] for path, row in rows.items() if row}
    return {}


@contextmanager
def _database() -> Iterator[sqlite3.Connection]:
    folder = user_state_path("fontsearch", appauthor=False, ensure_exists=True)
    with closing(sqlite3.connect(folder / "outputs-v1.sqlite")) as database, database:
        database.execute(
            "CREATE TABLE IF NOT EXISTS outputs (path BLOB PRIMARY KEY, checksum BLOB)"
        )
        yield database


def _key(path: Path) -> bytes:
    # A hash, so that the record does not list what the user works on.
    return hashlib.sha256(os.fsencode(path.resolve())).digest()


def _checksum(path: Path) -> bytes:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()
