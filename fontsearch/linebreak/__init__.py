"""Break subtitle lines where a subtitler would, live or a sentence at a time."""

from fontsearch.languages import detect_language, text_width
from fontsearch.linebreak.breaker import LineBreaker, wrap

__all__ = ["LineBreaker", "detect_language", "text_width", "wrap"]
