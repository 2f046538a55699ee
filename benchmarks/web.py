"""The search endpoint beside an empty one on the same server, and how soon the page repaints.

python -m benchmarks.web [--index DIR] [--seconds 3] [--rounds 3]

Needs wrk and chromium on PATH. The server runs in a process of its own, on a loopback port.
"""

import argparse
import os
import random
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlencode

from playwright.sync_api import sync_playwright

CONNECTIONS = 50
EMOTIONS = ["happy", "sad", "angry", "calm", "fearful", "surprised", "playful", "elegant"]
NOUNS = """fish dish wedding ghost story summer festival coffee shop space station birthday party
    winter night river bank robot circus garden letter battle candy ocean school library storm
    castle jazz desert pirate bakery funeral carnival forest engine lullaby harbour museum"""
CHROMIUM_FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]

# wrk asks for each line of a file in turn.
WRK_SCRIPT = """
local paths, at = {}, 0
function init(args) for line in io.lines(args[1]) do paths[#paths + 1] = line end end
function request() at = at % #paths + 1; return wrk.format("GET", paths[at]) end
"""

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


class Load(NamedTuple):
    rate: float
    errors: int
    cpu: float | None
    """The server's microseconds for one request, where the system tells."""


@contextmanager
def running(index: str | None) -> Iterator[tuple[str, int]]:
    command = [sys.executable, "-m", "fontsearch", "serve", "--port", "0", "--no-open"]
    command += ["--index", index] if index else []
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            found = re.search(r"http://[^/]+", server.stdout.readline() if server.stdout else "")
            if not found:
                sys.exit("the server did not start")
            yield found[0], server.pid
        finally:
            server.terminate()


def cpu_seconds(pid: int) -> float | None:
    if not (stat := Path(f"/proc/{pid}/stat")).exists():
        return None
    user, system = stat.read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def load(address: str, pid: int, paths: list[str], seconds: int) -> Load:
    with tempfile.TemporaryDirectory() as folder:
        (script := Path(folder, "paths.lua")).write_text(WRK_SCRIPT)
        (listed := Path(folder, "paths.txt")).write_text("\n".join(paths))
        options = ["-t1", f"-c{CONNECTIONS}", f"-d{seconds}s", "-s", str(script)]
        before = cpu_seconds(pid)
        report = subprocess.check_output(["wrk", *options, address, "--", str(listed)], text=True)
        after = cpu_seconds(pid)
    requests = int(re.findall(r"(\d+) requests in", report)[0])
    failures = " ".join(re.findall(r"(?:Socket errors|responses): (.*)", report))
    return Load(
        float(re.findall(r"Requests/sec:\s*([\d.]+)", report)[0]),
        sum(map(int, re.findall(r"\d+", failures))),
        None if before is None or after is None else (after - before) / requests * 1e6,
    )


def fresh_queries(chance: random.Random, with_phrase: bool, count: int = 40_000) -> list[str]:
    """Weights of six digits, so that no query comes twice."""
    queries = []
    for _ in range(count):
        weights = (f"{word}={chance.uniform(0.1, 1):.6f}" for word in chance.sample(EMOTIONS, 2))
        phrase = " ".join(chance.sample(NOUNS.split(), 2 * with_phrase))
        queries.append("/api/search?" + urlencode({"emotion": ",".join(weights), "phrase": phrase}))
    return queries


def measure_rates(address: str, pid: int, seconds: int, rounds: int) -> None:
    chance = random.Random(0)
    runs: dict[str, list[Load]] = {}
    repeated = fresh_queries(chance, True, 100)
    load(address, pid, repeated, 1)
    for _ in range(rounds):
        workloads = {
            "empty endpoint": ["/api/ping"],
            "search, 100 queries repeated": repeated,
            "search, new emotions each time": fresh_queries(chance, False),
            "search, new emotions and phrase": fresh_queries(chance, True),
        }
        for name, paths in workloads.items():
            runs.setdefault(name, []).append(load(address, pid, paths, seconds))
    empty = statistics.median(each.rate for each in runs["empty endpoint"])
    print(f"{CONNECTIONS} connections, median of {rounds} runs of {seconds} s")
    print(f"{'':34}{'requests/s':>11}{'of empty':>10}{'CPU µs':>8}{'errors':>8}")
    for name, loads in runs.items():
        rate = statistics.median(each.rate for each in loads)
        cpu = statistics.median(each.cpu or float("nan") for each in loads)
        errors = sum(each.errors for each in loads)
        print(f"{name:34}{rate:11,.0f}{rate / empty:10.2f}{cpu:8.0f}{errors:8}")


def measure_repaints(address: str, moves: int = 60) -> None:
    chance = random.Random(0)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=CHROMIUM_FLAGS
        )
        print(f"\nA slider jumps to a random place {moves} times; 24 results at 1440x900, in ms")
        print(f"{'':34}{'median':>8}{'95%':>8}{'worst':>8}")
        for name, start in {"all fonts": "", "on disk": "?emotion=happy&on_disk=true"}.items():
            page = browser.new_page(viewport={"width": 1440, "height": 900})
            page.goto(f"{address}/{start}", wait_until="networkidle")
            jumps = (
                [chance.randrange(len(EMOTIONS)), chance.randint(1, 100)] for _ in range(moves)
            )
            times = [page.evaluate(MOVE_SLIDER, jump) for jump in jumps]
            for stage, column in zip(
                ("repaint", "fonts loaded"), zip(*times, strict=True), strict=True
            ):
                middle, high = statistics.median(column), statistics.quantiles(column, n=20)[-1]
                print(f"{f'{name}: {stage}':34}{middle:8.0f}{high:8.0f}{max(column):8.0f}")
            page.close()
        browser.close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--index")
    parser.add_argument("--seconds", type=int, default=3)
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    with running(options.index) as (address, pid):
        measure_rates(address, pid, options.seconds, options.rounds)
        measure_repaints(address)


if __name__ == "__main__":
    main()
