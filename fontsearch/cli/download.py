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
    install: Annotated[
        bool, typer.Option("--install", help="Put the files in your font folder, for all programs.")
    ] = False,
    style: Annotated[
        list[str] | None, typer.Option(help='Only these styles: regular,"bold italic",600')
    ] = None,
    index: IndexOption = None,
    overwrite: Overwrite = False,
) -> None:
    """Fetch whole families into the library, a folder or your installed fonts."""
    from fontsearch.fontfiles import fetch
    from fontsearch.indexing.library import download_fonts

    if out and out.exists() and not out.is_dir():
        raise UsageError(f"{out}: is a file; name a folder")
    if out and install:
        raise UsageError("--out and --install name two places; give one at a time")
    catalogue = open_index(index)
    found = (catalogue.find(name, to_download=True) for name in fonts)
    wanted = list({font.id: font for font in found}.values())
    styles = [each for each in ",".join(style or []).split(",") if each.strip()]
    addresses = {font.id: {f.url for f in fetch.wanted_files(font, styles)} for font in wanted}
    reporter, arrived = TerminalReporter(), []

    def report(error: FontsearchError) -> None:
        note(f"error: {error}")

    if out or install:
        for font in wanted:
            try:
                arrived.append(
                    fetch.download_with_licence(font, out, reporter.note, overwrite, styles)
                    if out
                    else fetch.install(font, reporter.note, styles)
                )
            except FontsearchError as error:
                report(error)
    else:
        arrived += download_fonts(wanted, report, reporter, styles).values()
    failed = len(wanted) - len(arrived)
    for font in arrived:
        files = [file for file in font.files if not styles or file.url in addresses[font.id]]
        for file in filter(fetch.is_here, files):
            fields = (font.name, file.style, font.license or "licence not known", file.path or "")
            print("\t".join(map(printable, fields)))
        if lacking := [f.style for f in files if (f.url or install) and not fetch.is_here(f)]:
            note(f"error: {font.name}: still lacks {', '.join(lacking)}")
            failed += 1
    if failed:
        raise FontsearchError(f"{failed} of {len(wanted)} fonts could not be downloaded; see above")
