"""The user's text in fonts that are not on disk, and the shortlist, on the page."""

import json
import re
import shutil
from base64 import b64decode
from io import BytesIO
from zipfile import ZipFile

from fontTools.ttLib import TTFont
from playwright.sync_api import expect

from tests.support.browsing import fonts_that_draw, press, saved_by
from tests.support.fonthost import FAMILIES, real_font
from tests.support.fonts import make_font
from tests.support.serving import HAPPY, HOSTILE, serving

AGREE = "Fetch from 127.0.0.1"
DRAWN = ".live:not(.loading)"


def test_nothing_is_fetched_until_the_user_agrees(visit, hosted, host, cache):
    page = visit(hosted, "/?emotion=happy")
    bar = page.locator("#fetching")
    expect(page.locator(".card").first).to_be_visible()
    expect(bar).to_be_hidden()
    page.get_by_label("Sample text").fill("Mine")
    expect(bar).to_contain_text("can be fetched from 127.0.0.1")
    press(bar, "No thanks")
    expect(page).to_have_url(re.compile("text=Mine"))
    page.reload()
    expect(bar).to_contain_text("are pictures")
    assert host.asked == []

    press(bar, AGREE)
    expect(page.locator(DRAWN)).to_have_text(["Mine"] * len(FAMILIES))
    page.reload()
    press(bar, "Stop fetching")
    assert sorted(host.asked) == sorted(FAMILIES)
    shutil.rmtree(cache)
    page.reload()
    expect(bar).to_contain_text("are pictures")
    assert len(host.asked) == len(FAMILIES)


def test_only_the_fonts_on_screen_are_fetched(visit, hosted, host):
    page = visit(hosted, "/?emotion=happy&paragraph=true", viewport={"width": 800, "height": 400})
    press(page, AGREE)
    expect(page.locator(DRAWN).first).to_contain_text("The harbour")
    expect(page.locator("#fetching")).to_contain_text("are fetched from")
    last = page.locator(".card:has([aria-label^=Download])").last
    assert last.locator(".name").text_content() not in host.asked
    last.scroll_into_view_if_needed()
    expect(last.locator(DRAWN)).to_be_visible()


def test_fetching_shows_progress_and_can_be_cancelled(visit, hosted, host):
    host.manner = {"Lora": "trickle", "Anton": "refuse", "Inter": "html"}
    page = visit(hosted, "/?emotion=happy&text=Mine")
    press(page, AGREE)
    expect(page.locator("#fetch-state")).to_have_text("Fetching fonts: 5 of 6.")
    expect(page.get_by_role("progressbar")).to_be_visible()
    press(page, "Cancel")
    assert host.hung_up.acquire(timeout=30)
    del host.manner["Lora"]
    press(page, "Resume")
    expect(page.locator("#fetch-state")).to_contain_text("2 fonts could not be fetched")
    expect(page.locator(".failed .name")).to_have_text(["Anton", "Inter"])
    host.manner.clear()
    press(page, "Try again")
    expect(page.locator(DRAWN)).to_have_count(6)


def test_a_font_that_turns_out_to_lack_a_character_says_so_and_stays(visit, host, tmp_path, run):
    record = {"name": "Far Away", "tags": HAPPY, "files": [{"url": host.address("Lora")}]}
    record |= {"license": "OFL-1.1", "characters": [33, 127, ord("あ"), ord("あ") + 1]}
    (tmp_path / "far.json").write_text(json.dumps([record]))
    assert run("index", tmp_path / "far.json").code == 0
    with serving() as library:
        page = visit(library, "/?text=あHi&source=far")
        card = page.locator(".card")
        press(card, "Download: Far Away")
        expect(card.locator(".remarks")).to_have_text("Lacks あ")
        expect(card.locator(DRAWN)).to_have_text("Hi")
        assert fonts_that_draw(page, ".live") == [True]


def test_a_bundled_font_says_that_it_is_a_preview(visit, catalogue):
    card = visit(catalogue, "/?phrase=Pacifico").locator("[data-font=pacifico]")
    expect(card.locator(".remarks")).to_contain_text("Cut-down preview")
    expect(card.get_by_role("button", name="Download: Pacifico")).to_be_visible()


