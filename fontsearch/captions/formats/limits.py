"""How much a subtitle file may hold. Each is counted in the text, before anything is built."""

from fontsearch.errors import FontsearchError

MOST_CUES = 100_000
MOST_PARTS = 1_000_000
"""Lines or XML tags. Attached fonts take 17,000 lines a megabyte."""
MOST_OBJECTS = 4_000_000
LONGEST_SOURCE = 100_000
"""The characters of one cue with its tags."""


def check_count(count: int, most: int, things: str, name: str) -> None:
    if count > most:
        raise FontsearchError(f"{name}: is over the limit of {most:,} {things}; split it")


def lines_of(text: str, name: str, cues: int) -> list[str]:
    check_count(cues, MOST_CUES, "cues", name)
    check_count(text.count("\n"), MOST_PARTS, "lines", name)
    return text.split("\n")


def check_source(length: int, place: str) -> None:
    check_count(length, LONGEST_SOURCE, "characters with its tags", place)
