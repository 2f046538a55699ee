"""The `download` command."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Annotated

import typer

from fontsearch import storage
from fontsearch.cli.console import note, printable
from fontsearch.cli.options import IndexOption, Overwrite, open_index
from fontsearch.errors import FontsearchError, UsageError
from fontsearch.records import Font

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
    from fontsearch.fontfiles.fetch import hand_over

    if out and out.exists() and not out.is_dir():
        raise UsageError(f"{out}: is a file; name a folder")
    catalogue = open_index(index)
    found = (catalogue.find(name, to_download=True) for name in fonts)
    wanted = list({font.id: font for font in found}.values())
    if out:
        results = _each(wanted, lambda font: hand_over(font, out, note, overwrite))
    else:
        results = _into_library(wanted)
    for font in filter(None, results):
        for file in font.files:
            if file.path:
                fields = (font.name, file.style, font.license or "licence not known", file.path)
                print("\t".join(map(printable, fields)))
    if failed := results.count(None):
        raise FontsearchError(f"{failed} of {len(wanted)} fonts could not be downloaded; see above")


def download_fonts(fonts: Sequence[Font]) -> list[Font]:
    """The same fonts, now in the library. One that fails is reported and comes back unchanged."""
    return [new or old for old, new in zip(fonts, _into_library(fonts), strict=True)]


def _into_library(fonts: Sequence[Font]) -> list[Font | None]:
    from fontsearch.fontfiles import fetch
    from fontsearch.indexing import copies
    from fontsearch.indexing.library import keep_downloads

    fetched: list[Font] = []

    def bring(font: Font) -> Font:
        if _is_whole(font):
            return font
        fetched.append(fetch.download(font, copies.folder(), note))
        return fetched[-1]

    try:
        with copies.noting():
            return _each(fonts, bring)
    finally:
        if fetched:
            keep_downloads(fetched)


def _is_whole(font: Font) -> bool:
    """Whether there is nothing to fetch. Bundled copies may be cut down, so they do not count."""
    paths = [Path(file.path or "") for file in font.files]
    return any(path.is_file() for path in paths) and all(
        not file.url or (path.is_file() and not path.is_relative_to(storage.bundled("")))
        for file, path in zip(font.files, paths, strict=True)
    )


def _each(fonts: Sequence[Font], bring: Callable[[Font], Font]) -> list[Font | None]:
    results: list[Font | None] = []
    for font in fonts:
        try:
            results.append(bring(font))
        except FontsearchError as error:
            note(f"error: {error}")
            results.append(None)
    return results
