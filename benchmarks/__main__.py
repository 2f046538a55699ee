"""Run every benchmark in turn: python -m benchmarks DATA CACHE [--million]

It needs Linux, the `all`, `dev` and `train` extras, ffmpeg and chromium.
"""

import subprocess
import sys
from pathlib import Path

import typer


def runs(data: Path, cache: Path, million: bool) -> list[tuple[object, ...]]:
    """Each module, with the arguments that docs/figures.md gives."""
    return [
        ("search", data, *["--million"] * million),
        ("crawl", data),
        ("web",),
        ("captions", data),
        ("speech", data),
        ("speech", data, "--series"),
        ("live", data),
        ("live_memory", data),
        ("linebreak", data),
        ("interfaces", data),
        ("limits",),
        ("licences", cache),
    ]


def main(data: Path, cache: Path, million: bool = False) -> None:
    for name, *arguments in runs(data, cache, million):
        print(f"\n## {name}", flush=True)
        command = [sys.executable, "-m", f"benchmarks.{name}", *map(str, arguments)]
        subprocess.run(command, check=True)


if __name__ == "__main__":
    typer.run(main)
