"""Find fonts by feeling and meaning, and set subtitles in them."""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

from fontsearch.errors import FontsearchError

if TYPE_CHECKING:
    from fontsearch.captions import caption
    from fontsearch.linebreak import LineBreaker
    from fontsearch.search import Filters, Index, Query
    from fontsearch.words import Vectors

__all__ = ["Filters", "FontsearchError", "Index", "LineBreaker", "Query", "Vectors", "caption"]

# Unless it is told so before it is imported, ONNX Runtime reports its use to its makers.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

# Loaded on first use, so that a query never pays for the caption or line-break imports.
_HOMES = {
    "Filters": "search",
    "Index": "search",
    "LineBreaker": "linebreak",
    "Query": "search",
    "Vectors": "words",
    "caption": "captions",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'fontsearch' has no attribute {name!r}")
    return getattr(import_module(f"fontsearch.{_HOMES[name]}"), name)
