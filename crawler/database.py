"""A crawl's folder: its to-do list and its records, changed by one SQLite transaction a page."""

import hashlib
import itertools
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple

import msgspec
from filelock import FileLock, Timeout

from fontsearch import outputs, storage
from fontsearch.errors import FontsearchError, UsageError
from fontsearch.records import Font

from .edits import as_written, could_be_export, decoded, grew_from, records_in

FORMAT = 1
DATABASE, RECORDS, FAILURES, FILES = "crawl.sqlite", "fonts.jsonl", "failed.jsonl", "fonts"
PAGE = "unreadable-page"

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
# Release 0.1.0 neither made nor minds this table, so it is no new format.
_WRITTEN = "CREATE TABLE IF NOT EXISTS written (name TEXT, checksum BLOB, UNIQUE (name, checksum))"
_decode = msgspec.json.Decoder(Font).decode


class Failure(msgspec.Struct):
    url: str
    reason: str
    forbidden: bool = False
    """Not asked for, because of robots.txt or its host."""
    status: int | None = None


class ListedFont(NamedTuple):
    listed: Font
    font_id: str | None
    """Set once the font is collected. It differs from the slug if the page has moved."""


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Hold the folder's lock. The system frees it if the process is killed."""
    held = FileLock(folder / "crawl.lock")
    try:
        held.acquire(blocking=False)
    except Timeout as error:
        raise FontsearchError(
            f"{folder}: another crawl is using this folder; wait for it, or choose another"
        ) from error
    try:
        yield
    finally:
        held.release()


