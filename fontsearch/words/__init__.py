"""Words: their vectors, and the terms of an English or Japanese phrase."""

from fontsearch.words.terms import Term
from fontsearch.words.vectors import Vectors

__all__ = ["Term", "Vectors"]
