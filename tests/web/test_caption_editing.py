"""Editing cues in Chromium, and losing none of the work."""

import json

import pytest
from playwright.sync_api import expect

from tests.support.captioning import (
    choose_font,
    click,
    clip,
    download,
    draft,
    expect_cues,
    file,
    give,
    settle,
    srt,
)

FIRST, SECOND, THIRD = "The trian leaves at six.", "Take the bus instead.", "It is a long way."
TALK = file("talk.srt", srt((0, 3, FIRST), (4, 7, "Take the <i>bus</i> instead."), (8, 8.5, THIRD)))


@pytest.fixture
def page(visit, catalogue):
    page = visit(catalogue, "/captions")
    give(page, TALK)
    expect_cues(page, FIRST, SECOND, THIRD)
    return page


def keys(page, *names):
    for name in names:
        page.keyboard.press(name)


def test_every_edit_has_a_key_and_can_be_undone(page):
    keys(page, "Enter", "Control+a")
    page.keyboard.type("The train\nleaves.")
    keys(page, "Escape")
    mended = ["The train", "leaves."]
    expect_cues(page, mended, SECOND, THIRD)
    keys(page, "ArrowDown", "Enter", "Home", *["ArrowRight"] * 8, "Control+Enter")
    expect_cues(page, mended, "Take the", "bus instead.", THIRD)
    expect(page.locator("#words-2 .i")).to_have_text("bus")
    keys(page, "Escape", "m")
    expect_cues(page, mended, SECOND, THIRD)
    expect(page.locator("#words-1 .i")).to_have_text("bus")
    keys(page, "t", "Control+a")
    page.keyboard.type("0:03,5\n")
    keys(page, "Escape", "j", "Delete", "i")
    page.keyboard.type("Or walk.")
    keys(page, "Escape")
    expect_cues(page, mended, SECOND, "Or walk.")
    settle(page)
    expect(page.locator(".corrected")).to_have_count(3)
    assert [(cue["start"], cue["end"]) for cue in draft(page)["cues"]][:2] == [(0, 3), (3.5, 7)]
    keys(page, *["Control+z"] * 6)
    expect_cues(page, FIRST, SECOND, THIRD)
    expect(page.get_by_role("button", name="Undo")).to_be_disabled()
    keys(page, "Control+Shift+z")
    expect_cues(page, mended, SECOND, THIRD)


def test_a_wrong_time_changes_nothing_and_its_error_stays(page):
    for wrong in ("soon", "0"):
        page.get_by_label("End", exact=True).fill(wrong)
        keys(page, "Enter")
        expect(page.get_by_label("End", exact=True)).to_have_value("0:03.000")
    page.get_by_label("Start", exact=True).fill("2000:00:00")
    keys(page, "Enter")
    expect(page.locator(".notice.problem")).to_have_count(3)
    expect_cues(page, FIRST, SECOND, THIRD)
    download(page, "Save ASS")
    expect(page.locator(".notice.problem")).to_contain_text(["not a time", "before it", "1,000"])
    page.get_by_role("button", name="Dismiss").first.click()
    expect(page.locator(".notice.problem")).to_have_count(2)


def test_search_and_replace_take_words_as_text(page):
    keys(page, "/")
    page.keyboard.type("THE ")
    expect(page.locator("#found")).to_have_text("In 2 cues")
    keys(page, "Enter")
    expect(page.locator("#cue-title")).to_have_text("Cue 2")
    page.get_by_label("Find", exact=True).fill(".")
    page.get_by_label("Replace with").fill("$&<b>")
    click(page, "Replace all")
    expect_cues(page, *(text.replace(".", "$&<b>") for text in (FIRST, SECOND, THIRD)))
    click(page, "Undo")
    expect_cues(page, FIRST, SECOND, THIRD)


def test_warnings_are_visited_and_a_correction_is_taken_back(page):
    keys(page, "n")
    expect(page.locator("[data-selected] .warning")).to_have_text("Too fast · Too brief")
    font = page.locator("#font-2").inner_text()
    page.get_by_label("Emotion of cue 3").select_option("angry")
    expect(page.locator("#font-2")).not_to_have_text(font)
    expect(page.locator("[data-selected] .corrected")).to_be_visible()
    click(page, "Make automatic: cue 3")
    expect(page.locator("#font-2")).to_have_text(font)
    expect(page.locator(".corrected")).to_have_count(0)


