"""Put Japanese into rough English, word by word, for the English emotion model to read."""

import re
import tomllib
import unicodedata
from functools import cache

from fontsearch.storage import bundled
from fontsearch.words.japanese import segment


@cache
def _expressions() -> tuple[re.Pattern[str], list[str]]:
    table = tomllib.loads(bundled("emotion/japanese.toml").read_text("utf-8"))["expressions"]
    groups = (f"(?P<e{number}>{pattern})" for number, pattern in enumerate(table.values()))
    return re.compile("|".join(groups)), list(table)


def glossed(text: str) -> str:
    """`text` with its Japanese replaced. Anything else is left as it is."""
    pattern, english = _expressions()
    text = pattern.sub(
        lambda found: f" {english[int(str(found.lastgroup)[1:])]} ",
        unicodedata.normalize("NFKC", text),
    )
    words = []
    for word in segment(text):
        if word.part == "other":
            words.append(word.text)
        elif word.glosses:
            words.append(f"not {word.glosses[0]}" if word.negated else word.glosses[0])
    return " ".join(words)
