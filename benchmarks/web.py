"""How soon the page repaints after a slider moves. The aim is 100 ms.

python -m benchmarks.web [--index DIR]

Needs chromium on PATH. The server runs in a process of its own, on a loopback port.
"""

import argparse
import random
import shutil
import statistics
from collections.abc import Iterator
from contextlib import contextmanager

from playwright.sync_api import Browser, sync_playwright

from benchmarks.timing import server

SLIDERS = 8
STARTS = {
    "all fonts": "?emotion=happy",
    "on disk": "?emotion=happy&on_disk=true",
    "own text": "?emotion=happy&text=Fish+and+chips",
}
CHROMIUM_FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]

# From the input event to the end of the first frame with the new results in it, and then to the
# end of the first in which every font among them has loaded.
MOVE_SLIDER = """async ([position, value]) => {
  const painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  const redrawn = new Promise((done) =>
    new MutationObserver((_, watcher) => done(watcher.disconnect()))
      .observe(document.getElementById("title"), { childList: true }));
  const slider = document.querySelectorAll("#sliders input")[position];
  const began = performance.now();
  slider.value = value;
  slider.dispatchEvent(new Event("input"));
  await redrawn;
  await painted();
  const first = performance.now() - began;
  while (document.querySelector(".live.loading")) await painted();
  return [first, performance.now() - began];
}"""


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        program = shutil.which("chromium")
        yield playwright.chromium.launch(executable_path=program, args=CHROMIUM_FLAGS)


def measure_repaints(address: str, moves: int = 60) -> None:
    chance = random.Random(0)
    with chromium() as browser:
        print(f"A slider jumps to a random place {moves} times; 24 results at 1440x900, in ms")
        print(f"{'':34}{'median':>8}{'95%':>8}{'worst':>8}")
        for name, start in STARTS.items():
            page = browser.new_page(viewport={"width": 1440, "height": 900})
            page.goto(f"{address}/{start}", wait_until="networkidle")
            jumps = ([chance.randrange(SLIDERS), chance.randint(1, 100)] for _ in range(moves))
            times = [page.evaluate(MOVE_SLIDER, jump) for jump in jumps]
            for stage, column in zip(
                ("repaint", "fonts loaded"), zip(*times, strict=True), strict=True
            ):
                middle, high = statistics.median(column), statistics.quantiles(column, n=20)[-1]
                print(f"{f'{name}: {stage}':34}{middle:8.0f}{high:8.0f}{max(column):8.0f}")
            page.close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--index")
    index = parser.parse_args().index
    with server(*["--index", index] if index else []) as (address, _):
        measure_repaints(address)


if __name__ == "__main__":
    main()
