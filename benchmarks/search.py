"""Search beside scoring every font, batches beside a loop, the cold command, and indexing.

python -m benchmarks.search DATA [--million]
"""

import json
import random
import sys
import tempfile
from functools import partial
from pathlib import Path
from statistics import median

import typer

from benchmarks.exhaustive import exhaustive_index
from benchmarks.timing import FONTSEARCH, duration, heading, race, row, run
from fontsearch import Index, Query, Vectors
from fontsearch.indexing.arrays import Settings
from fontsearch.indexing.build import write_index
from fontsearch.indexing.sourcefiles import CATALOGUE
from fontsearch.search import Hit

EMOTIONS = ["happy", "angry", "sad", "fearful", "surprised", "disgusted", "calm", "neutral"]
DEMO = ["query", "--emotion", "happy=0.7,sad=0.3", "--phrase", "fish dish"]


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


def compare(label: str, folder: Path, count: int) -> None:
    queries, ours = varied_queries(count), Index.open(folder)
    rivals = {"ours": ours, **{str(way): exhaustive_index(folder, way) for way in (True, False)}}
    for method in ("default", "paper"):
        work = {name: partial(loop, index, queries, method) for name, index in rivals.items()}
        found, *others = ([[h.font.id for h in hits] for hits in each()] for each in work.values())
        same = sum(a == b for a, b in zip(found, others[0], strict=True))
        seconds = race(work, 3)
        mine = seconds.pop("ours") / count
        theirs = (f"{duration(s / count)} | {s / count / mine:.1f}×" for s in seconds.values())
        row(
            f"{label}, {len(ours):,} fonts, {method}", duration(mine), *theirs, f"{same} of {count}"
        )


def batches(label: str, folder: Path) -> None:
    queries, index = varied_queries(1000), Index.open(folder)
    for method in ("default", "paper"):
        seconds = race(
            {
                "many": partial(index.search_many, queries, method=method),
                "loop": partial(loop, index, queries, method),
            }
        )
        ratio = seconds["loop"] / seconds["many"]
        row(f"{label}, {method}", *map(duration, seconds.values()), f"{ratio:.1f}×")


def main(data: Path, million: bool = False) -> None:
    real = data / "font-tags/1001fonts-2019.json"
    with tempfile.TemporaryDirectory() as scratch:
        work = Path(scratch)
        tables = {"1001 Fonts": real}
        for fonts in (100_000, *[1_200_000] * million):
            tables[f"{fonts:,} synthetic"] = write_synthetic(real, fonts, work / f"{fonts}.jsonl")
        heading("`index`", "Time", "Peak memory")
        for label, table in tables.items():
            cost = run([*FONTSEARCH, "index", table, "--out", work / label])
            row(f"{label} records", duration(cost.seconds), f"{cost.megabytes:,.0f} MB")

        heading("One search", "Ours", "By columns", "Ratio", "By buckets", "Ratio", "Same top 10")
        compare("Catalogue", CATALOGUE, 300)
        for label in tables:
            compare(
                label.rpartition("0 ")[2].capitalize(),
                work / label,
                500 if label[:4] == "1001" else 100,
            )

        compare("Catalogue five times over", with_looks(work / "looks"), 200)

        heading("1,000 queries", "`search_many`", "Loop", "Ratio")
        batches("Catalogue", CATALOGUE)
        batches("1001 Fonts", work / "1001 Fonts")

        heading("Cold `query`", "Time", "Ratio to the imports alone", "Peak memory")
        imports = [sys.executable, "-c", "import numpy, typer, rich.table"]
        for label in ("Catalogue", *tables):
            command = [*FONTSEARCH, *DEMO, *["--index", work / label] * (label in tables)]
            pairs = [(run(command, work), run(imports)) for _ in range(9)]
            mine, floor = (median(pair[side].seconds for pair in pairs) for side in (0, 1))
            row(label, duration(mine), f"{mine / floor:.2f}", f"{pairs[0][0].megabytes:.0f} MB")


if __name__ == "__main__":
    typer.run(main)
