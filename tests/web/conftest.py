import pytest

from fontsearch.indexing.sourcefiles import CATALOGUE
from tests.support.fonts import make_font
from tests.support.serving import HAPPY, HOSTILE, SAD, indexed, serving
from tests.support.site import Reply, Site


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
