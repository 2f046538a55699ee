"""Break subtitle lines where a subtitler would, live or a sentence at a time."""

from fontsearch.linebreak.breaker import LineBreaker, wrap
from fontsearch.linebreak.language import default_width, detect_language, text_width

__all__ = ["LineBreaker", "default_width", "detect_language", "text_width", "wrap"]
