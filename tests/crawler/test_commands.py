import json
from pathlib import Path

import pytest

from fontsearch import Index
from tests.support.site import Reply


@pytest.fixture
def crawl_command(run, site):
    return lambda *more: run("crawl", "--start-url", site.start_url, "--delay", 0, *more)


@pytest.fixture
def real_files(site, shared):
    site.font_files = [shared / "google-fonts" / "files" / "abeezee.woff2"]
    return site.font_files[0].read_bytes()


def best(run, *more):
    found = run("query", "--phrase", "horror", "--method", "paper", "--top", 1, "--json", *more)
    assert found.code == 0, found.err
    return json.loads(found.out)["results"][0]


def test_a_crawled_folder_can_be_moved_and_searched(run, crawl_command, out, home, real_files):
    done = crawl_command("--limit", 6, "--out", out)
    assert (done.code, done.out) == (0, "")
    assert "Fonts: 6 (6 new)" in done.err
    moved = out.rename(out.with_name("moved"))
    hit = best(run, "--index", moved)
    assert (hit["name"], hit["commercial"]) == ("Family 1", False)
    assert Path(hit["file"]).is_relative_to(moved)
    assert Path(hit["file"]).read_bytes() == real_files
    assert not home.exists()


def test_crawl_then_download_in_the_library(run, site, crawl_command, home, real_files):
    assert crawl_command("--limit", 6, "--no-files").code == 0
    assert Index.open().find("Family 1").files[0].path is None
    done = run("download", "family 1")
    assert done.code == 0, done.err
    path = Path(Index.open().find("Family 1").files[0].path)
    assert (path.parent, path.read_bytes()) == (home / "fonts", real_files)
    assert str(path) in done.out
    assert run("download", "family-1").code == 0
    assert len(site.paths(".zip")) == 1


def test_query_downloads_its_results(run, crawl_command, out, real_files):
    crawl_command("--limit", 6, "--no-files", "--out", out)
    assert best(run, "--index", out)["file"] is None
    assert Path(best(run, "--index", out, "--download")["file"]).read_bytes() == real_files


def test_download_to_a_folder_goes_on_past_a_failure(run, site, crawl_command, out, home, tmp_path):
    crawl_command("--limit", 6, "--no-files", "--out", out)
    site.intercept = {"/download/family-0.zip": Reply(body="<html>")}.get
    done = run("download", "family-0", "family-1", "--index", out, "--out", tmp_path / "mine")
    assert done.code == 1
    assert "Family 0: was not downloaded" in done.err
    [font] = (tmp_path / "mine").glob("*.ttf")
    assert "Free For Personal Use" in font.with_suffix(".LICENSE.txt").read_text()
    assert not home.exists()


def test_a_stopped_crawl_exits_1_and_is_searchable(run, site, crawl_command, out):
    site.intercept = lambda path: Reply(403) if "page=" in path else None
    done = crawl_command("--no-files", "--out", out)
    assert done.code == 1
    assert "2 failed" in done.err
    assert "403" in done.err.splitlines()[-1]
    assert best(run, "--index", out)["name"] == "Family 1"


def test_fonts_with_too_few_tags_are_still_a_good_crawl(site, crawl_command, out, records):
    site.families[0].tags = ["happy"]
    done = crawl_command("--limit", 1, "--no-files", "--out", out)
    assert (done.code, list(records())) == (0, ["family-0"])


def test_check_prints_each_field_and_stores_nothing(site, crawl_command, home):
    done = crawl_command("--check")
    assert (done.code, done.err) == (0, "")
    assert "font.tags           found    happy, cheerful, playful, display" in done.out
    assert "missing" not in done.out
    assert site.paths() == ["/robots.txt", "/most-popular-fonts.html", "/family-0-font.html"]
    assert not home.exists()

    site.families[0].tags = []
    done = crawl_command("--check")
    assert done.code == 1
    assert "font.tags           missing" in done.out


def test_a_page_cannot_steer_the_terminal(site, crawl_command):
    site.families[0].name = "Bad\x1b[2J\x9b"
    assert not {"\x1b", "\x9b"} & set(crawl_command("--check").out)


def test_a_wrong_address_is_a_usage_error(run, home):
    done = run("crawl", "--start-url", "not-an-address")
    assert done.code == 2
    assert not home.exists()
