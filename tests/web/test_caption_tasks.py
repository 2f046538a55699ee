"""The whole job in Chromium: opening files, long work, the look and house styles."""

import codecs
import json
import re
import tempfile
import threading
import time
import zipfile
from pathlib import Path

import pytest
from playwright.sync_api import expect

from fontsearch import speech
from fontsearch.captions.house_style import HouseStyle
from fontsearch.captions.media import probe
from fontsearch.indexing import sourcefiles
from fontsearch.speech import Word
from fontsearch.web import recordings
from tests.support.captioning import (
    click,
    clip,
    download,
    draft,
    expect_cues,
    file,
    give,
    srt,
)
from tests.support.indexes import real_font
from tests.support.serving import HAPPY, indexed, serving

ANGRY, PLAIN = "How dare you! Get out!", "The door is open."
TALK = file("talk.srt", srt((0, 1.9, ANGRY), (4, 7, PLAIN)))


@pytest.fixture
def page(visit, catalogue):
    return visit(catalogue, "/captions")


@pytest.fixture
def video(program, tmp_path):
    return clip(program("ffmpeg"), tmp_path / "clip.webm")


@pytest.fixture
def uploads(monkeypatch, tmp_path):
    """Waits until the server holds no upload."""
    (folder := tmp_path / "uploads").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))

    def gone():
        for _ in range(200):
            if not any(folder.glob("fontsearch-*")):
                return True
            time.sleep(0.05)
        return False

    return gone


@pytest.fixture
def recogniser(monkeypatch):
    """A stand-in that works until it is told to `finish`, and says when it has `stopped`."""

    class Recogniser:
        finish, stopped = threading.Event(), threading.Event()

        def __call__(self, media, language, progress):
            try:
                while not self.finish.wait(0.05):
                    progress(1, 4)
            finally:
                self.stopped.set()
            return [Word(0.1, 0.6, "Hello"), Word(0.6, 1.5, " Siobhan.", True)]

    monkeypatch.setattr(speech, "WhisperTranscriber", lambda **_: Recogniser())
    return Recogniser


def test_a_video_alone_is_transcribed_checked_and_burned(page, video, recogniser, uploads):
    give(page, video)
    expect(page.locator(".task")).to_contain_text("Recognising speech")
    expect(page.get_by_label("Progress")).to_have_attribute("value", "0.25")
    recogniser.finish.set()
    expect_cues(page, "Hello Siobhan.")
    expect(page.locator(".cue .warning")).to_have_text("Doubtful: Siobhan.")
    page.get_by_label("Words", exact=True).fill("Hello Shona.")
    expect(page.locator(".cue .warning")).to_have_count(0)
    burned = download(page, "Save video")
    media = probe(Path(burned.path()))
    assert (burned.suggested_filename, media.frame) == ("clip-styled.mp4", (180, 320))
    assert media.duration == pytest.approx(2, abs=0.3)
    assert uploads()


def test_long_work_blocks_no_saving_and_is_cancelled(page, video, recogniser, uploads):
    give(page, TALK, video)
    click(page, "Transcribe")
    expect(page.locator(".task")).to_contain_text("Recognising speech")
    assert b"The door is open" in download(page, "Save ASS").path().read_bytes()
    click(page, "Cancel")
    assert recogniser.stopped.wait(10)
    assert uploads()
    expect(page.locator(".task, .notice.problem")).to_have_count(0)
    expect_cues(page, ANGRY, PLAIN)


def test_listening_tells_of_a_download_and_counts_what_it_heard(page, video, monkeypatch):
    from fontsearch.speech import weights

    arrived, converted = threading.Event(), weights.converted
    monkeypatch.setattr(recordings, "is_downloaded", lambda _: False)
    monkeypatch.setattr(weights, "converted", lambda *a: arrived.wait(30) and converted(*a))
    give(page, TALK, video)
    click(page, "Judge by the voices too")
    expect(page.locator(".task")).to_contain_text("Downloading the speech model")
    page.get_by_label("Words", exact=True).fill("Typed meanwhile.")
    arrived.set()
    expect(page.locator("#notice")).to_contain_text("Heard 0 of 2 cues in clip.webm; 0 changed")
    expect_cues(page, "Typed meanwhile.", PLAIN)
    click(page, "Judge by the words alone")
    expect(page.get_by_role("button", name="Judge by the words alone")).to_be_hidden()