def test_the_selection_follows_playback(page):
    page.get_by_label("Time", exact=True).fill("3.8")
    click(page, "Play")
    expect(page.locator("#cue-title")).not_to_have_text("Cue 1")


def test_work_outlasts_the_server_a_reload_and_the_tab(page, catalogue):
    page.route("**/api/**", lambda route: route.abort())
    page.get_by_label("Words", exact=True).fill("Typed offline.")
    assert draft(page)["cues"][0]["lines"] == ["Typed offline."]
    expect(page.locator(".notice.problem")).to_contain_text("does not answer")
    page.unroute("**/api/**")
    page.reload()
    expect_cues(page, "Typed offline.", SECOND, THIRD)
    settle(page)
    other = page.context.new_page()
    page.close()
    other.goto("/captions")
    expect_cues(other, "Typed offline.", SECOND, THIRD)
    give(other, file("other.srt", srt((0, 2, "Another file."))))
    expect_cues(other, "Another file.")
    click(other, "Close")
    click(other, "Continue talk.srt")
    expect_cues(other, "Typed offline.", SECOND, THIRD)


def test_a_draft_is_the_same_on_the_page_and_through_the_command(page, run, program, tmp_path):
    angry = "How dare you! Get out of my house!"
    song = file("song.srt", srt((0, 3, angry), (4, 7, "♪ I hate you! ♪")))
    give(page, song, clip(program("ffmpeg"), tmp_path / "clip.webm"))
    expect(page.locator(".cue")).to_have_count(2)
    page.get_by_label("Emotion of cue 2").select_option("angry")
    settle(page)
    choose_font(page, "Font of angry cues", "Bangers")
    page.get_by_label("Box").check()
    expect(page.locator(".cue [name=font]")).to_have_text(["Bangers"] * 2)
    ass = download(page, "Save ASS").path().read_bytes()
    download(page, "Save draft").save_as(saved := tmp_path / "draft.json")
    assert b"PlayResX: 180" in ass
    assert run("caption", saved, "--out", tmp_path / "out.ass").code == 0
    assert (tmp_path / "out.ass").read_bytes() == ass
    click(page, "Close")
    give(page, file("draft.json", saved.read_bytes()))
    assert download(page, "Save ASS").path().read_bytes() == ass
    assert draft(page)["palette"]["angry"] == ["Bangers"]


def test_trying_a_font_or_a_frame_leaves_no_trace(page, program, tmp_path):
    line = "We were wondering who would water them."
    cues = [{"start": 0, "end": 4, "lines": [line]}]
    give(page, file("wide.json", json.dumps({"look": {"size": 86}, "cues": cues})))
    expect_cues(page, line)
    before = download(page, "Save ASS").path().read_bytes()
    choose_font(page, "Font of cue 1", "Press Start 2P")
    expect(page.locator(".cue .words > div")).to_have_count(2)
    page.get_by_role("button", name="Font of cue 1").click()
    click(page, "Choose for me")
    expect_cues(page, line)
    give(page, clip(program("ffmpeg"), tmp_path / "clip.webm"))
    expect(page.locator("#video-name")).to_have_text("clip.webm")
    assert b"PlayResX: 180" in download(page, "Save ASS").path().read_bytes()
    click(page, "Remove video")
    assert download(page, "Save ASS").path().read_bytes() == before


def test_an_edit_to_a_film_redraws_only_its_own_row(page):
    give(page, file("film.srt", srt(*((3 * n, 3 * n + 2, f"Room {n}.") for n in range(1500)))))
    expect(page.locator("#count")).to_have_text("1,500 cues", timeout=30_000)
    page.evaluate("for (const row of document.querySelectorAll('.cue')) row.dataset.old = ''")
    keys(page, "Delete", "Enter", "End", "!", "Escape")
    settle(page)
    assert page.locator(".cue:not([data-old]) .words").all_inner_texts() == ["Room 1.!"]
