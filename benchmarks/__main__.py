"""Time every command and public call, then run each comparison with its baseline.

python -m benchmarks DATA [--million]

Needs the `all`, `dev` and `train` extras, ffmpeg and chromium.
"""

import subprocess
import sys
from pathlib import Path

import typer


def main(data: Path, million: bool = False) -> None:
    parts: dict[str, list[object]] = {
        "interfaces": [data],
        "search": [data, *["--million"] * million],
        "crawl": [data],
        "linebreak": [data],
        "captions": [data],
        "speech": [data],
        "live": [data],
        "web": [],
    }
    for name, arguments in parts.items():
        print(f"\n## {name}", flush=True)
        subprocess.run(
            [sys.executable, "-m", f"benchmarks.{name}", *map(str, arguments)], check=True
        )


if __name__ == "__main__":
    typer.run(main)