def test_another_recording_is_judged_again(page, video, program, tmp_path, monkeypatch):
    def listen(recording, answer):
        give(page, recording)
        expect(page.locator("#video-name")).to_have_text(recording["name"])
        click(page, "Judge by the voices too")
        expect(page.locator("#notice")).to_contain_text(answer)

    give(page, TALK)
    expect_cues(page, ANGRY, PLAIN)
    monkeypatch.setattr(speech, "emotions", lambda cues, *_, **__: [{"sad": 1}] * len(cues))
    ffmpeg = program("ffmpeg")
    listen(clip(ffmpeg, tmp_path / "mute.webm", "-an"), "mute.webm: has no audio track")
    listen(video, "Heard 2 of 2 cues in clip.webm; 2 changed")
    listen(clip(ffmpeg, tmp_path / "b.webm", sound="sine"), "in b.webm; 0 changed")
    expect(page.locator(".notice.problem")).to_contain_text("mute.webm")


def test_a_picture_that_cannot_be_shown_still_gives_its_frame(page, program, tmp_path):
    give(page, TALK, clip(program("ffmpeg"), tmp_path / "phone.mov", "-c:v", "prores"))
    expect(page.locator("#unseen")).to_contain_text("cannot show the picture of phone.mov")
    assert b"PlayResY: 320" in download(page, "Save ASS").path().read_bytes()


def test_files_open_together_or_not_at_all(page, video):
    give(page, TALK)
    expect_cues(page, ANGRY, PLAIN)
    for files, words in [
        ([video, file("bad.srt", "Dear diary")], "bad.srt: holds no timed cues"),
        ([file("new.srt", srt((0, 2, "New"))), file("bad.mp4", "?")], "bad.mp4: is not audio"),
        ([TALK, file("two.srt", "")], "choose one subtitle file at a time"),
        ([file("still.png", "?", "image/png")], "still.png: is a picture"),
    ]:
        give(page, *files)
        expect(page.locator("#notice")).to_contain_text(words)
        expect(page.locator("#video-name")).to_be_empty()
        expect_cues(page, ANGRY, PLAIN)


def test_a_look_is_shown_saved_as_a_house_style_and_loaded(page):
    give(page, TALK)
    page.get_by_label("Size").fill("70")
    page.get_by_label("Colour").fill("#00ffff")
    page.get_by_label("Position").select_option("top")
    page.get_by_label("Box").check()
    page.get_by_label("Highlight words").check()
    expect(page.locator(".caption")).to_have_css("color", "rgb(0, 255, 255)")
    expect(page.locator(".caption .run").first).to_have_css("color", "rgb(255, 225, 0)")
    text = download(page, "Save house style").path().read_text("utf-8")
    look = {"size": 70, "colour": "#00ffff", "position": "top", "box": True, "highlight": True}
    assert HouseStyle.parse(text).look.settings() == look
    give(page, file("next.srt", srt((0, 3, PLAIN))))
    expect(page.get_by_label("Box")).not_to_be_checked()
    give(page, file("house.json", json.dumps(json.loads(text) | {"palette": {"neutral": "Lora"}})))
    expect(page.locator("#font-0")).to_have_text("Lora")
    assert draft(page)["look"] == look | {"frame": [1920, 1080]}


def test_sensitivity_spares_only_what_the_user_set(page):
    give(page, TALK)
    expect(page.get_by_label("Emotion of cue 1")).to_have_value("angry")
    page.get_by_label("Emotion of cue 2").select_option("sad")
    page.get_by_label("Sensitivity").select_option("never")
    expect(page.get_by_label("Emotion of cue 1")).to_have_value("neutral")
    expect(page.get_by_label("Emotion of cue 2")).to_have_value("sad")
    page.reload()
    expect(page.get_by_label("Sensitivity")).to_have_value("never")
    click(page, "Insert")
    page.keyboard.type(ANGRY)
    assert [cue["origin"]["role"] for cue in draft(page)["cues"]] == ["neutral", "neutral", "sad"]