def test_a_shortlist_lasts_compares_and_exports(visit, host, tmp_path):
    (tmp_path / "evil.ttf").write_bytes(make_font("Evil", licence=None))
    evil = {"name": HOSTILE, "tags": HAPPY, "license": "<b>Personal use</b>"}
    evil |= {"url": "javascript:alert(1)", "files": [{"path": "evil.ttf"}]}
    words = "</div><script>a&b"
    with serving(host.index(tmp_path, evil)) as client:
        page = visit(client, "/?emotion=happy")
        for name in ["Lora", HOSTILE, "Anton"]:
            press(page, f"Shortlist: {name}")
        page.goto("/?emotion=cheerful")
        expect(page.get_by_label("Shortlist: Lora")).to_have_attribute("aria-pressed", "true")
        page.get_by_label("Sample text").fill(words)
        page.get_by_role("link", name="Shortlist 3").click()
        expect(page.locator(".name")).to_have_text(["Lora", HOSTILE, "Anton"])
        press(page, "Shortlist: Anton")
        press(page, AGREE)
        expect(page.locator(DRAWN)).to_have_text([words] * 2)
        left, right = (card.bounding_box() for card in page.locator(".card").all())
        assert left["y"] == right["y"]
        saved = saved_by(page, page.get_by_role("button", name="Save as HTML"))
        saved.save_as(sheet := tmp_path / saved.suggested_filename)

        page.context.add_init_script("window.print = () => (top.printedText = document.title)")
        press(page, "Print, or save as PDF")
        expect(page.frame_locator("#printed").locator("h2")).to_have_count(2)
        while not (printed := page.evaluate("window.printedText")):
            page.wait_for_timeout(50)
        assert printed == "Font shortlist"

    [embedded] = re.findall("font/sfnt;base64,([^)]+)", sheet.read_text("utf-8"))
    subset = TTFont(BytesIO(b64decode(embedded)))
    assert set(map(chr, subset.getBestCmap())) == set(f"{words} ")
    assert subset["name"].getDebugName(1) != "Lora"
    assert "Lora" in subset["name"].getDebugName(0)
    page = page.context.new_page()
    page.goto(sheet.as_uri())
    expect(page.locator("h2")).to_have_text(["Lora", HOSTILE])
    expect(page.locator(".text")).to_have_text(words)
    expect(page.get_by_alt_text(words)).to_be_visible()
    expect(page.locator("section")).to_contain_text(["OFL-1.1", "<b>Personal use</b>"])
    expect(page.get_by_role("link")).to_have_text(["https://fonts.example/Lora"])
    page.evaluate("document.fonts.ready")
    assert fonts_that_draw(page, ".text") == [True]
    assert b"/URI (https://fonts.example/Lora)" in page.pdf()


def test_a_shortlist_is_handed_over_with_its_files_and_then_emptied(visit, hosted, host):
    host.manner["Anton"] = "refuse"
    page = visit(hosted, "/?emotion=happy&text=Mine")
    for name in ["Lora", "Anton"]:
        press(page, f"Shortlist: {name}")
    page.get_by_role("link", name="Shortlist 2").click()
    page.get_by_label("Title").fill("Ćma <&> ../Co")
    expect(page).to_have_url(re.compile("view=shortlist"))
    page.reload()
    saved = saved_by(page, page.get_by_role("button", name="Download all"))
    expect(page.locator("#export-problems")).to_contain_text(re.compile("Anton: .* answered 403"))
    assert saved.suggested_filename == "ćma-co.zip"
    with ZipFile(saved.path()) as handed:
        assert handed.read("lora/Lora-Regular.ttf") == real_font("Lora")
        assert b"PERMISSION & CONDITIONS" in handed.read("lora/Lora-Regular.LICENSE.txt")
        sheet = handed.read("shortlist.html").decode()
    assert "<h1>Ćma &lt;&amp;&gt; ../Co</h1>" in sheet
    assert ">Mine</div>" in sheet
    assert "<h2>Anton</h2>" in sheet

    press(page, "Shortlist: Lora")
    press(page, "Download all")
    expect(page.locator("#export-problems")).to_contain_text("answered 403")
    page.once("dialog", lambda question: question.accept())
    press(page, "Empty the list")
    expect(page.locator("#notice")).to_have_text("Star a font to keep it here.")


def test_a_starred_font_that_left_the_index_is_named(visit, catalogue):
    page = visit(catalogue)
    picks = '[{"id":"lora","style":"Bold"},{"id":"long-gone","style":"Regular"}]'
    page.evaluate("(picks) => localStorage.setItem('fontsearch.shortlist.1', picks)", picks)
    page.goto("/?view=shortlist")
    expect(page.locator(".card h2")).to_have_text(["Lora Bold"])
    expect(page.locator("#notice")).to_contain_text("long-gone")
    press(page, "Take off the list")
    expect(page.locator("#picked")).to_have_text("1")
