"""Korean. Its words are spaced, so lines break at spaces."""

from fontsearch.languages.base import Language
from fontsearch.languages.scripts import CJK, full_widths

LANGUAGE = Language("ko", ("Hang",), ("kor", "korean"), CJK, full_widths, line_width=20, probe="한")
