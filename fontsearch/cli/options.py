"""Options that several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from fontsearch.textfiles import check_encoding

if TYPE_CHECKING:
    from fontsearch.search import Index

IndexOption = Annotated[
    Path | None, typer.Option("--index", metavar="DIR", help="Use this index, not the library.")
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Overwrite = Annotated[
    bool, typer.Option("--overwrite", help="Replace a file that someone made or edited.")
]
Encoding = Annotated[
    str | None,
    typer.Option(
        metavar="NAME",
        callback=lambda name: name and check_encoding(name),
        help="The input's encoding, such as windows-1250. By default it is detected.",
    ),
]


def open_index(path: Path | None) -> "Index":
    from fontsearch.search import Index

    return Index.open(path)
