"""The command line. Commands import the library when they run, to keep a cold query fast."""

import atexit
import gc
import os
import sys
from io import TextIOWrapper
from typing import Annotated

import typer

from fontsearch.cli import caption, crawl, download, indexing, live, search, serve, wrap
from fontsearch.cli.console import note
from fontsearch.errors import FontsearchError

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.add_typer(search.commands)
app.add_typer(indexing.commands)
app.add_typer(crawl.commands)
app.add_typer(download.commands)
app.add_typer(wrap.commands)
app.add_typer(caption.commands)
app.add_typer(live.commands)
app.add_typer(serve.commands)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"fontsearch {version('fontsearch-toolkit')}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Find fonts by feeling and meaning, and set subtitles in them."""


def main(args: list[str] | None = None) -> None:
    # The matrices here are small, and OpenBLAS's spare threads spin on the cores that others need.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Records and font tables are many small, lasting objects, costly for the collector to walk.
    gc.set_threshold(500_000)
    atexit.register(gc.freeze)
    if isinstance(sys.stdout, TextIOWrapper):
        # A font's name may hold letters that the terminal's encoding lacks.
        sys.stdout.reconfigure(errors="replace")
    try:
        app(args, prog_name="fontsearch")
    except FontsearchError as error:
        note(f"error: {error}")
        sys.exit(error.exit_code)
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        note(f"error: {place}{error.strerror or error}")
        sys.exit(1)
    except MemoryError as error:
        error.__traceback__ = None  # It holds what filled the memory.
        note("error: there is not enough memory for this input; split it, or free some")
        sys.exit(1)
