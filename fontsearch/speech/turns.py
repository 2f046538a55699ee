"""What each speaker says in a cue, without names and lyrics."""

import re
from itertools import pairwise

_NAME = r"[A-Z][A-Z\d.'’#_-]*(?: [A-Z\d.'’#_-]+){0,3}"
_LABEL = (
    rf"(?:{_NAME}|(?:(?:Mr|Mrs|Ms|Dr)\. )?[A-Z][a-z]+(?: [A-Z][a-z]+| \d+)?)"
    r"(?: ?(?P<manner>\([^()]{1,40}\)|\[[^\[\]]{1,40}\]))?:(?=\s|$)"
    r"|\[[^\[\]]{1,40}\]:"
)
_ENDED = r"(?:(?<=[.!?…\])♪\"”。！？])|(?<=--))"
_NO_TITLE = r"(?<![MD]r\.)(?<!Mrs\.)(?<!Ms\.)"
_DASH = r"[-‐–—－](?![-\d])"
_TURN = re.compile(rf"(?:\n|(?<=[。！？])|{_ENDED}{_NO_TITLE}\s+)(?={_DASH}|{_LABEL})|>>+")
_OPENING = re.compile(rf"^\s*(?:{_DASH})?\s*(?:{_LABEL})?")
_LYRIC = re.compile(r"[♪♫♬🎵🎶]+[^♪♫♬🎵🎶\n]*[♪♫♬🎵🎶]*|^#\s[^#\n]*#?")


def turns(text: str) -> list[str]:
    """Each speaker's words and sound labels, in order. A dash, `>>` or a name starts a turn."""
    edges = [0, *(found.end() for found in _TURN.finditer(text)), len(text)]
    parts = (text[start:end].rstrip(">") for start, end in pairwise(edges))
    return [said for part in parts if (said := _said(part))]


def _said(turn: str) -> str:
    unnamed = _OPENING.sub(lambda found: found["manner"] or "", turn)
    return " ".join(_LYRIC.sub(" ", unnamed.strip()).split())
