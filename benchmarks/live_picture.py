"""Remake docs/images/live.png: python -m benchmarks.live_picture

The lines are written here and judged by their words. The fonts and the page are the overlay's own.
"""

import shutil
from pathlib import Path

import numpy as np
from playwright.sync_api import sync_playwright

from fontsearch.captions.cue import Cue
from fontsearch.captions.look import Look
from fontsearch.captions.settings import Settings
from fontsearch.languages import language
from fontsearch.live.captioner import Update
from fontsearch.live.stylist import Stylist
from fontsearch.progress import SILENT
from fontsearch.speech.emotion import Listener
from fontsearch.web import overlay, server

LINES = ["The results came in this morning.", "And we won, I am so happy!", "Let me show you how"]
# Stands for the picture that shows through.
CHECKS = "repeating-conic-gradient(#46607c 0 25%, #506a86 0 50%) 0 0 / 50px 50px"


def main() -> None:
    stylist, english = Stylist(Settings(), Listener("en"), SILENT), language("en")
    *settled, last = (Cue(start=n, end=n + 1, lines=[text]) for n, text in enumerate(LINES))
    styled = [stylist.settle(cue, english, np.zeros(0, np.float32)) for cue in settled]
    board = overlay.Board(Look(position="middle"))
    board.show(Update(styled, stylist.preview(last, english)))
    with (
        server.listen("127.0.0.1", 0) as listener,
        overlay.serving(board, listener),
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1280, "height": 720})
        page.goto(f"{server.address_of(listener)}?lines=3")
        page.wait_for_selector(".row")
        page.evaluate("checks => { document.body.style.background = checks }", CHECKS)
        page.evaluate("Promise.all([...document.fonts].map((font) => font.loaded))")
        path = Path(__file__).parents[1] / "docs/images/live.png"
        page.screenshot(path=path, clip={"x": 240, "y": 235, "width": 800, "height": 250})


if __name__ == "__main__":
    main()
