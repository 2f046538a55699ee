"""The commands that build and empty indexes: index, sources and export."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from fontsearch.cli.console import note, print_json, print_table
from fontsearch.cli.options import Encoding, IndexOption, Json, Overwrite, open_index
from fontsearch.cli.reporter import TerminalReporter
from fontsearch.errors import UsageError

commands = typer.Typer()


@commands.command()
def index(
    sources: Annotated[
        list[Path] | None,
        typer.Argument(metavar="SOURCE...", help="Tag tables, font files, zips or folders."),
    ] = None,
    system: Annotated[bool, typer.Option("--system", help="Index the installed fonts.")] = False,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write an index here, not in the library.")
    ] = None,
    vectors: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Aff2vec, word2vec, GloVe or fastText.")
    ] = None,
    rules: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Other lists of excluded tags.")
    ] = None,
    encoding: Encoding = None,
    overwrite: Overwrite = False,
) -> None:
    """Make fonts searchable, from tag tables or from the font files themselves."""
    if not sources and not system:
        raise UsageError("nothing to index; name a table, a font or a folder, or give --system")
    from functools import partial

    from fontsearch.indexing.build import build_index
    from fontsearch.indexing.library import add_sources

    build = partial(build_index, out=out) if out else add_sources
    tally = build(
        sources or [],
        system=system,
        vectors=vectors,
        rules=rules,
        encoding=encoding,
        overwrite=overwrite,
        reporter=TerminalReporter(),
    )
    taken = [(f"dropped: {step.name}", step.fonts, step.tags) for step in tally.exclusions]
    first, last = ((step.name, step.fonts, step.tags) for step in (tally.read, tally.kept))
    print_table(["", "Fonts", "Tags"], [first, *taken, last])
    place = f"--index {shlex.quote(str(out))} " if out else ""
    note(f"search it with: fontsearch query {place}--emotion happy")


@commands.command()
def sources(
    remove: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Remove the source with this name, or from this place."),
    ] = None,
    json: Json = False,
) -> None:
    """List what was added to the library, or remove it."""
    from fontsearch.indexing import sourcefiles

    if remove is not None:
        from fontsearch.indexing.library import remove_source

        place = remove_source(remove)
        note(f"removed {remove}" if place == remove else f"removed {remove} ({place})")
        return
    files = sourcefiles.stored()
    rows = [(each.name, len(each.fonts), each.location) for each in sourcefiles.read_sources(files)]
    rows += [(name, 0, f"--{name}") for name, file in sourcefiles.SETTINGS.items() if file in files]
    if json:
        keys = "name", "fonts", "location"
        print_json({"sources": [dict(zip(keys, row, strict=True)) for row in rows]})
    elif rows:
        print_table(["Name", "Fonts", "From"], rows)
    else:
        note("the library holds only the bundled catalogue; add to it with `fontsearch index`")


@commands.command()
def export(
    out: Annotated[Path, typer.Option(metavar="FILE", help="A .json, .jsonl or .csv file.")],
    index: IndexOption = None,
    overwrite: Overwrite = False,
) -> None:
    """Write the fonts of an index to a file that `index` reads back."""
    from fontsearch.indexing.export import check_export, export_fonts

    check_export(out, overwrite)
    opened = open_index(index)
    export_fonts(opened, opened.form_tags, out, overwrite)
    note(f"wrote {len(opened):,} fonts to {out}")
