"""Searching, on the page."""

import re
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from tests.support.browsing import PHONE, expect_results, fonts_that_draw, press
from tests.support.fonts import make_font
from tests.support.serving import HAPPY, SAD, indexed, serving

BRIEF = "A brief or a font’s name"


def test_back_and_forward_step_through_searches(visit, catalogue):
    page = visit(catalogue)
    box, title = page.get_by_label(BRIEF), page.get_by_role("heading", level=1)
    box.press_sequentially("ghost story")
    box.select_text()
    box.press_sequentially("wedding")
    page.get_by_role("slider", name="calm").click()
    page.get_by_label("Sample text").fill("Mine")
    expect(title).to_have_text("Calm“wedding”")
    for words in ["“wedding”", "“ghost story”", "Best known first"]:
        page.go_back()
        expect(title).to_have_text(words)
    page.go_forward()
    expect(box).to_have_value("ghost story")
    expect_results(page, catalogue, "search?phrase=ghost+story&text=Mine")
    expect(page.get_by_label("Sample text")).to_have_value("Mine")


def test_it_opens_with_no_feeling_set(visit, catalogue):
    page = visit(catalogue)
    expect(page.locator(".card")).to_have_count(24)
    expect(page.locator(".slider:not(.off)")).to_have_count(0)
    page.get_by_label(BRIEF).fill("ghost story")
    expect_results(page, catalogue, "search?phrase=ghost+story")


def test_one_box_takes_names_and_briefs_and_shows_its_reading(visit, catalogue):
    page = visit(catalogue, viewport=PHONE, has_touch=True)
    box, reading = page.get_by_label(BRIEF), page.locator("#reading")
    expect(box).to_be_in_viewport(ratio=1)
    box.fill("playfair display")
    expect(page.locator(".name").first).to_have_text("Playfair Display")
    box.fill("like Futura but not playful")
    expect(reading).to_contain_text(re.compile("like Futura.*not playful"))
    box.fill("A bold logo for our cafe, Żółta Ćma.")
    expect(reading).to_contain_text(re.compile("with .*ł"))
    box.fill("an elegnat menu")
    press(reading, "elegant, for “elegnat”")
    expect(box).to_have_value("an elegant menu")
    press(reading, "elegant")
    expect(page.get_by_role("slider", name="elegant")).to_have_value("60")


def test_a_name_can_be_found_while_a_slider_is_set(visit, catalogue):
    page = visit(catalogue, "/?emotion=calm&phrase=fraunces")
    press(page, "Search for the name alone")
    expect(page.locator(".name").first).to_have_text("Fraunces")


def test_a_pasted_letter_can_be_read_and_is_never_cut_in_silence(visit, catalogue):
    page = visit(catalogue)
    box, letter = page.get_by_label(BRIEF), "Dear Sam,\n\nWe sell cider. " + "It is rustic. " * 12
    box.fill(letter)
    box.press("Enter")
    expect(box).to_have_value(letter)
    expect_results(page, catalogue, f"search?phrase={quote(letter)}")
    assert box.evaluate("(box) => box.scrollHeight <= box.clientHeight")
    box.fill(letter * 20)
    expect(page.locator("#notice")).to_contain_text("2,000")


@pytest.mark.parametrize(
    ("start", "meant", "address"),
    [
        ("emotion=hapyy", "happy", "search?emotion=happy"),
        ("like=Lorra", "Lora", "similar?font=Lora"),
        ("emotion=sad&script=cyrilic", "cyrillic", "search?emotion=sad&script=cyrillic"),
    ],
)
def test_a_suggestion_can_be_clicked(visit, catalogue, start, meant, address):
    page = visit(catalogue, f"/?{start}")
    press(page.locator("#notice"), meant)
    expect_results(page, catalogue, address)


def test_an_added_slider_can_be_removed_at_once(visit, catalogue):
    page = visit(catalogue, "/?emotion=sad")
    page.get_by_label("Add a feeling").fill("lonly")
    page.keyboard.press("Enter")
    press(page.locator("#word-problem"), "lonely")
    expect(page).to_have_url("/?emotion=sad=1,lonely=0.6")
    press(page, "Remove lonely")
    expect(page).to_have_url("/?emotion=sad=1")


