"""The `download` command."""

from pathlib import Path
from typing import Annotated

import typer

from fontsearch.cli.console import note, printable
from fontsearch.cli.options import IndexOption, Overwrite, open_index
from fontsearch.cli.reporter import TerminalReporter
from fontsearch.errors import FontsearchError, UsageError

commands = typer.Typer()


@commands.command()
def download(
    fonts: Annotated[list[str], typer.Argument(metavar="FONT...", help="Names or ids.")],
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Put the files and licences here, not in the library."),
    ] = None,
    index: IndexOption = None,
    overwrite: Overwrite = False,
) -> None:
    """Fetch fonts from their addresses into the library, or into a folder."""
    from fontsearch.indexing.library import download_fonts

    if out and out.exists() and not out.is_dir():
        raise UsageError(f"{out}: is a file; name a folder")
    catalogue = open_index(index)
    found = (catalogue.find(name, to_download=True) for name in fonts)
    wanted = list({font.id: font for font in found}.values())
    arrived = download_fonts(
        wanted, lambda error: note(f"error: {error}"), TerminalReporter(), out, overwrite
    )
    for font in arrived.values():
        for file in font.files:
            if file.path:
                fields = (font.name, file.style, font.license or "licence not known", file.path)
                print("\t".join(map(printable, fields)))
    if failed := len(wanted) - len(arrived):
        raise FontsearchError(f"{failed} of {len(wanted)} fonts could not be downloaded; see above")
