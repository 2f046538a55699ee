"""`fontsearch caption` on SRT files of 1,000 cues. The target is ASS in under 3 seconds.

python -m benchmarks.captions DATA_FOLDER [--rounds 3]

Each run is a fresh process with an empty library, so imports and model loading count. The floor is
pysubs2 converting the same file to ASS, with no emotion and no fonts.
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
FLOOR = "import sys, pysubs2; pysubs2.load(sys.argv[1]).save(sys.argv[2])"


def talk_lines(folder: Path) -> Iterator[list[str]]:
    for path in sorted(folder.glob("*.jsonl.gz")):
        for talk in gzip.decompress(path.read_bytes()).splitlines():
            yield from (cue["lines"] for cue in json.loads(talk)["cues"])


def inputs(data: Path) -> dict[str, list[list[str]]]:
    lecture = read_cues(data / "subtitle-files" / "talks" / "en-neuroscience-of-emotions.srt")
    return {
        "English lecture": [cue.lines for cue in lecture[:CUES]],
        "the same, each cue on one line": [[cue.text] for cue in lecture[:CUES]],
        "Japanese talks": list(islice(talk_lines(data / "line-breaks" / "ja"), CUES)),
        "10 cues of the lecture": [cue.lines for cue in lecture[:10]],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    heading("Input", "Cues", "Command", "Time", "Peak memory")
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        source, out = folder / "talk.srt", folder / "talk.ass"
        caption = [*FONTSEARCH, "caption", source, "--out"]
        for number, (name, texts) in enumerate(inputs(arguments.data).items()):
            cues = [Cue(start=3 * n, end=3 * n + 3, lines=text) for n, text in enumerate(texts)]
            write_cues(cues, source)
            commands: dict[str, list[object]] = {"to ASS": [*caption, out]}
            if number == 0:
                commands["to ASS, `--every-cue`"] = [*caption, out, "--every-cue"]
                commands["to WebVTT"] = [*caption, folder / "talk.vtt"]
                commands["pysubs2, no styling"] = [sys.executable, "-c", FLOOR, source, out]
            for label, command in commands.items():
                costs = [run(command, folder / "home") for _ in range(arguments.rounds)]
                seconds, megabytes = map(median, zip(*costs, strict=True))
                row(name, len(cues), label, duration(seconds), f"{megabytes:.0f} MB")


if __name__ == "__main__":
    main()
