"""Rank the fonts of an index by emotion and phrase."""

from typing import TYPE_CHECKING, Any

from fontsearch.search.filters import Filters
from fontsearch.search.hits import Hit, TagScore
from fontsearch.search.queries import Query, parse_emotion

if TYPE_CHECKING:
    from fontsearch.search.index import Index

__all__ = ["Filters", "Hit", "Index", "Query", "TagScore", "parse_emotion"]


def __getattr__(name: str) -> Any:
    """`Index` brings NumPy, which the command must not load just to learn the filters."""
    if name != "Index":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from fontsearch.search.index import Index

    return Index
