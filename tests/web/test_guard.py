import http.client
import json

import pytest

from tests.support.serving import serving


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "other.test"},
        {"Host": "localhost.other.test"},
        {"Host": "localhost:80@other.test"},
        {"Host": "192.0.2.1:8000"},
        {"Host": ""},
        {"Origin": "http://other.test"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_other_sites_are_refused(catalogue, headers):
    answer = catalogue.get("/api/search?emotion=happy", headers=headers)
    assert (answer.status_code, list(answer.json())) == (403, ["error"])


@pytest.mark.parametrize("host", ["localhost", "LocalHost:9000", "[::1]:8000", "127.0.0.1:8000"])
def test_its_own_names_are_taken(catalogue, host):
    headers = {"Host": host, "Origin": f"http://{host}", "Sec-Fetch-Site": "same-origin"}
    assert catalogue.get("/api/ping", headers=headers).status_code == 204


def test_another_site_cannot_start_a_download(client, foundry):
    answer = client.post("/api/download?font=Far+Away", headers={"Origin": "http://other.test"})
    assert (answer.status_code, foundry.paths()) == (403, [])


def test_a_name_can_be_allowed(made):
    with serving(made, hosts=["Studio.test"]) as client:
        assert client.get("/", headers={"Host": "studio.test:8000"}).status_code == 200
        assert client.get("/", headers={"Host": "other.test"}).status_code == 403


def test_a_link_from_elsewhere_opens_a_page_that_keeps_to_its_own_server(catalogue):
    answer = catalogue.get("/?emotion=sad", headers={"Sec-Fetch-Site": "cross-site"})
    assert answer.status_code == 200
    assert answer.headers["content-security-policy"].startswith("default-src 'self';")


@pytest.mark.parametrize(
    ("path", "header", "status", "words"),
    [
        ("read", ("Content-Length", 8 * 2**20 + 1), 413, "8 MB"),
        ("listen", ("Content-Length", 2**30 + 1), 413, "1,024 MB"),
        ("read", ("Transfer-Encoding", "chunked"), 411, "Content-Length"),
    ],
)
def test_a_large_upload_is_refused_before_it_is_sent(catalogue, path, header, status, words):
    connection = http.client.HTTPConnection("127.0.0.1", catalogue.base_url.port, timeout=30)
    connection.putrequest("POST", f"/api/captions/{path}")
    connection.putheader(*header)
    connection.endheaders()
    answer = connection.getresponse()
    assert (answer.status, words in json.load(answer)["error"]) == (status, True)
    connection.close()
