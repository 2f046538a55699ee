"""The pages in Chromium. A script error, or a request to any other host, fails the test."""

import json
from io import BytesIO

import pytest
from PIL import Image, ImageStat
from playwright.sync_api import expect

from tests.support.browsing import LOADED_FAMILY, PHONE, expect_results, saved_by
from tests.support.serving import HOSTILE


def test_a_search_by_keyboard_can_be_bookmarked(visit, catalogue):
    page = visit(catalogue)
    page.get_by_role("searchbox").focus()
    page.keyboard.type("ghost story")
    for key in ["Tab", "Enter", "Tab", "Tab", "End"]:  # Clear, then past Happy to Sad.
        page.keyboard.press(key)
    page.get_by_label("Add a feeling").fill("Lonely")
    page.keyboard.press("Enter")
    expect(page.get_by_role("slider", name="lonely")).to_be_focused()
    page.keyboard.press("PageDown")
    page.get_by_label("Commercial use").press("Space")
    page.get_by_label("Style", exact=True).select_option("serif")
    page.get_by_label("Script", exact=True).select_option("latin-ext")
    query = "emotion=sad=1,lonely=0.5&phrase=ghost+story&style=serif&script=latin-ext"
    expect(page).to_have_url(f"/?{query}&commercial=true")
    expect_results(page, catalogue, f"search?{query}&commercial=true")
    page.reload()
    expect_results(page, catalogue, f"search?{query}&commercial=true")
    expect(page.get_by_role("slider", name="lonely")).to_have_value("50")
    expect(page.get_by_label("Style", exact=True)).to_have_value("serif")


def test_own_text_is_set_in_real_fonts_that_can_be_taken_away(visit, catalogue):
    page = visit(catalogue, "/?emotion=elegant")
    page.get_by_label("Sample text").fill("Crème <b>brûlée</b>")
    page.get_by_role("button", name="No thanks").click()
    page.get_by_role("button", name="Show only fonts on disk").click()
    expect(page.locator(".live:not(.loading)")).to_have_text(["Crème <b>brûlée</b>"] * 24)
    assert all(line.evaluate(LOADED_FAMILY) for line in page.locator(".live").all())
    card = page.locator(".card").first
    card.get_by_role("button", name="Copy CSS").click()
    expect(page.locator("#toast")).to_contain_text("Copied")
    css = page.evaluate("navigator.clipboard.readText()")
    saved = saved_by(page, card.get_by_role("link", name="Save"))
    assert f'src: url("{saved.suggested_filename}")' in css
    assert saved.path().read_bytes().startswith(b"\0\1\0\0")


def test_more_like_this_and_back(visit, catalogue):
    page = visit(catalogue, "/?emotion=angry")
    first = page.locator(".card").first
    font, name = first.get_attribute("data-font"), first.locator(".name").inner_text()
    first.get_by_role("button", name="More like this").click()
    expect(page.get_by_role("heading", level=1)).to_have_text(f"More like {name}")
    expect_results(page, catalogue, f"similar?font={font}")
    page.go_back()
    expect_results(page, catalogue, "search?emotion=angry")


def test_a_record_stays_text(visit, client):
    page = visit(client, "/?emotion=happy")
    card = page.locator("[data-font=evil]")
    expect(card.locator(".name")).to_have_text(HOSTILE)
    expect(card.locator(".licence")).to_contain_text("Not commercial · <script>")
    card.get_by_role("button", name="Copy CSS").click()
    expect(page.locator("#toast")).to_contain_text("Copied")
    css = page.evaluate("navigator.clipboard.readText()")
    rules = page.evaluate(
        """(css) => { const sheet = new CSSStyleSheet(); sheet.replaceSync(css);
        return [...sheet.cssRules].map((rule) => rule.style.getPropertyValue("font-family")) }""",
        css,
    )
    assert "<" not in css
    assert [json.loads(family) for family in rules] == [HOSTILE, HOSTILE]
    card.locator(".name").click()
    expect(page.get_by_role("dialog")).to_contain_text("javascript:window.broken=1")
    expect(page.locator("body img, body script, a[href^=javascript]")).to_have_count(0)


def test_the_download_button_brings_the_real_font(visit, client):
    page = visit(client, "/?emotion=happy")
    page.get_by_role("button", name="Download: Gone").click()
    expect(page.locator("#toast")).to_contain_text("answered 404")
    page.get_by_role("button", name="Download: Far Away").press("Enter")
    expect(page.get_by_role("link", name="Save: Far Away")).to_be_focused()
    assert page.locator("[data-font=far-away] .live:not(.loading)").evaluate(LOADED_FAMILY)


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_every_view_fits_a_phone(visit, catalogue, scheme):
    def check(ready):
        expect(page.locator(ready).first).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
        [brightness] = ImageStat.Stat(Image.open(BytesIO(page.screenshot())).convert("L")).median
        assert (brightness > 200) if scheme == "light" else (brightness < 50)

    page = visit(catalogue, viewport=PHONE, color_scheme=scheme, has_touch=True)
    check(".card")
    expect(page.locator(".specimen").first).to_be_in_viewport(ratio=1)
    page.goto("/captions")
    page.get_by_role("button", name="Try an example").click()
    check(".cue")
    page.goto("/docs")
    page.get_by_role("button", name="Try it").first.click()
    expect(page.locator("pre").first).to_contain_text('"results"')
    check("pre")
