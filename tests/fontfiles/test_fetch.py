import gzip
from pathlib import Path

import pytest

from fontsearch.errors import FontsearchError
from fontsearch.fontfiles import fetch
from fontsearch.fontfiles.hashed import store_font
from fontsearch.fontfiles.reading import read_path
from fontsearch.records import Appearance, Font, FontFile
from tests.support.fonts import OFL, make_font, make_zip
from tests.support.site import Reply, Site

REGULAR, BOLD = make_font(licence=None), make_font(style="Bold", licence=None)


@pytest.fixture
def site(monkeypatch):
    monkeypatch.setattr("fontsearch.network._FIRST_WAIT", 0.001)
    with Site() as site:
        site.replies = {}
        site.intercept = site.replies.get
        yield site


def record(site, *paths, **facts):
    return Font(name="Sample", files=[FontFile(url=site.origin + path) for path in paths], **facts)


def test_a_zip_fills_the_record_and_keeps_its_look(site, tmp_path):
    members = {"b.ttf": BOLD, "r.woff2": make_font(kind="woff2"), "r.ttf": REGULAR, "OFL.txt": OFL}
    site.replies["/a.zip"] = Reply(body=make_zip(members))
    font = record(site, "/a.zip")
    font.files[0].look = look = Appearance({"happy": 1}, 1, [1])
    done = fetch.download(font, tmp_path)
    assert [(file.style, file.look) for file in done.files] == [("Regular", look), ("Bold", None)]
    assert [Path(file.path).read_bytes() for file in done.files] == [REGULAR, BOLD]
    assert (done.license, done.commercial, done.scripts) == ("OFL-1.1", True, ["latin"])
    assert len(list(tmp_path.iterdir())) == 2
    assert font.files[0].path is None


def test_a_file_cannot_overrule_the_sites_ban(site, tmp_path):
    site.replies["/a.ttf"] = Reply(body=make_font())
    done = fetch.download(record(site, "/a.ttf", commercial=False), tmp_path)
    assert (done.license, done.commercial) == (None, False)


def test_follows_a_redirect_between_hosts(site, tmp_path):
    with Site(host="127.0.0.2") as files:
        files.intercept = {"/a.ttf": Reply(body=REGULAR)}.get
        site.replies["/a.ttf"] = Reply(302, headers={"Location": f"{files.origin}/a.ttf"})
        [file] = fetch.download(record(site, "/a.ttf"), tmp_path).files
    assert Path(file.path).read_bytes() == REGULAR


def test_one_missing_style_is_reported_and_keeps_its_address(site, tmp_path):
    site.replies["/b.ttf"] = Reply(body=BOLD)
    heard = []
    done = fetch.download(record(site, "/gone.ttf", "/b.ttf"), tmp_path, heard.append)
    assert [bool(file.path) for file in done.files] == [True, False]
    assert "404" in heard[0]


def test_tries_again_after_a_passing_failure(site, tmp_path):
    replies = iter([Reply(503), Reply(body=REGULAR, cut=True), Reply(body=REGULAR)])
    site.intercept = lambda path: next(replies)
    assert fetch.download(record(site, "/a.ttf"), tmp_path).files[0].path


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (Reply(body="<html>Please sign in</html>"), "is not a TTF"),
        (Reply(403), "403"),
        (Reply(429, headers={"Retry-After": "3600"}), "try again later"),
        (Reply(302, headers={"Location": "/a.ttf"}), "without end"),
        (Reply(302, headers={"Location": "file:///no/such.ttf"}), "unsafe address"),
        (Reply(headers={"Content-Length": 2**21}), "limit of 1 MB"),
        (Reply(200, gzip.compress(bytes(2**21)), {"Content-Encoding": "gzip"}), "limit of 1 MB"),
    ],
    ids=range(7),
)
def test_refusals_store_nothing(site, tmp_path, monkeypatch, reply, cause):
    monkeypatch.setattr(fetch, "FILE_LIMIT", 2**20)
    site.replies["/a.ttf"] = reply
    with pytest.raises(FontsearchError, match=cause):
        fetch.download(record(site, "/a.ttf"), tmp_path)
    assert list(tmp_path.iterdir()) == []


def test_only_web_addresses_are_fetched(tmp_path):
    local = store_font(REGULAR, tmp_path)
    with pytest.raises(FontsearchError, match="not an http"):
        fetch.download(Font(name="A", files=[FontFile(url=local.as_uri())]), tmp_path)


def test_handing_over_copies_from_disk_and_writes_the_terms(tmp_path):
    local = store_font(REGULAR, tmp_path / "library")
    font = Font(name="A", license="OFL-1.1", files=[FontFile(path=str(local))])
    path = Path(fetch.download_with_licence(font, tmp_path / "out").files[0].path)
    assert "Licence: OFL-1.1" in path.with_suffix(".LICENSE.txt").read_text()
    assert read_path(path).faces[0].license == "OFL-1.1"


@pytest.mark.parametrize("suffix", [".LICENSE.txt", ".ttf"])
def test_handing_over_again_spares_what_a_person_edited(tmp_path, suffix):
    font = Font(name="A", files=[FontFile(path=str(store_font(REGULAR, tmp_path / "library")))])
    fetch.download_with_licence(font, tmp_path / "out")
    font.license = "MIT"
    path = Path(fetch.download_with_licence(font, tmp_path / "out").files[0].path)
    assert "Licence: MIT" in path.with_suffix(".LICENSE.txt").read_text()
    edited = path.with_suffix(suffix)
    written = edited.read_bytes()
    edited.write_bytes(b"Bought on Monday")
    with pytest.raises(FontsearchError, match="--overwrite"):
        fetch.download_with_licence(font, tmp_path / "out")
    assert edited.read_bytes() == b"Bought on Monday"
    fetch.download_with_licence(font, tmp_path / "out", overwrite=True)
    assert edited.read_bytes() == written


def test_the_store_names_by_content_and_mends_a_damaged_copy(tmp_path):
    path = store_font(make_font(kind="otf"), tmp_path)
    path.write_bytes(b"damaged")
    assert store_font(make_font(kind="otf"), tmp_path) == path
    assert (path.suffix, path.read_bytes()) == (".otf", make_font(kind="otf"))
