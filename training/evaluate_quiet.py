"""How calm captions are to watch: the share of a talk's cues that stay in the quiet font.

python -m training.evaluate_quiet DATA
"""

import argparse
from itertools import pairwise
from pathlib import Path

from fontsearch.captions import Cue, read_cues, style_cues


def report(name: str, cues: list[Cue], quiet: str | None) -> None:
    fonts = [cue.font for cue in cues]
    changes = sum(before != after for before, after in pairwise(fonts))
    minutes = (cues[-1].end - cues[0].start) / 60
    share = fonts.count(quiet) / len(fonts)
    print(f"| {name} | {len(cues)} | {share:.1%} | {len(set(fonts))} | {changes / minutes:.1f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    print("| Talk | Cues | In the quiet font | Fonts | Changes a minute |\n|---|---|---|---|---|")
    for path in sorted((parser.parse_args().data / "subtitle-files" / "talks").glob("*.srt")):
        cues = style_cues(read_cues(path))
        quiet = next(cue.font for cue in cues if cue.origin and cue.origin.role == "neutral")
        report(path.stem, cues, quiet)
        report(f"{path.stem}, `--every-cue`", style_cues(cues, every_cue=True), quiet)


if __name__ == "__main__":
    main()
