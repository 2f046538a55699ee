import json
import subprocess
import sys
import time
from pathlib import Path

import pytest

from fontsearch.errors import UsageError
from tests.support.fonts import make_font
from tests.support.pages import Family, font_page, made_up_families, real_families
from tests.support.site import Reply


@pytest.mark.parametrize("generation", ["now", "2019"])
def test_records_every_field_and_file(site, crawl, records, out, generation):
    site.generation = generation
    assert crawl(files=True).error is None
    assert len(records()) == 30
    record = records()["family-1"]
    [file] = record.pop("files")
    assert record == {
        "name": "Family 1",
        "id": "family-1",
        "tags": dict.fromkeys(["horror", "scary", "creepy", "display"], 1.0),
        "origins": dict.fromkeys(["horror", "scary", "creepy", "display"], "site"),
        "author": "Example Foundry",
        "url": f"{site.origin}/family-1-font.html",
        "license": "1001Fonts Free For Personal Use License",
        "commercial": False,
        "copyright": "Copyright 2020 The Test Sans Authors",
        "scripts": ["latin"],
    }
    assert file["url"] == f"{site.origin}/download/family-1.zip"
    assert not Path(file["path"]).is_absolute()
    assert (out / file["path"]).read_bytes() == make_font(licence=None)
    assert len(site.paths()) == len(set(site.paths())) == 1 + 3 + 30 + 30


def test_real_records_and_real_files(site, crawl, records, shared):
    site.families = real_families(shared)[300:350]
    site.font_files = sorted((shared / "google-fonts" / "files").iterdir())
    assert crawl(files=True).error is None
    assert {slug: list(row.get("tags", [])) for slug, row in records().items()} == {
        family.slug: family.tags for family in site.families
    }
    assert all(row["files"][0]["characters"] for row in records().values())


def test_the_limit_takes_the_first_fonts_and_can_be_raised(site, crawl, records):
    crawl(limit=5)
    assert set(records()) == {f"family-{n}" for n in range(5)}
    assert len(site.paths()) == 1 + 1 + 5
    crawl(limit=20)
    assert set(records()) == {f"family-{n}" for n in range(20)}
    assert len(site.paths("-font.html")) == 20


def test_each_listing_has_its_own_limit(site, crawl, records):
    crawl(limit=3)
    site.families.reverse()
    crawl(limit=3, start_url=f"{site.origin}/happy-fonts.html")
    assert len(records()) == 6


def test_a_later_run_fetches_only_what_is_new_or_failed(site, crawl, records, out):
    broken = {"/family-3-font.html": Reply(404), "/download/family-4.zip": Reply(body="<html>")}
    site.intercept = broken.get
    spider = crawl(files=True)
    assert spider.error is None
    listed = [json.loads(line) for line in (out / "failed.jsonl").read_text().splitlines()]
    assert {row["url"] for row in listed} == {site.origin + path for path in broken}
    assert len(records()) == 29

    broken.clear()
    site.families.insert(0, Family("newcomer", "Newcomer", ["new"]))
    site.visits.clear()
    assert crawl(files=True).failures == []
    assert sorted(site.paths("-font.html")) == ["/family-3-font.html", "/newcomer-font.html"]
    assert len(site.paths(".zip")) == 3
    assert len(records()) == 31
    assert not (out / "failed.jsonl").exists()


def test_files_can_be_added_later_and_are_replaced_if_deleted(site, crawl, records, out):
    crawl(limit=2)
    assert site.paths(".zip") == []
    crawl(limit=2, files=True)
    path = out / records()["family-0"]["files"][0]["path"]
    path.unlink()
    crawl(limit=2, files=True)
    assert path.is_file()
    assert len(site.paths("-font.html")) == 2


def test_entries_that_shift_between_pages_are_not_lost(site, crawl, records):
    def promote_the_last(path):
        if path.endswith("page=2") and site.families[0].slug == "family-0":
            site.families.insert(0, site.families.pop())

    site.intercept = promote_the_last
    crawl()
    assert len(records()) == len(site.paths("-font.html")) == 30