def test_bold_is_shown_as_slight_as_players_draw_it(page):
    give(page, file("bold.srt", srt((0, 3, "The <b>door</b> is open."))))
    plain, bold = page.locator(".caption .run").first, page.locator(".caption .b")
    expect(bold).to_have_css("font-weight", "400")
    stroke = "(run) => parseFloat(getComputedStyle(run).webkitTextStrokeWidth)"
    assert 0 < bold.evaluate(stroke) - plain.evaluate(stroke) < 1


def test_dark_words_get_the_light_outline_that_players_draw(page):
    give(page, file("dark.srt", srt((0, 3, 'The <font color="#000080">door</font> is open.'))))
    plain, dark = (page.locator(".caption .run", has_text=word) for word in ("The", "door"))
    expect(plain).to_have_css("text-shadow", re.compile(r"^rgb\(0, 0, 0\)"))
    expect(dark).to_have_css("text-shadow", re.compile(r"^rgb\(255, 255, 255\)"))


def test_a_reload_asks_for_the_video_again(page, video):
    give(page, TALK, video)
    expect(page.locator("#video-name")).to_have_text("clip.webm")
    page.wait_for_function("async () => (await import('/static/kept.js')).isSafe()")
    page.reload()
    with page.expect_file_chooser() as asked:
        click(page, "Add clip.webm again to see it")
    asked.value.set_files([video])
    expect(page.locator("#again")).to_be_hidden()
    expect(page.locator("video")).to_have_js_property("videoWidth", 180)


def test_an_encoding_that_was_guessed_or_cannot_be_told_is_chosen_from_a_menu(page):
    give(page, file("cafe.srt", srt((0, 2, "That café again.")).encode("cp1252")))
    expect_cues(page, "That café again.")
    page.get_by_label("Encoding").select_option("windows-1251")
    expect_cues(page, "That cafй again.")
    give(page, file("kyoto.srt", srt((0, 2, "We met in 京都.")).encode("euc-jp")))
    expect(page.locator(".notice.problem")).to_contain_text("name its encoding here")
    for offered in page.get_by_label("Encoding").locator("option").all()[1:]:
        codecs.lookup(offered.get_attribute("value"))
    page.get_by_label("Encoding").select_option("euc-jp")
    expect_cues(page, "We met in 京都.")
    expect(page.locator(".notice.problem")).to_have_count(0)


def test_webvtt_says_that_it_must_be_served(page):
    give(page, TALK)
    archive = zipfile.ZipFile(download(page, "Save WebVTT").path())
    assert b"web server" in archive.read("README.txt")
    expect(page.locator("#notice")).to_contain_text("opened from disk")


@pytest.fixture
def small_catalogue(tmp_path, foundry, monkeypatch):
    """In place of the bundled one, so that the library knows no address but a loopback one."""
    (tmp_path / "lora.woff2").write_bytes(real_font("lora"))
    free = {"tags": HAPPY, "license": "OFL-1.1", "commercial": True}
    near = {"name": "Lora", "files": [{"path": "lora.woff2"}], **free}
    far = {"name": "Far Away", "files": [{"url": f"{foundry.origin}/far.ttf"}], **free}
    monkeypatch.setattr(sourcefiles, "CATALOGUE", indexed(tmp_path, near, far))


@pytest.mark.parametrize("in_a_folder", [False, True])
def test_the_picker_downloads_a_font_by_its_name(visit, small_catalogue, in_a_folder):
    with serving(sourcefiles.CATALOGUE if in_a_folder else None) as client:
        page = visit(client, "/captions")
        give(page, TALK)
        page.get_by_role("button", name="Font of cue 2").click()
        page.get_by_label("A look or a font's name").fill("far away")
        expect(page.locator(".choice").first).to_have_accessible_name("Download: Far Away")
        click(page, "Download: Far Away")
        expect(page.locator("#font-1")).to_have_text("Far Away · pinned")
        assert b"subset of Far Away" in download(page, "Save ASS").path().read_bytes()
