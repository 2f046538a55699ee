"""Options that several commands share."""

import inspect
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from fontsearch.search.filters import FILTERS, from_parameters, parameter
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
AllowHost = Annotated[
    list[str] | None, typer.Option(metavar="NAME", help="Answer to this host name too. Repeatable.")
]
Encoding = Annotated[
    str | None,
    typer.Option(
        metavar="NAME",
        callback=lambda name: name and check_encoding(name),
        help="The input's encoding, such as windows-1250. By default it is detected.",
    ),
]


def with_filters(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command an option for each filter, in the place of its `filters` parameter."""

    @wraps(command)
    def run(**given: Any) -> None:
        filters = from_parameters({name: given.pop(name) for name in FILTERS})
        command(filters=filters, **given)

    def option(name: str, like: inspect.Parameter) -> inspect.Parameter:
        kind, default = parameter(name)
        described = typer.Option(f"--{name.replace('_', '-')}", help=FILTERS[name].help)
        return like.replace(name=name, default=default, annotation=Annotated[kind, described])

    parameters: list[inspect.Parameter] = []
    for each in inspect.signature(command).parameters.values():
        parameters += [option(name, each) for name in FILTERS] if each.name == "filters" else [each]
    vars(run)["__signature__"] = inspect.Signature(parameters)
    return run


def open_index(path: Path | None) -> "Index":
    from fontsearch.search import Index

    return Index.open(path)
