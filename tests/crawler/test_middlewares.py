import datetime
import ssl
import time
from email.utils import formatdate
from itertools import pairwise

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from crawler import runner
from crawler.addresses import START_URL, Hosts
from fontsearch.network import retry_after
from tests.support.pages import made_up_families
from tests.support.site import Reply, Site


def span(site):
    """The mean time between requests, which a late server thread cannot distort much."""
    return (site.visits[-1].time - site.visits[0].time) / (len(site.visits) - 1)


def test_by_default_one_request_a_second_under_its_own_name(site, out):
    runner.crawl(start_url=site.start_url, out=out, limit=1, files=False)
    assert len(site.visits) == 3
    assert span(site) > 0.9
    assert all(visit.agent.startswith("fontsearch/") for visit in site.visits)


def test_crawl_delay_outranks_a_shorter_delay(site, crawl):
    site.robots = "User-agent: *\nCrawl-delay: 0.2\n"
    crawl(limit=3)
    assert span(site) > 0.17


def test_forbidden_pages_are_listed_and_are_no_failure(site, crawl, records):
    site.robots = "\ufeffUser-agent: fontsearch\nDisallow: /family-2-font\nDisallow: /download/\n"
    spider = crawl(files=True)
    assert spider.error is None
    assert [failure.forbidden for failure in spider.failures] == [True] * 30
    assert site.paths("family-2-font.html") == site.paths(".zip") == []
    assert len(records()) == 29


@pytest.mark.parametrize(
    ("robots", "cause"),
    [(Reply(body="User-agent: *\nDisallow: /"), "robots.txt forbids"), (Reply(503), "503")],
)
def test_nothing_is_fetched_without_permission(site, crawl, robots, cause):
    site.intercept = {"/robots.txt": robots}.get
    assert cause in str(crawl().error)
    assert set(site.paths()) == {"/robots.txt"}


@pytest.mark.parametrize("status", [429, 503])
def test_retry_after_is_honoured(site, crawl, records, status):
    replies = {"/family-0-font.html": Reply(status, headers={"Retry-After": "1"})}
    site.intercept = lambda path: replies.pop(path, None)
    crawl(limit=1)
    assert site.visits[-1].time - site.visits[-2].time >= 1
    assert len(records()) == 1


def test_retry_after_may_be_a_date():
    assert 55 < retry_after(formatdate(time.time() + 60, usegmt=True)) <= 60
    assert retry_after("soon") is retry_after(None) is None


def test_a_long_retry_after_stops_this_run_and_the_next(site, crawl):
    site.intercept = {"/family-0-font.html": Reply(429, headers={"Retry-After": "7200"})}.get
    assert "120 minutes" in str(crawl().error)
    site.visits.clear()
    assert "120 minutes" in str(crawl().error)
    assert site.visits == []


def test_backs_off_longer_each_time(site, crawl, monkeypatch):
    monkeypatch.setattr("crawler.middlewares._FIRST_BACKOFF", 0.05)
    site.families = made_up_families(1)
    site.intercept = {"/family-0-font.html": Reply(502)}.get
    assert "502" in str(crawl().error)
    times = [visit.time for visit in site.visits if visit.path == "/family-0-font.html"]
    gaps = [later - earlier for earlier, later in pairwise(times)]
    assert all(gap >= least for gap, least in zip(gaps, [0.05, 0.1, 0.2], strict=True))


def test_a_dropped_connection_is_tried_again(site, crawl, records):
    paths = ["/most-popular-fonts.html", "/family-5-font.html", "/download/family-6.zip"]
    cuts = {path: site.answer(path)._replace(cut=True) for path in paths}
    site.intercept = lambda path: cuts.pop(path, None)
    assert crawl(files=True, limit=8).failures == []
    assert all(row["tags"] and row["files"][0]["path"] for row in records().values())


@pytest.mark.parametrize("served", [0, 12, 26])
def test_being_shut_out_is_a_failure_that_keeps_what_it_got(site, crawl, records, served):
    def gate(path):
        if path == f"/family-{served - 1}-font.html":
            time.sleep(0.2)  # The last good answer arrives after the refusals.
        elif path.endswith("-font.html") and int(path.split("-")[1]) >= served:
            return Reply(403)

    site.intercept = gate
    spider = crawl()
    assert "403" in str(spider.error)
    assert served - 8 <= spider.records <= served
    site.intercept = lambda path: None
    assert crawl().error is None
    assert len(records()) == 30


def test_being_shut_out_on_a_later_run_is_a_failure(site, crawl):
    crawl()
    site.intercept = lambda path: Reply(403)
    assert "403" in str(crawl().error)


def test_a_download_redirects_only_to_an_allowed_host(site, other_site, crawl, records):
    site.intercept = lambda path: (
        Reply(302, headers={"Location": other_site.origin + path}) if ".zip" in path else None
    )
    [failure] = crawl(files=True, limit=1).failures
    assert failure.forbidden
    assert "--allow-host 127.0.0.2" in failure.reason
    assert other_site.visits == []

    assert crawl(files=True, limit=1, allow_hosts=["127.0.0.2"]).failures == []
    assert other_site.paths() == ["/robots.txt", "/download/family-0.zip"]
    assert records()["family-0"]["files"][0]["path"]


@pytest.mark.parametrize("path", ["/most-popular-fonts.html", "/robots.txt"])
def test_the_first_requests_cannot_redirect_off_site(site, other_site, crawl, path):
    site.intercept = {path: Reply(302, headers={"Location": other_site.origin + path})}.get
    assert "another host" in str(crawl().error)
    assert other_site.visits == []


def test_only_web_links_to_allowed_hosts_are_followed(site, other_site, crawl, records, tmp_path):
    local = tmp_path / "local-font.html"
    local.write_text(site.answer("/family-3-font.html").body)
    links = [f"file://127.0.0.1{local}", f"{other_site.origin}/family-0-font.html"]
    links += ["/family-1-font.html", "/family-2-font.html"]
    site.intercept = {
        "/most-popular-fonts.html": Reply(body="".join(f'<a href="{to}">x</a>' for to in links)),
        "/family-2-font.html": Reply(302, headers={"Location": links[0]}),
    }.get
    crawl()
    assert list(records()) == ["family-1"]
    assert other_site.visits == []


def test_the_real_site_spans_two_domains():
    hosts = Hosts(START_URL)
    assert hosts.allow("https://ff.static.1001fonts.net/a/b/ab.ttf")
    assert hosts.allow("https://1001FONTS.com/")
    assert not hosts.allow("https://not1001fonts.com/")
    assert not hosts.allow("https://www.1001fonts.com@example.org/")
    assert not hosts.allow("ftp://www.1001fonts.com/")
    assert not Hosts("http://127.0.0.1/").allow(START_URL)


def test_certificates_are_verified(crawl, tmp_path):
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name.from_rfc4514_string("CN=127.0.0.1")
    dates = datetime.datetime(2020, 1, 1), datetime.datetime(2099, 1, 1)
    signed = x509.CertificateBuilder(name, name, key.public_key(), 1, *dates).sign(
        key, hashes.SHA256()
    )
    pem = serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    (tmp_path / "site.pem").write_bytes(secret + signed.public_bytes(pem))
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "site.pem")
    with Site(made_up_families(1), tls=tls) as site:
        assert "certificate" in str(crawl(start_url=site.start_url).error).lower()
        assert site.visits == []
