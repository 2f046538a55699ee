"""A crawl loses neither what it collected before, nor what a person put in its folder."""

import json
import sqlite3
from contextlib import closing

import pytest

from crawler.database import CrawlDatabase
from fontsearch import Index
from fontsearch.errors import FontsearchError
from tests.support.indexes import contents
from tests.support.site import Reply


def execute(database, script):
    with closing(sqlite3.connect(database)) as opened:
        opened.executescript(script)


def as_first_release(out):
    execute(out / "crawl.sqlite", "DROP TABLE written")


def alter(path, right, wrong):
    assert right in path.read_bytes()
    path.write_bytes(path.read_bytes().replace(right, wrong))


LOSSES = {
    "emptied": lambda path: path.write_bytes(b""),
    "deleted": lambda path: path.unlink(),
    "rows deleted": lambda path: execute(path, "DELETE FROM fonts WHERE rowid > 1"),
    "a broken record": lambda path: alter(
        path, b'{"name":"Family 7","tags"', b'?"name":"Family 7","tags"'
    ),
    "an altered record": lambda path: alter(path, b'"Family 7","tags"', b'"Fumily 7","tags"'),
}


@pytest.mark.parametrize("loss", LOSSES)
def test_records_outlive_the_database(site, out, crawl, records, loss):
    crawl()
    before = records()
    LOSSES[loss](out / "crawl.sqlite")
    site.visits.clear()
    assert crawl(limit=3).error is None
    assert records() == before and not site.paths("-font.html")


def test_the_librarys_copy_outlives_the_database(run, site, home):
    command = "crawl", "--start-url", site.start_url, "--delay", 0, "--no-files"
    assert run(*command).code == 0
    count = len(Index.open())
    next(home.glob("crawls/*/crawl.sqlite")).write_bytes(b"")
    assert run(*command, "--limit", 3).code == 0 and len(Index.open()) == count


def test_damage_to_any_page_is_refused_or_harmless(site, out, crawl):
    crawl()
    before = contents(out)
    whole = before["crawl.sqlite"]
    for start in range(0, len(whole), 4096):
        for damaged in (whole[:start], whole[:start] + bytes(4096) + whole[start + 4096 :]):
            (out / "crawl.sqlite").write_bytes(damaged)
            try:
                with closing(CrawlDatabase(out, site.start_url)) as database:
                    database.export()
            except FontsearchError as error:
                assert "is damaged" in str(error) and "move it away" in str(error)
            assert (out / "fonts.jsonl").read_bytes() == before["fonts.jsonl"]


EDITS = {
    "a tag": lambda lines: [line.replace(b"happy", b"merry") for line in lines],
    "a line less": lambda lines: lines[1:],
    "a line more": lambda lines: [*lines, b'{"name": "Mine", "tags": ["calm"]}\n'],
}


@pytest.mark.parametrize("first_release", [False, True])
@pytest.mark.parametrize("edit", EDITS)
def test_edited_records_need_overwrite(site, out, crawl, edit, first_release):
    crawl(limit=1)
    crawl(limit=4)
    if first_release:
        as_first_release(out)
    path = out / "fonts.jsonl"
    written = path.read_bytes()
    path.write_bytes(edited := b"".join(EDITS[edit](written.splitlines(keepends=True))))
    site.visits.clear()
    with pytest.raises(FontsearchError, match="--overwrite"):
        crawl(limit=4)
    assert path.read_bytes() == edited and not site.visits
    assert crawl(limit=4, overwrite=True).error is None and path.read_bytes() == written


def test_an_edit_made_during_the_crawl_stays(site, out, crawl):
    crawl(limit=2)
    site.intercept = lambda path: (out / "fonts.jsonl").write_text("mine") and None
    assert "--overwrite" in str(crawl(limit=4).error)
    assert (out / "fonts.jsonl").read_text() == "mine"


@pytest.mark.parametrize("first_release", [False, True])
def test_lists_that_a_killed_run_left_behind_are_still_its_own(
    site, out, crawl, records, first_release
):
    site.intercept = {"/family-1-font.html": Reply(404)}.get
    crawl(limit=3)
    earlier = {name: (out / name).read_bytes() for name in ("fonts.jsonl", "failed.jsonl")}
    site.intercept = lambda path: None
    crawl(limit=5, files=True)
    for name, content in earlier.items():
        (out / name).write_bytes(content)
    if first_release:
        as_first_release(out)
    site.visits.clear()
    assert crawl(limit=5, files=True).error is None and not site.paths(".zip")
    assert [bool(row["files"][0]["path"]) for row in records().values()] == [True] * 5


@pytest.mark.parametrize("name", ["fonts.jsonl", "failed.jsonl", "index.safetensors"])
def test_a_persons_file_stops_the_crawl_before_it_starts(run, site, out, name):
    out.mkdir()
    (out / name).write_text(mine := json.dumps({"name": "Mine", "url": "a", "reason": "b"}))
    command = "crawl", "--start-url", site.start_url, "--delay", 0, "--limit", 2, "--out", out
    assert run(*command).code == run(*command).code == 2
    assert (out / name).read_text() == mine and not site.visits
    assert run(*command, "--overwrite").code == run(*command).code == 0


def test_another_programs_database_is_left_alone(out, crawl):
    out.mkdir()
    execute(out / "crawl.sqlite", "CREATE TABLE notes (text)")
    mine = (out / "crawl.sqlite").read_bytes()
    with pytest.raises(FontsearchError, match="not made by a crawl"):
        crawl()
    assert (out / "crawl.sqlite").read_bytes() == mine


def test_a_saved_page_replaces_only_the_crawls_own(site, out):
    with closing(CrawlDatabase(out, site.start_url)) as database:
        first = database.save_page(b"one")
        assert database.save_page(b"two") == first
        first.write_text("two, with my notes")
        assert database.save_page(b"three").read_text() == "three"
    assert first.read_text() == "two, with my notes"


def test_selectors_are_read_in_the_named_encoding(run, site, tmp_path):
    (mine := tmp_path / "mine.toml").write_bytes('[font]\ntags = ".ż::text"'.encode("cp852"))
    options = "--check", "--selectors", mine, "--start-url", site.start_url, "--delay", 0
    assert "was assumed" in run("crawl", *options).err
    mine.write_bytes('[font]\n"żółć" = "a"'.encode("cp852"))
    assert "font.żółć is not a field" in run("crawl", *options, "--encoding", "cp852").err
