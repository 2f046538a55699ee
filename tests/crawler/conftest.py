import json

import pytest

from crawler import runner
from tests.support.pages import made_up_families
from tests.support.site import Site


@pytest.fixture
def site():
    with Site(made_up_families(30)) as site:
        yield site


@pytest.fixture
def other_site():
    with Site(made_up_families(30), host="127.0.0.2") as site:
        yield site


@pytest.fixture
def out(tmp_path):
    return tmp_path / "crawl"


@pytest.fixture
def crawl(site, out, monkeypatch):
    monkeypatch.setattr("crawler.middlewares._FIRST_BACKOFF", 0.005)
    usual = {"start_url": site.start_url, "out": out, "delay": 0, "files": False}
    return lambda **options: runner.crawl(**usual | options)


@pytest.fixture
def records(out):
    """Reads fonts.jsonl by id, and insists that each font is there once."""

    def read():
        rows = [json.loads(line) for line in (out / "fonts.jsonl").read_bytes().splitlines()]
        by_id = {row["id"]: row for row in rows}
        assert len(by_id) == len(rows)
        return by_id

    return read
