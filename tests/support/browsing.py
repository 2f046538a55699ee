"""Drive the pages in a browser. A script error, or a request to any other host, fails the test."""

from contextlib import contextmanager

from playwright.sync_api import expect

FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
PHONE = {"width": 360, "height": 740}
LOADED_FAMILY = """(node) => [...document.fonts].some((font) =>
  font.status === "loaded" && getComputedStyle(node).fontFamily.startsWith(font.family + ","))"""

expect.set_options(timeout=30_000)


@contextmanager
def visiting(browser):
    """Gives `visit(client, "/captions")`, which opens a page of that client's server."""
    contexts, faults = [], []

    def open_page(client, path="/", **options):
        origin = str(client.base_url).rstrip("/")
        clipboard = ["clipboard-read", "clipboard-write"]
        contexts.append(browser.new_context(base_url=origin, permissions=clipboard, **options))
        page = contexts[-1].new_page()
        own = (f"{origin}/", f"blob:{origin}/", "data:")
        page.on("request", lambda r: r.url.startswith(own) or faults.append(r.url))
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda m: "Content Security" in m.text and faults.append(m.text))
        page.goto(path)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


def expect_results(page, client, address):
    results = client.get(f"/api/{address}&top=24&fold=true").json()["results"]
    assert results
    expect(page.locator(".card:not(.model) .name")).to_have_text([r["name"] for r in results])
    tags = [" · ".join(tag["tag"] for tag in result["tags"]) for result in results]
    expect(page.locator(".card:not(.model) .tags")).to_have_text(tags)


def saved_by(page, control):
    with page.expect_download() as download:
        control.click()
    return download.value


def press(within, name):
    within.get_by_role("button", name=name, exact=True).click()


def fonts_that_draw(page, selector):
    """Chromium's account of the fonts behind a node's text: True for each that the page gave."""
    session = page.context.new_cdp_session(page)
    session.send("DOM.enable")
    session.send("CSS.enable")
    root = session.send("DOM.getDocument")["root"]["nodeId"]
    node = session.send("DOM.querySelector", {"nodeId": root, "selector": selector})
    return [
        font["isCustomFont"] for font in session.send("CSS.getPlatformFontsForNode", node)["fonts"]
    ]