def test_one_failed_listing_page_does_not_end_the_walk(site, crawl, records):
    site.intercept = lambda path: Reply(500) if path.endswith("page=2") else None
    assert crawl().error is None
    assert len(records()) == 18
    site.intercept = lambda path: None
    crawl()
    assert len(records()) == 30


def test_a_listing_without_end_is_left(site, crawl, records):
    page = '<a href="/family-0-font.html">0</a><li class="next">Next</li>'
    site.intercept = lambda path: Reply(body=page) if "-fonts" in path else None
    assert crawl().error is None
    assert list(records()) == ["family-0"]
    assert len(site.paths()) < 20


def test_a_moved_font_is_recorded_once(site, crawl, records):
    moves = {
        "/family-1-font.html": Reply(301, headers={"Location": "/family-2-font.html"}),
        "/family-3-font.html": Reply(302, headers={"Location": "/"}),
    }
    site.intercept = moves.get
    [failure] = crawl().failures
    assert "has moved" in failure.reason
    assert len(records()) == 28


def test_a_few_fonts_without_tags_are_kept(site, crawl, records):
    for number in (0, 7, 29):
        site.families[number].tags = []
    assert crawl().error is None
    assert len(records()) == 30


def test_stops_when_tags_stop_and_carries_on_once_mended(site, crawl, records, out, tmp_path):
    site.families = made_up_families(80)
    changed = {
        f"/{family.slug}-font.html": Reply(
            body=font_page(family).replace("tags__list-item", "chip")
        )
        for family in site.families[12:]
    }

    def answer(path):
        if path == "/family-11-font.html":
            time.sleep(0.1)  # The last page with tags arrives after the first without.
        return changed.get(path)

    site.intercept = answer
    message = str(crawl().error)
    assert "font.tags (.react-tag-root .tags__list-item" in message
    assert str(out / "unreadable-page.html") in message
    assert 'class="chip"' in (out / "unreadable-page.html").read_text()
    assert len(site.paths("-font.html")) < 40

    (tmp_path / "mine.toml").write_text('[font]\ntags = ".chip, .tags__list-item"')
    assert crawl(selectors=tmp_path / "mine.toml").error is None
    assert len(records()) == 80
    assert all(row.get("tags") for row in records().values())


def test_a_short_crawl_without_any_tags_is_a_failure(site, crawl, out):
    site.families = [Family("bare", "Bare")]
    assert "font.tags" in str(crawl().error)
    assert not (out / "fonts.jsonl").exists()


def test_a_listing_without_fonts_names_its_selector(site, crawl):
    site.families = []
    assert "listing.link" in str(crawl().error)


@pytest.mark.parametrize(
    "options",
    [{"start_url": "file:///etc/hosts"}, {"start_url": "http://["}, {"delay": "nan"}, {"limit": 0}],
)
def test_wrong_options_make_no_folder(crawl, out, options):
    with pytest.raises(UsageError):
        crawl(**options)
    assert not out.exists()


def test_runs_as_scrapy_crawl(site, out, records, tmp_path):
    def scrapy_crawl(*more):
        arguments = [f"-astart_url={site.start_url}", f"-aout={out}", "-adelay=0", *more]
        command = [sys.executable, "-m", "scrapy", "crawl", "1001fonts", *arguments]
        return subprocess.run(
            command, cwd=Path(__file__).parents[2], capture_output=True, text=True
        )

    done = scrapy_crawl("-alimit=4", "-O", str(tmp_path / "feed.json"))
    assert done.returncode == 0, done.stderr
    assert "listening" not in done.stderr.lower()
    assert len(records()) == len(json.loads((tmp_path / "feed.json").read_text())) == 4
    site.intercept = lambda path: Reply(403)
    assert scrapy_crawl().returncode == 1
