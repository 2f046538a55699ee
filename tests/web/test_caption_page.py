"""The captions view in Chromium."""

import json
import re
import subprocess
import zipfile

import pysubs2
import pytest
from playwright.sync_api import expect

from fontsearch.web.pages import STATIC
from tests.support.browsing import LOADED_FAMILY, saved_by
from tests.support.captioning import choose_font


def test_cues_are_shown_over_the_video_changed_and_saved(visit, catalogue, program, tmp_path):
    video, subtitles = tmp_path / "clip.webm", tmp_path / "clip.srt"
    source = ["-f", "lavfi", "-i", "color=blue:s=180x320:r=2:d=23"]
    subprocess.run([program("ffmpeg"), "-v", "error", *source, video], check=True)
    subtitles.write_text((STATIC / "example.srt").read_text("utf-8"), "utf-16")
    page = visit(catalogue, "/captions")
    page.locator("#files").set_input_files([video, subtitles])
    expect(page.locator("#overlay")).to_have_text("The train leaves at ten past six.")
    before = page.locator("#font-2").inner_text()

    page.get_by_label("Emotion of cue 3").focus()
    page.get_by_label("Emotion of cue 3").select_option("angry")
    expect(page.locator("#font-2")).not_to_have_text(before)
    expect(page.get_by_label("Emotion of cue 3")).to_be_focused()
    expect(page.locator("#overlay")).to_contain_text("There is a letter")
    assert page.locator("video").evaluate("(video) => video.currentTime") == pytest.approx(6.5)

    choose_font(page, "Font of cue 1", "Lora")
    expect(page.locator("#font-0")).to_have_text("Lora · pinned")
    choose_font(page, "Font of angry cues", "Anton")
    expect(page.locator("#font-2")).to_have_text("Anton")
    page.evaluate("document.fonts.ready")
    assert page.locator("#overlay .run").first.evaluate(LOADED_FAMILY)

    ass = saved_by(page, page.get_by_role("button", name="Save ASS"))
    script = pysubs2.SSAFile.from_string(ass.path().read_text("utf-8-sig"))
    assert ass.suggested_filename == "clip-styled.ass"
    assert int(script.info["PlayResX"]) / int(script.info["PlayResY"]) == 180 / 320
    assert ("Lora" in script[0].style, "Anton" in script[2].style) == (True, True)
    vtt = saved_by(page, page.get_by_role("button", name="Save WebVTT"))
    assert b"<c.font-anton" in zipfile.ZipFile(vtt.path()).read("clip-styled.vtt")


def test_a_dropped_file_plays_with_no_video_and_stays_text(visit, catalogue):
    def drop(name, content):
        files = page.evaluate_handle(
            """([name, content]) => { const files = new DataTransfer();
            files.items.add(new File([content], name)); return files }""",
            [name, content],
        )
        page.dispatch_event("main", "drop", {"dataTransfer": files})

    page = visit(catalogue, "/captions")
    words = "<img src=x> & </div>"
    cues = [{"start": 0, "end": 0.5, "lines": ["One"]}, {"start": 0.5, "end": 60, "lines": [words]}]
    drop("<b>.json", json.dumps({"format": 1, "cues": cues}))
    page.get_by_role("button", name="Play", exact=True).click()
    expect(page.locator("#overlay")).to_have_text(words)
    drop("diary.txt", "Dear diary")
    expect(page.locator("#notice")).to_contain_text(re.compile("^diary.txt: holds no timed cues"))
    expect(page.get_by_role("heading", level=1)).to_have_text("<b>.json")
    expect(page.locator("body img, body b")).to_have_count(0)
