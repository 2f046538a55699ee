"""Search beside scoring every font, batches beside a loop, the cold command, and indexing.

python -m benchmarks.search DATA [--million] [--table TABLE] [--size SIZE] [--keep FOLDER]

All times are processor time.
"""

import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping
from enum import StrEnum
from functools import partial
from pathlib import Path
from statistics import median
from timeit import Timer
from typing import Annotated

import typer

from benchmarks.exhaustive import exhaustive_index
from benchmarks.timing import FONTSEARCH, duration, heading, row, run
from fontsearch import Index, Query, Vectors
from fontsearch.indexing.arrays import Settings
from fontsearch.indexing.build import write_index
from fontsearch.indexing.index_format import holds_index
from fontsearch.indexing.sourcefiles import CATALOGUE
from fontsearch.search import Hit

EMOTIONS = ["happy", "angry", "sad", "fearful", "surprised", "disgusted", "calm", "neutral"]
DEMO = ["query", "--emotion", "happy=0.7,sad=0.3", "--phrase", "fish dish"]
IMPORTS = [sys.executable, "-c", "import numpy, typer, rich.table"]
BRIEFS = {
    "The README's query": ("happy=0.7,sad=0.3", "fish dish"),
    "Typos": (None, "a vintge weding invitaton with flourishs for a giraff"),
    "A misspelt name": (None, "Montserat"),
    "Like X": (None, "like Helvetica but bolder"),
    "Three typefaces": (None, "like Lora or Futura, not Comic Sans"),
    "Japanese": (None, "高級な和菓子屋のロゴ"),
    "Fifty words": (
        None,
        "I need a warm, trustworthy font for the menu of a small family bakery in the 1950s, not "
        "too cute, that stays legible at small sizes. It should feel hand made and a little "
        "nostalgic, something like Cooper Black, and sit well beside the old photos on our wall",
    ),
    "A message of six sentences": (
        None,
        "Hi! We're opening a climbing gym in an old foundry in May. The walls, the shirts and the "
        "website all need one font. We want it tough but welcoming, since half our members are "
        "children. The flyers are in Impact now and we hate it. Nothing too military, please.",
    ),
}


class Table(StrEnum):
    BRIEFS = "briefs"
    SEARCH = "search"
    BATCHES = "batches"
    COLD = "cold"


class Size(StrEnum):
    CATALOGUE = "catalogue"
    FIVE = "five"
    SITE = "site"
    HUNDRED_THOUSAND = "100k"
    MILLION = "million"


LABELS = dict(
    zip(
        Size,
        ["Catalogue", "Catalogue five times over", "1001 Fonts", *["Synthetic"] * 2],
        strict=True,
    )
)
SYNTHETIC = {Size.HUNDRED_THOUSAND: 100_000, Size.MILLION: 1_200_000}


def everyday_words() -> list[str]:
    """Frequent words of the bundled vectors, past the function words."""
    return [word for word in Vectors.open().spellings[300:4000] if word.isalpha() and len(word) > 3]


def varied_queries(count: int) -> list[Query]:
    """One to three emotions at random weights, and a phrase of one to three everyday words."""
    chance, words = random.Random(count), everyday_words()
    return [
        Query(
            {word: chance.random() for word in chance.sample(EMOTIONS, chance.randint(1, 3))},
            " ".join(chance.sample(words, chance.randint(1, 3))),
        )
        for _ in range(count)
    ]


def write_synthetic(real: Path, fonts: int, path: Path) -> Path:
    """Each has half the tags of one real font and half those of another."""
    chance = random.Random(0)
    tags = [font["tags"] for font in json.loads(real.read_bytes())]
    with path.open("w", encoding="utf-8") as file:
        for number in range(fonts):
            mixed = [
                tag for each in chance.sample(tags, 2) for tag in each if chance.random() < 0.55
            ]
            file.write(json.dumps({"name": f"Font {number}", "tags": mixed}) + "\n")
    return path


def with_looks(folder: Path) -> Path:
    """As large as a crawl with its files, in which every font has predicted tags."""
    chance, fonts = random.Random(0), []
    for copy in range(5):
        for font in Index.open(CATALOGUE):
            font.id, font.name = f"{font.id}-{copy}", f"{chance.getrandbits(32):x}"
            for look in (file.look for file in font.files if file.look):
                look.tags = {tag: w * chance.uniform(0.85, 1) for tag, w in look.tags.items()}
                chance.shuffle(look.vector)
            fonts.append(font)
    write_index(fonts, folder, Settings(), "copies")
    return folder


def loop(index: Index, queries: list[Query], method: str) -> list[list[Hit]]:
    return [index.search(*query, method=method) for query in queries]


def processor_time() -> float:
    """Of this process, with all its threads, and of the commands that it has run."""
    import resource  # Windows has none, and the tests import this module there too.

    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def race(rivals: Mapping[str, Callable[[], object]], rounds: int) -> list[float]:
    """Each one's median processor time. They take turns, so that a busy spell slows all alike."""
    timers = [Timer(work, timer=processor_time) for work in rivals.values()]
    turns = [[timer.timeit(1) for timer in timers] for _ in range(rounds)]
    return [median(each) for each in zip(*turns, strict=True)]


