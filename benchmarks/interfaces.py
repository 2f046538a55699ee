"""Every command and public call, on a small input and on ten times the usual one.

python -m benchmarks.interfaces DATA

Usual here is 9,000 tagged fonts, a folder of 160 font files, ten results, an hour's talk as text,
and 500 cues. `crawl`, `serve` and captions from audio have benchmarks of their own.
"""

import json
import shutil
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from itertools import islice
from pathlib import Path

import typer

import fontsearch
from benchmarks.captions import talk_lines
from benchmarks.search import DEMO, varied_queries, write_synthetic
from benchmarks.timing import FONTSEARCH, duration, heading, race, row, run
from fontsearch import Index, LineBreaker, Vectors
from fontsearch.captions import Cue, write_cues
from tests.support.pages import made_up_families
from tests.support.site import Site

SIZES = {"small": (900, 16, 3, 100, 50), "large": (90_000, 1650, 100, 10_000, 5000)}
"""Records, font files, results, subtitle lines of text, and cues."""


def prepare(data: Path, work: Path, size: str, site: Site) -> None:
    records, files, results, lines, cues = SIZES[size]
    (work / "fonts").mkdir(parents=True)
    write_synthetic(data / "font-tags/1001fonts-2019.json", records, work / "table.jsonl")
    for path in sorted((data / "google-fonts/files").iterdir())[:files]:
        shutil.copy(path, work / "fonts")
    talks = list(islice(talk_lines(data / "line-breaks/en"), max(lines, cues)))
    text = " ".join(islice((line for cue in talks for line in cue), lines))
    (work / "talk.txt").write_text(text, encoding="utf-8")
    timed = [Cue(start=3 * n, end=3 * n + 3, lines=each) for n, each in enumerate(talks[:cues])]
    write_cues(timed, work / "talk.srt")
    remote = [
        {"name": f"r{n}", "tags": ["calm", "warm", "soft"], "files": [address]}
        for n, family in enumerate(site.families[:results])
        for address in [f"{site.origin}/download/{family.slug}.zip"]
    ]
    (work / "remote.json").write_text(json.dumps(remote), encoding="utf-8")
    run([*FONTSEARCH, "index", work / "remote.json", "--out", work / "remote"])


def commands(work: Path, size: str) -> dict[str, list[object]]:
    top, index = SIZES[size][2], ["--index", work / "index"]
    name = "Font 1"
    return {
        "index TABLE --out": ["index", work / "table.jsonl", "--out", work / "index"],
        "index FOLDER": ["index", work / "fonts"],
        "index FOLDER, again": ["index", work / "fonts"],
        "sources": ["sources"],
        "sources --remove": ["sources", "--remove", "fonts"],
        "query": [*DEMO, *index, "--top", top],
        "query --preview": [*DEMO, "--top", top, "--preview", work / "preview.png"],
        "similar": ["similar", name, *index, "--top", top],
        "tags WORD": ["tags", "gloomy", *index, "--top", top],
        "show": ["show", name, *index],
        "export": ["export", *index, "--out", work / "export.csv"],
        "download": ["download", *(f"r{n}" for n in range(top)), "--index", work / "remote"],
        "wrap": ["wrap", work / "talk.txt"],
        "wrap --whole": ["wrap", work / "talk.txt", "--whole"],
        "caption SRT to ASS": ["caption", work / "talk.srt", "--out", work / "talk.ass"],
    }


def calls(work: Path, size: str) -> dict[str, Callable[[], object]]:
    index, vectors, top = Index.open(work / "index"), Vectors.open(), SIZES[size][2]
    queries, words = varied_queries(10 * top), (work / "talk.txt").read_text("utf-8").split()

    def live() -> None:
        breaker = LineBreaker("en", 42)
        for word in words:
            breaker.feed(f"{word} ")
        breaker.flush()

    return {
        "Index.open": partial(Index.open, work / "index"),
        "search": partial(index.search, *queries[0], top=top),
        "search_many, 30 or 1,000 queries": partial(index.search_many, queries),
        "similar": partial(index.similar, "Font 1", top),
        "tags": partial(index.tags, "gloomy", top),
        "find": partial(index.find, "font 1"),
        "Vectors.open": Vectors.open,
        "similarity, 30 or 1,000 pairs": lambda: [
            vectors.similarity("happy", f"{query.phrase} day") for query in queries
        ],
        "LineBreaker.feed, word by word": live,
        "caption": partial(fontsearch.caption, work / "talk.srt", work / "talk.vtt"),
    }


def main(data: Path) -> None:
    files = sorted((data / "google-fonts/files").glob("l[aeo]*"))
    with (
        tempfile.TemporaryDirectory() as scratch,
        Site(made_up_families(100), font_files=files) as site,
    ):
        folders = {size: Path(scratch, size) for size in SIZES}
        for size, work in folders.items():
            prepare(data, work, size, site)
        heading("Command", "Small", "Peak memory", "Ten times the usual", "Peak memory")
        floor = run([sys.executable, "-c", "import numpy, typer, rich.table"])
        row(
            "Baseline: the imports alone",
            duration(floor.seconds),
            f"{floor.megabytes:.0f} MB",
            "",
            "",
        )
        planned = {size: commands(work, size) for size, work in folders.items()}
        for label in planned["small"]:
            costs = [run([*FONTSEARCH, *planned[s][label]], w / "home") for s, w in folders.items()]
            row(f"`{label}`", *(f"{duration(c.seconds)} | {c.megabytes:.0f} MB" for c in costs))
        heading("Call, warm", "Small", "Ten times the usual")
        small, large = (race(calls(work, size), 3) for size, work in folders.items())
        for label in small:
            row(f"`{label}`", duration(small[label]), duration(large[label]))


if __name__ == "__main__":
    typer.run(main)
