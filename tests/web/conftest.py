import pytest
from playwright.sync_api import sync_playwright

from fontsearch.indexing.build import build_index
from fontsearch.indexing.sourcefiles import CATALOGUE
from tests.support.browsing import FLAGS, visiting
from tests.support.fonthost import font_host, real_font
from tests.support.fonts import ASCII, make_collection, make_font
from tests.support.serving import HAPPY, HOSTILE, SAD, indexed, serving
from tests.support.site import Reply, Site

KANJI = "".join(map(chr, range(0x4E00, 0x5E00)))


@pytest.fixture
def is_forbidden():
    """The page's tests may reach no other host at all."""
    return lambda host: host not in ("127.0.0.1", "localhost", "::1")


@pytest.fixture(scope="session")
def catalogue():
    """A client of a server of the bundled catalogue, whose addresses must never be fetched."""
    with serving(CATALOGUE) as client:
        yield client


@pytest.fixture
def foundry():
    """A loopback site with one font, at /far.ttf."""
    with Site() as site:
        far = Reply(body=make_font("Far Away"))
        site.intercept = lambda path: far if path == "/far.ttf" else Reply(404)
        yield site


@pytest.fixture
def made(tmp_path, foundry):
    """The folder of an index with a font of every awkward kind."""
    (tmp_path / "evil.woff2").write_bytes(make_font("Evil", kind="woff2"))
    return indexed(
        tmp_path,
        {
            "name": HOSTILE,
            "id": "evil",
            "tags": HAPPY,
            "license": "<script>window.broken=1</script>",
            "commercial": False,
            "author": "<img src=x onerror='window.broken=1'>",
            "url": "javascript:window.broken=1",
            "files": [{"path": "evil.woff2"}],
        },
        {"name": "Far Away", "tags": HAPPY, "files": [{"url": f"{foundry.origin}/far.ttf"}]},
        {"name": "Gone", "tags": SAD, "files": [{"url": f"{foundry.origin}/gone.ttf"}]},
        {"name": "Only Tags", "tags": SAD},
    )


@pytest.fixture
def client(made):
    with serving(made) as client:
        yield client


@pytest.fixture
def host():
    with font_host() as running:
        yield running


@pytest.fixture
def cache(tmp_path):
    return tmp_path / "cache"


@pytest.fixture
def hosted(tmp_path, host, cache):
    """A client of a server whose fonts are all at `host`."""
    with serving(host.index(tmp_path), cache=cache) as client:
        yield client


@pytest.fixture(scope="session")
def regions(tmp_path_factory):
    """One collection of a design's regional families, as systems have, and one other font."""
    folder, names = tmp_path_factory.mktemp("regions"), ["HK", "JP", "KR"]
    fonts = [make_font(f"Big {name}", characters=ASCII + KANJI) for name in names]
    (folder / "big.ttc").write_bytes(make_collection(*fonts))
    (folder / "small.ttf").write_bytes(real_font("Anton"))
    build_index([folder], index := tmp_path_factory.mktemp("index"))
    with serving(index) as client:
        yield client


@pytest.fixture(scope="module")
def browser(program):
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program("chromium"), args=FLAGS)


@pytest.fixture
def visit(browser):
    with visiting(browser) as open_page:
        yield open_page
