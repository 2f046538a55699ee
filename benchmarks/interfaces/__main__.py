"""Every command, Python call and HTTP endpoint, on a small input and on ten times the usual.

python -m benchmarks.interfaces DATA [--part PART] [--match TEXT] [--processor] [--keep FOLDER]

It prints the tables of docs/figures.md. It needs Linux and ffmpeg, and reaches only its own
servers, once Whisper is downloaded. A request to a language model is not timed.
"""

import os
import tempfile
from collections.abc import Callable, Iterable
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from benchmarks.interfaces import calls, commands, endpoints
from benchmarks.interfaces.inputs import LARGE, SMALL, Case, Inputs
from benchmarks.timing import heading, row
from tests.support.pages import made_up_families
from tests.support.site import Site

PARTS: dict[str, tuple[str, Callable[[Inputs], Iterable[Case]]]] = {
    "font-commands": ("Font commands", commands.fonts),
    "caption-commands": ("Caption commands", commands.captions),
    "font-calls": ("Font calls", calls.fonts),
    "caption-calls": ("Caption calls", calls.captions),
    "font-endpoints": ("Font endpoints", endpoints.fonts),
    "caption-endpoints": ("Caption endpoints", endpoints.captions),
}
Part = StrEnum("Part", {name: name for name in PARTS})  # type: ignore[misc]


def main(
    data: Path,
    part: Annotated[Part | None, typer.Option(help="Print only this table.")] = None,
    match: Annotated[str, typer.Option(help="Time only the rows with this in their name.")] = "",
    processor: Annotated[
        bool, typer.Option(help="Give processor time, for a busy machine.")
    ] = False,
    keep: Annotated[Path | None, typer.Option(help="Leave the inputs here, to profile.")] = None,
) -> None:
    files = sorted((data / "google-fonts/files").glob("l[aeo]*"))
    with (
        tempfile.TemporaryDirectory() as scratch,
        Site(made_up_families(LARGE.crawled), font_files=files) as site,
    ):
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ["FONTSEARCH_HOME"] = f"{scratch}/empty"
        os.environ["XDG_STATE_HOME"] = os.environ["XDG_DATA_HOME"] = scratch
        both = [
            Inputs(data.resolve(), size, (keep or Path(scratch)) / name, site.origin, processor)
            for name, size in {"small": SMALL, "large": LARGE}.items()
        ]
        for title, cases in [PARTS[part]] if part else PARTS.values():
            heading(title, "Input", "Small", "Peak memory", "Large", "Peak memory")
            for small, large in zip(*map(cases, both), strict=True):
                if match not in small.name:
                    continue
                if small.unit:
                    amounts = f"{small.amount:,} / {large.amount:,} {small.unit}"
                    row(small.name, amounts, *small.measure().cells, *large.measure().cells)
                else:
                    row(small.name, "", *small.measure().cells, "", "")


if __name__ == "__main__":
    typer.run(main)
