"""A crawl's folder: its to-do list and its records, changed by one SQLite transaction a page."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import msgspec
from filelock import BaseFileLock, FileLock, Timeout

from fontsearch import storage
from fontsearch.errors import FontsearchError, UsageError
from fontsearch.records import Font

FORMAT = 1
DATABASE, RECORDS, FAILURES, FILES = "crawl.sqlite", "fonts.jsonl", "failed.jsonl", "fonts"

# Rows of `listings` and `entries` belong to one start address; the fonts are shared.
_SCHEMA = f"""
BEGIN;
CREATE TABLE listings (start TEXT, url TEXT, done INTEGER DEFAULT 0, UNIQUE (start, url));
CREATE TABLE entries (start TEXT, slug TEXT, entry BLOB, font TEXT, UNIQUE (start, slug));
CREATE TABLE fonts (id TEXT UNIQUE, record BLOB);
CREATE TABLE failures (start TEXT, url TEXT, failure BLOB, UNIQUE (start, url));
CREATE TABLE pauses (host TEXT UNIQUE, until REAL);
PRAGMA user_version = {FORMAT};
COMMIT;
"""
_decode = msgspec.json.Decoder(Font).decode


class Failure(msgspec.Struct):
    url: str
    reason: str
    forbidden: bool = False
    """Not asked for, because of robots.txt or its host."""
    status: int | None = None


class Entry(NamedTuple):
    listed: Font
    font_id: str | None
    """Set once the font is collected. It differs from the slug if the page has moved."""


def lock(folder: Path) -> BaseFileLock:
    """The folder's lock, acquired. The system frees it if the process is killed."""
    held = FileLock(folder / "crawl.lock")
    try:
        held.acquire(blocking=False)
    except Timeout as error:
        raise FontsearchError(
            f"{folder}: another crawl is using this folder; wait for it, or choose another"
        ) from error
    return held


