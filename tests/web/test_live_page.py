"""The Live view and the overlay in Chromium, with a file as its microphone."""

import subprocess

import pytest
from playwright.sync_api import expect, sync_playwright

from fontsearch.captions.look import Look
from fontsearch.live import captioner
from fontsearch.live.captioner import Update
from fontsearch.speech import WhisperTranscriber
from fontsearch.web import overlay, server
from tests.support.serving import serving
from tests.support.talks import styled

FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
FAKE = ["--use-fake-ui-for-media-stream", "--use-fake-device-for-media-stream"]
FONTS = "() => Promise.all([...document.fonts].map((font) => font.loaded.then((f) => f.status)))"

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser(program, shared, tmp_path_factory):
    clip = shared / "natural-speech/librispeech-test/1688-142285-0003.opus"
    wav = tmp_path_factory.mktemp("microphone") / "speech.wav"
    padded = ["-af", "adelay=1000,apad=pad_dur=2"]
    subprocess.run([program("ffmpeg"), "-v", "error", "-i", clip, *padded, wav], check=True)
    flags = [*FLAGS, *FAKE, f"--use-file-for-fake-audio-capture={wav}"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program("chromium"), args=flags)


@pytest.fixture
def page(browser):
    faults = []
    with browser.new_page() as page:
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda m: "Content Security" in m.text and faults.append(m.text))
        yield page
    assert faults == []


def test_the_microphone_is_captioned_and_the_talk_saved(page, monkeypatch):
    monkeypatch.setattr(captioner, "WhisperTranscriber", lambda: WhisperTranscriber("tiny"))
    with serving() as client:
        page.goto(f"{client.base_url}live")
        page.get_by_role("button", name="Start").click()
        expect(page.locator("#board .row").first).to_be_visible()
        expect(page.get_by_label("Language")).to_be_disabled()
        expect(page.locator("#said")).to_contain_text("himself")
        page.get_by_role("button", name="Stop").click()
        with page.expect_download() as saved:
            page.get_by_role("button", name="Save SRT").click()
        assert "himself" in saved.value.path().read_text()
        assert client.post("/api/live/stop?talk=other").status_code == 409
        assert client.post("/api/live/start?lang=xx-nothing").status_code == 400


def test_the_overlay_is_transparent_shows_text_as_text_and_reconnects(page):
    hostile = "<img src=x onerror=a()>"
    board = overlay.Board(Look(colour="yellow"))
    with server.listen("127.0.0.1", 0) as listener, overlay.serving(board, listener):
        port = listener.getsockname()[1]
        page.goto(server.address_of(listener))
        lines = [styled(text) for text in ("Gone.", hostile, "and then")]
        board.show(Update(lines[:2], lines[2]))
        expect(page.locator(".row")).to_have_text([hostile, "and then"])
        expect(page.locator(".row").first).to_have_css("color", "rgb(255, 255, 0)")
        for tag in ("html", "body"):
            expect(page.locator(tag)).to_have_css("background-color", "rgba(0, 0, 0, 0)")
        assert page.evaluate(FONTS) == ["loaded"]
    board = overlay.Board()
    board.show(Update([styled("Back again.")], None))
    with server.listen("127.0.0.1", port) as listener, overlay.serving(board, listener):
        expect(page.locator(".row")).to_have_text(["Back again."])