def test_the_sample_text_outlasts_examples_and_cleared_filters(visit, catalogue):
    page = visit(catalogue, "/?text=Mine")
    page.get_by_role("link", name="A furious protest poster").click()
    expect_results(page, catalogue, "search?emotion=angry&phrase=protest+poster&text=Mine")
    page.get_by_label("Script", exact=True).select_option("tamil")
    page.get_by_label("Style", exact=True).select_option("blackletter")
    press(page, "Clear them")
    expect_results(page, catalogue, "search?emotion=angry&phrase=protest+poster&text=Mine")
    expect(page.get_by_label("Sample text")).to_have_value("Mine")


def test_focus_lands_on_the_new_cards(visit, catalogue):
    page = visit(catalogue, "/?emotion=angry")
    page.get_by_role("button", name="Show more").press("Enter")
    expect(page.locator(".card")).to_have_count(48)
    expect(page.locator(".name").nth(24)).to_be_focused()


def test_the_count_follows_the_index(visit, tmp_path):
    records = [{"name": name, "tags": tags} for name, tags in [("A", HAPPY), ("B", SAD)]]
    with serving(indexed(tmp_path, *records)) as client:
        page = visit(client)
        expect(page.locator("#count")).to_have_text("Searching 2 fonts")
        indexed(tmp_path, *records, {"name": "C", "tags": SAD})
        page.get_by_label(BRIEF).fill("sad")
        expect(page.locator("#count")).to_have_text("Searching 3 fonts")


def test_a_rare_character_is_named_and_never_borrowed(visit, catalogue):
    page = visit(catalogue, "/?emotion=happy&on_disk=true")
    page.get_by_label("Sample text").fill("Tea ⛲")
    expect(page.locator("#notice")).to_contain_text("⛲")
    expect(page.locator(".card")).to_have_count(24)
    expect(page.locator(".card .remarks").first).to_contain_text("lacks ⛲")
    expect(page.locator(".live:not(.loading)").first.get_by_role("img")).to_be_visible()
    assert fonts_that_draw(page, ".live") == [True]
    page.get_by_label("Sample text").fill("Tea ♪")
    expect(page.locator("#notice")).to_contain_text("♪")
    press(page, "Show the others too")
    expect(page.locator(".card .remarks", has_text="lacks ♪").first).to_be_visible()


def test_filters_alone_list_fonts(visit, catalogue):
    page = visit(catalogue)
    page.get_by_label("Language").select_option(label="Polish")
    page.get_by_label("Weight").select_option(label="Bold")
    page.get_by_label("Variable").check()
    page.get_by_label("Designer").fill("Impallari")
    page.keyboard.press("Enter")
    expect_results(page, catalogue, "search?language=pl&weight=700&variable=1&designer=impallari")


def test_stock_words_are_in_a_script_that_the_font_draws(visit, catalogue, tmp_path):
    page = visit(catalogue, "/?phrase=Yomogi", locale="ja-JP")
    expect(page.locator(".live:not(.loading)").first).to_contain_text("メロディー")
    page.get_by_label("Paragraph").check()
    expect(page.locator(".live:not(.loading)").first).to_contain_text("朝の港")
    assert fonts_that_draw(page, ".live") == [True]
    (tmp_path / "hebrew.ttf").write_bytes(
        make_font(characters="".join(map(chr, range(0x5D0, 0x5EB))))
    )
    record = {"name": "Aleph", "tags": HAPPY, "files": [{"path": "hebrew.ttf"}]}
    with serving(indexed(tmp_path, record, {"name": "B", "tags": SAD})) as client:
        page = visit(client, "/?emotion=happy")
        expect(page.locator(".live:not(.loading)")).to_contain_text("בוקר")
        assert fonts_that_draw(page, ".live") == [True]


def test_regional_variants_share_a_card_that_loads_little(visit, regions):
    page = visit(regions, "/?emotion=happy&text=七万", locale="ja-JP")
    expect(page.locator(".name")).to_have_text(["Big JP"])
    expect(page.locator(".live:not(.loading)")).to_have_text("七万")
    assert fonts_that_draw(page, ".live") == [True]
    sizes = "performance.getEntriesByType('resource').map((each) => each.decodedBodySize)"
    assert max(page.evaluate(sizes)) < 100_000
    page.get_by_text("2 variants").click()
    press(page, "Big KR")
    expect(page.get_by_role("dialog").get_by_role("heading")).to_have_text("Big KR")
