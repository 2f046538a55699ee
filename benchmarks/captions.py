"""`fontsearch caption` on subtitle files, each case as a ratio to its baseline in the same run.

python -m benchmarks.captions DATA_FOLDER [--rounds 3] [--only files|series]

1,000 cues to ASS are set beside pysubs2 converting the same file, with no emotion and no fonts. Ten
short episodes in one call are set beside ten calls. Each run is a fresh process with an empty
library, so imports and model loading count. Unset PYTHONDONTWRITEBYTECODE, or compiling does too.
"""

import argparse
import gzip
import json
import sys
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.timing import FONTSEARCH, duration, heading, row, run
from fontsearch.captions import Cue, read_cues, write_cues

CUES = 1000
EPISODES, EPISODE_CUES = 10, 50
FLOOR = "import sys, pysubs2; pysubs2.load(sys.argv[1]).save(sys.argv[2])"


def talk_lines(folder: Path) -> Iterator[list[str]]:
    for path in sorted(folder.glob("*.jsonl.gz")):
        for talk in gzip.decompress(path.read_bytes()).splitlines():
            yield from (cue["lines"] for cue in json.loads(talk)["cues"])


def write_srt(path: Path, texts: list[list[str]]) -> Path:
    write_cues([Cue(start=3 * n, end=3 * n + 3, lines=each) for n, each in enumerate(texts)], path)
    return path


def time_files(data: Path, lecture: list[Cue], folder: Path, rounds: int) -> None:
    inputs = {
        "English lecture": [cue.lines for cue in lecture[:CUES]],
        "the same, each cue on one line": [[cue.text] for cue in lecture[:CUES]],
        "Japanese talks": list(islice(talk_lines(data / "line-breaks" / "ja"), CUES)),
    }
    heading(f"{CUES:,} cues to ASS", "Time", "Peak memory", "pysubs2", "Ratio")
    for name, texts in inputs.items():
        source = write_srt(folder / "talk.srt", texts)
        ours = [*FONTSEARCH, "caption", source, "--out", folder / "talk.ass"]
        floor = [sys.executable, "-c", FLOOR, source, folder / "plain.ass"]
        costs = [(*run(ours, folder / "home"), run(floor).seconds) for _ in range(rounds)]
        seconds, megabytes, plain = map(median, zip(*costs, strict=True))
        ratio = f"{seconds / plain:.1f}"
        row(name, duration(seconds), f"{megabytes:.0f} MB", duration(plain), ratio)


def time_series(lecture: list[Cue], folder: Path) -> None:
    cues = iter(lecture)
    sources = [
        write_srt(folder / f"ep{n}.srt", [cue.lines for cue in islice(cues, EPISODE_CUES)])
        for n in range(EPISODES)
    ]

    def seconds(*arguments: object) -> float:
        return run([*FONTSEARCH, "caption", *arguments], folder / "home").seconds

    apart = sum(seconds(source, "--out", source.with_suffix(".ass")) for source in sources)
    together = seconds(*sources, "--out", folder / "series" / "{name}.ass")
    heading("Episodes to ASS", "One call", "A call each", "Ratio")
    ratio = f"{together / apart:.2f}"
    row(f"{EPISODES} of {EPISODE_CUES} cues", duration(together), duration(apart), ratio)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--only", choices=["files", "series"])
    options = parser.parse_args()
    talks = options.data / "subtitle-files" / "talks"
    lecture = read_cues(talks / "en-neuroscience-of-emotions.srt")
    with TemporaryDirectory() as scratch:
        if options.only != "series":
            time_files(options.data, lecture, Path(scratch), options.rounds)
        if options.only != "files":
            time_series(lecture, Path(scratch))


if __name__ == "__main__":
    main()