def compare(label: str, folder: Path) -> None:
    ours = Index.open(folder)
    queries = varied_queries(count := 100 if len(ours) > 50_000 else 300)
    rivals = {"ours": ours, **{str(way): exhaustive_index(folder, way) for way in (True, False)}}
    for method in ("default", "paper"):
        work = {name: partial(loop, index, queries, method) for name, index in rivals.items()}
        found, expected = (
            [[hit.font.id for hit in hits] for hits in work[name]()] for name in ("ours", "True")
        )
        same = sum(a == b for a, b in zip(found, expected, strict=True))
        # Sorting a million fonts' tags is slow, and takes as long for any query.
        counts = [count, count, count // 10 if len(ours) > 500_000 else count]
        work["False"] = partial(loop, rivals["False"], queries[: counts[2]], method)
        mine, *others = (seconds / n for seconds, n in zip(race(work, 5), counts, strict=True))
        theirs = (f"{duration(seconds)} | {seconds / mine:.1f}×" for seconds in others)
        row(
            f"{label}, {len(ours):,} fonts, {method}", duration(mine), *theirs, f"{same} of {count}"
        )


def batches(label: str, folder: Path) -> None:
    queries, index = varied_queries(1000), Index.open(folder)
    for method in ("default", "paper"):
        together = partial(index.search_many, queries, method=method)
        many, looped = race({"many": together, "loop": partial(loop, index, queries, method)}, 3)
        row(f"{label}, {method}", duration(many), duration(looped), f"{looped / many:.1f}×")


def cold(arguments: list[str]) -> list[str]:
    """A fresh command's time, its ratio to the imports alone, and its peak memory."""
    commands = {"query": [*FONTSEARCH, "query", *arguments], "imports": IMPORTS}
    # As the command does for itself; idle threads would add to the imports' time alone.
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    start = partial(subprocess.run, capture_output=True, check=True, env=environment)
    megabytes = run(commands["query"]).megabytes
    mine, floor = race({name: partial(start, each) for name, each in commands.items()}, 7)
    return [duration(mine), f"{mine / floor:.2f}", f"{megabytes:.0f} MB"]


def warm(index: Index, emotion: str | None, phrase: str) -> float:
    """With nothing remembered of the typefaces that it names."""

    def search() -> None:
        index._default.requests._references._of.cache_clear()
        index.search(emotion, phrase)

    return race({"search": search}, 51)[0]


def briefs() -> None:
    index = Index.open(CATALOGUE)
    for label, (emotion, phrase) in BRIEFS.items():
        arguments = [*["--emotion", emotion or ""] * bool(emotion), "--phrase", phrase]
        row(label, *cold(arguments), duration(warm(index, emotion, phrase)))


def built(data: Path, size: Size, keep: Path) -> Path:
    """The folder of that index. One that an earlier run kept is used again."""
    folder = CATALOGUE if size == "catalogue" else keep / size
    if holds_index(folder):
        return folder
    if size == "five":
        return with_looks(folder)
    table = data / "font-tags/1001fonts-2019.json"
    with tempfile.TemporaryDirectory() as scratch:
        if size in SYNTHETIC:
            table = write_synthetic(table, SYNTHETIC[size], Path(scratch, "fonts.jsonl"))
        start = processor_time()
        megabytes = run([*FONTSEARCH, "index", table, "--out", folder]).megabytes
    print(f"`index`, {size}: {duration(processor_time() - start)}, {megabytes:,.0f} MB")
    return folder


def main(
    data: Path,
    million: bool = False,
    table: Annotated[Table | None, typer.Option(help="Print only this table.")] = None,
    size: Annotated[Size | None, typer.Option(help="Use only this index.")] = None,
    keep: Annotated[Path | None, typer.Option(help="Keep the indexes here for next time.")] = None,
) -> None:
    sizes = [size] if size else [each for each in Size if million or each != "million"]
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["FONTSEARCH_HOME"] = scratch
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        if table in (None, "briefs"):
            heading("Brief", "Cold", "Ratio to the imports alone", "Peak memory", "Warm")
            briefs()
        if table == "briefs":
            return
        folders = {each: built(data, each, keep or Path(scratch)) for each in sizes}
        if table in (None, "search"):
            heading(
                "One search", "Ours", "By columns", "Ratio", "By buckets", "Ratio", "Same top 10"
            )
            for each, folder in folders.items():
                compare(LABELS[each], folder)
        if table in (None, "batches"):
            heading("1,000 queries", "`search_many`", "Loop", "Ratio")
            for each, folder in folders.items():
                batches(f"{LABELS[each]}, {len(Index.open(folder)):,} fonts", folder)
        if table in (None, "cold"):
            heading("Cold `query`", "Time", "Ratio to the imports alone", "Peak memory")
            for each, folder in folders.items():
                label = f"{LABELS[each]}, {len(Index.open(folder)):,} fonts"
                row(label, *cold([*DEMO[1:], "--index", str(folder)]))


if __name__ == "__main__":
    typer.run(main)