class Ledger:
    """Holds the folder's lock until it is closed."""

    def __init__(self, folder: Path, start_url: str) -> None:
        self.folder = folder.absolute()
        self._start = start_url
        if (folder / RECORDS).exists() and not (folder / DATABASE).exists():
            raise UsageError(f"{folder / RECORDS}: was not made by a crawl; choose another folder")
        if folder.exists() and not folder.is_dir():
            raise UsageError(f"{folder}: is a file; name a folder")
        folder.mkdir(parents=True, exist_ok=True)
        self._lock = lock(folder)
        try:
            self._open()
        except BaseException:
            self._lock.release()
            raise

    def _open(self) -> None:
        with self._reporting():
            self._db = sqlite3.connect(self.folder / DATABASE)
            version = self._db.execute("PRAGMA user_version").fetchone()[0]
            if version > FORMAT:
                raise FontsearchError(
                    f"{self.folder}: was made by a newer fontsearch; upgrade, or use a new folder"
                )
            # The log needs no shared memory under an exclusive lock, so network drives work.
            self._db.executescript(
                "PRAGMA locking_mode=EXCLUSIVE; PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL"
            )
            if version == 0:
                self._db.executescript(_SCHEMA)
        for place in (self.folder, self.folder / FILES):
            for draft in place.glob(".draft-*"):  # Left by a killed run.
                draft.unlink()

    def close(self) -> None:
        self._db.close()
        self._lock.release()

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.OperationalError as error:
            raise FontsearchError(
                f"{self.folder / DATABASE}: cannot be written ({error}); "
                "check the folder and its free space, then run the same command again"
            ) from error
        except sqlite3.DatabaseError as error:
            raise FontsearchError(
                f"{self.folder / DATABASE}: is damaged ({error}); crawl into a new folder"
            ) from error

    @contextmanager
    def _settling(self, url: str) -> Iterator[None]:
        """A transaction that also strikes `url` from the failures."""
        with self._reporting(), self._db:
            yield
            self._run("DELETE FROM failures WHERE start = ? AND url = ?", url)

    def _run(self, statement: str, *values: object) -> sqlite3.Cursor:
        return self._db.execute(statement, (self._start, *values))

    def listings(self) -> dict[str, bool]:
        """The pages of the current walk, and whether each is done."""
        with self._reporting():
            rows = self._run("SELECT url, done FROM listings WHERE start = ? ORDER BY rowid")
            return {url: bool(done) for url, done in rows}

    def entries(self) -> list[Entry]:
        with self._reporting():
            rows = self._run("SELECT entry, font FROM entries WHERE start = ? ORDER BY rowid")
            return [Entry(_decode(entry), font) for entry, font in rows]

    def font(self, font_id: str) -> Font | None:
        with self._reporting():
            row = self._db.execute("SELECT record FROM fonts WHERE id = ?", (font_id,)).fetchone()
        return _decode(row[0]) if row else None

    def failures(self) -> list[Failure]:
        with self._reporting():
            rows = self._run("SELECT failure FROM failures WHERE start = ?")
            return [msgspec.json.decode(failure, type=Failure) for (failure,) in rows]

    def paused_until(self, host: str) -> float:
        with self._reporting():
            row = self._db.execute("SELECT until FROM pauses WHERE host = ?", (host,)).fetchone()
        return float(row[0]) if row else 0.0

    def pause(self, host: str, until: float) -> None:
        with self._reporting(), self._db:
            self._db.execute("REPLACE INTO pauses VALUES (?, ?)", (host, until))

    def begin_walk(self) -> None:
        with self._reporting(), self._db:
            self._run(
                "DELETE FROM failures WHERE start = ?1 AND url IN "
                "(SELECT url FROM listings WHERE start = ?1)"
            )
            self._run("DELETE FROM listings WHERE start = ?")
            self._run("INSERT INTO listings (start, url) VALUES (?, ?)", self._start)

    def save_listing(self, url: str, entries: Iterable[Entry], following: Iterable[str]) -> None:
        with self._settling(url):
            self._run("UPDATE listings SET done = 1 WHERE start = ? AND url = ?", url)
            for page in following:
                self._run("INSERT OR IGNORE INTO listings (start, url) VALUES (?, ?)", page)
            for listed, font_id in entries:
                self._run(
                    "INSERT OR IGNORE INTO entries VALUES (?, ?, ?, ?)",
                    *(listed.id, msgspec.json.encode(listed), font_id),
                )

    def save_font(self, url: str, slug: str, font: Font) -> None:
        with self._settling(url):
            self._run("UPDATE entries SET font = ?3 WHERE start = ?1 AND slug = ?2", slug, font.id)
            self._db.execute(
                "INSERT OR IGNORE INTO fonts VALUES (?, ?)", (font.id, msgspec.json.encode(font))
            )

    def save_files(self, url: str, font: Font) -> None:
        with self._settling(url):
            self._db.execute(
                "UPDATE fonts SET record = ? WHERE id = ?", (msgspec.json.encode(font), font.id)
            )

    def save_failure(self, failure: Failure) -> None:
        with self._reporting(), self._db:
            self._run(
                "REPLACE INTO failures VALUES (?, ?, ?)", failure.url, msgspec.json.encode(failure)
            )

    def export(self) -> int:
        """Write the records and the failures as JSON lines. Returns the number of records."""
        with self._reporting():
            count: int = self._db.execute("SELECT count(*) FROM fonts").fetchone()[0]
            if count:
                with storage.replacing(self.folder / RECORDS) as draft, draft.open("wb") as out:
                    rows = self._db.execute("SELECT record FROM fonts ORDER BY id")
                    out.writelines(record + b"\n" for (record,) in rows)
        if failures := self.failures():
            lines = msgspec.json.Encoder().encode_lines(failures)
            storage.write_bytes(self.folder / FAILURES, lines)
        else:
            (self.folder / FAILURES).unlink(missing_ok=True)
        return count
