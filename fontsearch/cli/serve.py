"""The `serve` command."""

import gc
from importlib.util import find_spec
from typing import Annotated

import typer

from fontsearch.cli.console import note
from fontsearch.cli.options import AllowHost, IndexOption
from fontsearch.errors import MissingExtraError

commands = typer.Typer()


@commands.command()
def serve(
    port: Annotated[
        int, typer.Option(metavar="N", min=0, max=65535, help="0 takes any free port.")
    ] = 8000,
    index: IndexOption = None,
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="Listen here. There is no password.")
    ] = "127.0.0.1",
    allow_host: AllowHost = None,
    browser: Annotated[
        bool | None,
        typer.Option(
            "--open/--no-open",
            help="Open the page in a browser. By default, when run from a desktop's terminal.",
            show_default=False,
        ),
    ] = None,
) -> None:
    """Choose fonts and set captions on a web page."""
    if not all(map(find_spec, ["fastapi", "python_multipart", "uvicorn"])):
        raise MissingExtraError("The web page", "web")
    from fontsearch.web import server
    from fontsearch.web.app import create_app

    gc.freeze()  # Or each full collection would stall a search to look through the libraries.
    with server.listen(host, port) as listener:
        app = create_app(index, hosts=[host, *(allow_host or [])])
        if not server.is_private(listener):
            note(f"warning: anyone who can reach {host} can use this page and save its fonts")
        print(f"Serving on {server.address_of(listener)} (Ctrl+C stops it)", flush=True)
        if server.at_desktop() if browser is None else browser:
            server.open_browser(listener)
        server.serve(app, listener)