class CrawlDatabase:
    """Holds the folder's lock until it is closed."""

    def __init__(self, folder: Path, start_url: str, overwrite: bool = False) -> None:
        self.folder = folder.absolute()
        self._start, self._overwrite = start_url, overwrite
        if folder.exists() and not folder.is_dir():
            raise UsageError(f"{folder}: is a file; name a folder")
        # Only for what is not a plain file: the database itself knows which files are the crawl's.
        outputs.check_replaceable((folder / name for name in (DATABASE, RECORDS, FAILURES)), True)
        with storage.reporting(folder):
            folder.mkdir(parents=True, exist_ok=True)
        with ExitStack() as undo:
            self._lock = undo.enter_context(ExitStack())
            self._lock.enter_context(locked(folder))
            if not (folder / DATABASE).exists():
                undo.callback((folder / DATABASE).unlink, missing_ok=True)
            with self._reporting():
                self._db = sqlite3.connect(self.folder / DATABASE)
                undo.callback(self._db.close)
                self._open()
                self._check_replaceable(FAILURES)
                self._check_replaceable(RECORDS)
                self._recover()
            undo.pop_all()
        for place in (self.folder, self.folder / FILES):
            storage.sweep_drafts(place, older_than=0)

    def _open(self) -> None:
        version = self._db.execute("PRAGMA user_version").fetchone()[0]
        if version > FORMAT:
            raise FontsearchError(
                f"{self.folder}: was made by a newer fontsearch; upgrade, or use a new folder"
            )
        tables = {name for (name,) in self._db.execute("SELECT name FROM sqlite_master")}
        if tables and not (version and "listings" in tables):
            raise UsageError(
                f"{self.folder / DATABASE}: was not made by a crawl; choose another folder"
            )
        # The log needs no shared memory under an exclusive lock, so network drives work.
        self._db.executescript(
            "PRAGMA locking_mode=EXCLUSIVE; PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL"
        )
        # A query over a damaged index does not fail; it gives too few rows.
        if (verdict := self._db.execute("PRAGMA integrity_check(1)").fetchone()[0]) != "ok":
            raise self._damaged(verdict)
        if not tables:
            self._db.executescript(_SCHEMA)
        self._db.execute(_WRITTEN)

    def _content(self, name: str) -> bytes:
        path = self.folder / name
        return path.read_bytes() if path.is_file() else b""

    def _held(self) -> dict[str, Font]:
        """The records that are whole, in order of arrival."""
        rows = self._db.execute("SELECT id, CAST(record AS BLOB) FROM fonts ORDER BY rowid")
        fonts = ((font_id, decoded(record or b"", Font)) for font_id, record in rows)
        return {font_id: font for font_id, font in fonts if font and font.id == font_id}

    def _records(self) -> bytes:
        rows = self._db.execute("SELECT CAST(record AS BLOB) FROM fonts ORDER BY id")
        return b"".join(record + b"\n" for (record,) in rows)

    def _checksums(self, name: str) -> set[bytes]:
        rows = self._db.execute("SELECT checksum FROM written WHERE name = ?", (name,))
        return {checksum for (checksum,) in rows}

    def _check_replaceable(self, name: str) -> None:
        """Refuse to lose what a person put in one of the two lists."""
        if self._overwrite or not (content := self._content(name)):
            return
        if known := self._checksums(name):
            ours = _checksum(content) in known or content == self._records()
        elif name == RECORDS:
            ours = could_be_export(content.splitlines(), self._held())
        else:
            ours = as_written(content.splitlines(), Failure)
        if not ours:
            raise UsageError(
                f"{self.folder / name}: was not made by a crawl, or was edited since; "
                "move it away, choose another folder, or give --overwrite"
            )

    def _recover(self) -> None:
        """Take back from the list of records whatever the database has lost."""
        content, held = self._content(RECORDS), self._held()
        untouched = _checksum(content) in self._checksums(RECORDS)
        lost = {
            font_id: font
            for font_id, font in records_in(content.splitlines()).items()
            if font_id not in held or (untouched and not grew_from(held[font_id], font))
        }
        with self._db:
            ids = self._db.execute("SELECT id FROM fonts").fetchall()
            broken = [row for row in ids if row[0] not in held]
            self._db.executemany("DELETE FROM fonts WHERE id IS ?", broken)
            rows = ((font_id, msgspec.json.encode(font)) for font_id, font in lost.items())
            self._db.executemany("REPLACE INTO fonts VALUES (?, ?)", rows)
            self._db.execute(
                "UPDATE entries SET font = NULL WHERE font NOT IN (SELECT id FROM fonts)"
            )

    def close(self) -> None:
        self._db.close()
        self._lock.close()

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.OperationalError as error:
            if (
                getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR) == sqlite3.SQLITE_ERROR
            ):  # Such as a table that is gone.
                raise self._damaged(error) from error
            raise FontsearchError(
                f"{self.folder / DATABASE}: cannot be written ({error}); "
                "check the folder and its free space, then run the same command again"
            ) from error
        except (sqlite3.DatabaseError, msgspec.DecodeError, UnicodeError) as error:
            raise self._damaged(error) from error

    def _damaged(self, cause: object) -> FontsearchError:
        return FontsearchError(
            f"{self.folder / DATABASE}: is damaged ({cause}); move it away and run the same "
            f"command, which then carries on from {RECORDS}"
        )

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

    def entries(self) -> list[ListedFont]:
        with self._reporting():
            rows = self._run("SELECT entry, font FROM entries WHERE start = ? ORDER BY rowid")
            return [ListedFont(_decode(entry), font) for entry, font in rows]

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

    def save_listing(
        self, url: str, entries: Iterable[ListedFont], following: Iterable[str]
    ) -> None:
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

    def save_page(self, page: bytes) -> Path:
        """Keep a page for the user to look at, under a name that holds nothing of theirs."""
        with self._reporting():
            for name in itertools.chain(
                [f"{PAGE}.html"], (f"{PAGE}-{number}.html" for number in itertools.count(2))
            ):
                known = {_checksum(page), *self._checksums(name)}
                if not (self.folder / name).exists() or _checksum(self._content(name)) in known:
                    break
            self._write(name, page)
        return self.folder / name

    def export(self) -> int:
        """Write the records and the failures as JSON lines. Returns the number of records."""
        with self._reporting():
            # A crawl takes hours, in which a list may have been edited.
            if records := self._records():
                self._check_replaceable(RECORDS)
                self._write(RECORDS, records)
            self._check_replaceable(FAILURES)
            if failures := self.failures():
                self._write(FAILURES, msgspec.json.Encoder().encode_lines(failures))
            else:
                (self.folder / FAILURES).unlink(missing_ok=True)
        return records.count(b"\n")

    def _write(self, name: str, content: bytes) -> None:
        """Both versions are known first, so that after a kill either is still the crawl's own."""
        versions = [content] if self._overwrite else [self._content(name), content]
        with self._db:
            self._db.executemany(
                "INSERT OR IGNORE INTO written VALUES (?, ?)",
                ((name, _checksum(each)) for each in versions),
            )
        storage.write_bytes(self.folder / name, content)


def _checksum(content: bytes) -> bytes:
    return hashlib.sha256(content).digest()
