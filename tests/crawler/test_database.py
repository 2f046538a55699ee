import resource
import shutil
import signal
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing
from pathlib import Path

import pytest

from crawler.database import CrawlDatabase
from fontsearch.errors import FontsearchError
from tests.support.pages import made_up_families

ROOT = Path(__file__).parents[2]
CRAWL = """
import sys
from crawler.runner import crawl
sys.exit(crawl(start_url=sys.argv[1], out=sys.argv[2], delay=0).error)
"""


def start(site, out, **options):
    command = [sys.executable, "-c", CRAWL, site.start_url, str(out)]
    return subprocess.Popen(command, cwd=ROOT, stderr=subprocess.PIPE, text=True, **options)


def assert_whole(site, out, crawl, records):
    assert crawl(files=True).error is None
    assert set(records()) == {family.slug for family in site.families}
    assert all((out / row["files"][0]["path"]).is_file() for row in records().values())
    # Only what was in flight is fetched twice.
    assert len(site.paths("-font.html")) <= len(site.families) + 8
    assert list(out.rglob(".draft-*")) == []


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_crawl_carries_on(site, out, crawl, records, stop):
    reached, released = threading.Event(), threading.Event()

    def hang_midway(path):
        if path == "/family-20-font.html" or reached.is_set():
            reached.set()
            released.wait(60)

    site.intercept = hang_midway
    with start(site, out) as process:
        try:
            assert reached.wait(60)
            with pytest.raises(FontsearchError, match="another crawl"):
                crawl()
            process.send_signal(stop)
            errors = process.communicate(timeout=30)[1]
        finally:
            process.kill()
            released.set()
    if stop == signal.SIGINT:
        assert errors == "the crawl was interrupted; run the same command to carry on\n"
        assert 0 < len(records()) < 30
    assert_whole(site, out, crawl, records)


def test_a_full_disk_loses_nothing(site, out, crawl, records):
    site.families = made_up_families(40)
    small = lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (300_000, 300_000))  # noqa: E731
    with start(site, out, preexec_fn=small) as process:
        errors = process.communicate(timeout=60)[1]
    assert "free space" in errors
    assert len(errors.splitlines()) == 1
    assert_whole(site, out, crawl, records)


def test_someone_elses_records_are_not_overwritten(out, crawl):
    out.mkdir()
    (out / "fonts.jsonl").write_text("mine")
    with pytest.raises(FontsearchError, match="not made by a crawl"):
        crawl()
    assert (out / "fonts.jsonl").read_text() == "mine"


def test_damaged_and_newer_databases_are_refused(out, crawl):
    out.mkdir()
    with closing(sqlite3.connect(out / "crawl.sqlite")) as newer:
        newer.execute("PRAGMA user_version = 2")
    with pytest.raises(FontsearchError, match="newer fontsearch"):
        crawl()
    (out / "crawl.sqlite").unlink()
    (out / "crawl.sqlite").write_text("not a database " * 20)
    with pytest.raises(FontsearchError, match="is damaged"):
        crawl()


def test_opens_format_1(out, records):
    out.mkdir()
    shutil.copy(ROOT / "tests" / "samples" / "crawl-1.sqlite", out / "crawl.sqlite")
    with closing(CrawlDatabase(out, "https://fonts.example/")) as database:
        assert [entry.font_id for entry in database.entries()] == ["one", None]
        assert list(database.listings().values()) == [True, False]
        assert [failure.status for failure in database.failures()] == [404]
        assert database.export() == 1
    assert records()["one"]["tags"] == {"happy": 1.0}
