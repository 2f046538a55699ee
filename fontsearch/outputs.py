"""Tell fontsearch's own untouched outputs, which a rerun may replace, from what people made.

Most formats have no room for a mark, so each output's checksum is kept in the user's state folder.
Without that record, nothing is replaced.

An output that was made from a person's corrections holds their work too. Its record names the
`source` that they came from, and only a run on the same source may replace it.
"""

import hashlib
import os
import sqlite3
import stat
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from platformdirs import user_state_path

from fontsearch.errors import UsageError
from fontsearch.storage import replacing, reporting, resolved


class _Row(NamedTuple):
    path: bytes
    checksum: bytes
    corrected_in: bytes | None


def check_replaceable(paths: Iterable[Path], overwrite: bool, source: str = "") -> None:
    """Refuse to lose a file that a person made or edited. Call it before any long work."""
    filled = [path for path in paths if _size(path)]
    for path, rows in _recorded([] if overwrite else filled).items():
        if not rows:
            cause = "already exists"
        elif (row := _matching(path, rows)) is None:
            cause = "was edited since fontsearch wrote it"
        elif row.corrected_in not in (None, _hashed(source)):
            cause = "holds corrections that came from another input"
        else:
            continue
        raise UsageError(f"{path}: {cause}; choose another name, or give --overwrite")


def holds_corrections(path: Path) -> bool:
    """Whether this is an output that was edited afterwards, or was made from corrections."""
    rows = _recorded([path])[path]
    return bool(rows) and ((row := _matching(path, rows)) is None or bool(row.corrected_in))


@contextmanager
def writing(path: Path, overwrite: bool) -> Iterator[Path]:
    """`storage.replacing` for a file that is handed to the user."""
    check_replaceable([path], overwrite)
    with writing_together(overwrite) as draft_of:
        yield draft_of(path)


@contextmanager
def writing_together(
    overwrite: bool, source: str = "", *, corrected: bool = False
) -> Iterator[Callable[[Path], Path]]:
    """Yield a function that gives a path's draft. On success all take their places, first last."""
    drafts: dict[Path, Path] = {}
    with ExitStack() as stack:

        def draft_of(path: Path) -> Path:
            target = resolved(path) if path.is_symlink() else path
            drafts[path] = stack.enter_context(replacing(target))
            return drafts[path]

        yield draft_of
        corrected_in = _hashed(source) if corrected else None
        rows = [_Row(_key(path), _checksum(draft), corrected_in) for path, draft in drafts.items()]
        # A file may have been edited while the work went on.
        check_replaceable(drafts, overwrite, source)
        # Until all are in place both versions are on record, so a killed run can be run again.
        _store(rows, forget_older=False)
    _store(rows, forget_older=True)


def _size(path: Path) -> int:
    with reporting(path, "choose another name"), suppress(FileNotFoundError):
        if not stat.S_ISREG((status := path.stat()).st_mode):
            raise UsageError(f"{path}: exists, and is not a plain file; choose another name")
        return status.st_size
    return 0


def _matching(path: Path, rows: list[_Row]) -> _Row | None:
    with suppress(OSError):
        checksum = _checksum(path)
        return next((row for row in rows if row.checksum == checksum), None)
    return None


def _recorded(paths: list[Path]) -> dict[Path, list[_Row]]:
    rows: dict[Path, list[_Row]] = {path: [] for path in paths}
    if paths:
        with suppress(OSError, sqlite3.Error), _database() as database:
            for path in paths:
                found = database.execute("SELECT * FROM files WHERE path = ?", [_key(path)])
                rows[path] = [_Row(*row) for row in found]
    return rows


def _store(rows: list[_Row], *, forget_older: bool) -> None:
    with suppress(OSError, sqlite3.Error), _database() as database:
        if forget_older:
            database.executemany("DELETE FROM files WHERE path = ?", [[row.path] for row in rows])
        database.executemany("REPLACE INTO files VALUES (?, ?, ?)", rows)


@contextmanager
def _database() -> Iterator[sqlite3.Connection]:
    folder = user_state_path("fontsearch", appauthor=False, ensure_exists=True)
    with closing(sqlite3.connect(folder / "outputs-v1.sqlite")) as database, database:
        database.execute(
            "CREATE TABLE IF NOT EXISTS files "
            "(path BLOB, checksum BLOB, corrected_in BLOB, PRIMARY KEY (path, checksum))"
        )
        yield database


def _key(path: Path) -> bytes:
    return _hashed(os.path.realpath(path))


def _hashed(name: str) -> bytes:
    # So that the record does not list what the user works on.
    return hashlib.sha256(os.fsencode(name)).digest()


def _checksum(path: Path) -> bytes:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()
