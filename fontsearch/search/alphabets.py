"""The letters that each language needs. `indexes/alphabets.py` writes the table."""

import re
from functools import cache
from typing import NamedTuple

import msgspec

from fontsearch.search.choices import plain, unknown
from fontsearch.storage import bundled

PATH = bundled("alphabets.json")
_ALSO = {
    **dict.fromkeys(["zh tw", "zh hk", "zh mo"], "zh hant"),
    **{"mandarin": "zh", "farsi": "fa", "tagalog": "fil", "tl": "fil", "sr": "sr cyrl"},
    "serbian": "sr cyrl",
}


class Alphabet(NamedTuple):
    code: str
    """Language and script: pl-Latn."""
    names: list[str]
    script: str
    letters: str
    """Empty where a font's script has to do: in Chinese, Japanese and Korean."""


@cache
def alphabets() -> list[Alphabet]:
    """The most widely used first."""
    return msgspec.json.decode(PATH.read_bytes(), type=list[Alphabet])


@cache
def _by_key() -> dict[str, Alphabet]:
    """Codes come before names, and a bare name goes to the most used script."""
    found: dict[str, Alphabet] = {}
    for each in alphabets():
        for key in (each.code, each.code.partition("-")[0]):
            found.setdefault(plain(key), each)
    for each in alphabets():
        for name in each.names:
            for key in (name, re.split("[(,（]", name)[0]):
                found.setdefault(plain(key), each)
    return found


def alphabet(language: str) -> Alphabet:
    """By its English or own name, or its code: Polish, polski, pl, pl-PL, sr-Latn."""
    key, known = plain(language), _by_key()
    keys = [_ALSO.get(key, key), " ".join(reversed(key.split()))]
    if tag := re.fullmatch(r"([a-z]{2,3}(?: [a-z]{4})?) (?:[a-z]{2}|\d{3})", key):
        keys.append(tag[1])
    if found := next((known[each] for each in keys if each in known), None):
        return found
    raise unknown("language", language, [each.names[0] for each in alphabets()])
