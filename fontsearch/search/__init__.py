"""Rank the fonts of an index by emotion and phrase."""

from fontsearch.search.hits import Hit, TagScore
from fontsearch.search.index import Index
from fontsearch.search.queries import Filters, Query, parse_emotion

__all__ = ["Filters", "Hit", "Index", "Query", "TagScore", "parse_emotion"]
