"""Which cues make up one sentence, and which language each is in."""

import re
from collections.abc import Sequence

from fontsearch.captions.cue import Cue
from fontsearch.captions.typesetting.typeface import is_square
from fontsearch.linebreak import detect_language, text_width

_LONG_PAUSE = 2.5
_MOST_CUES, _MOST_UNPUNCTUATED = 16, 4
_STOP = re.compile(r"""[.!?…。！？‼⁉♪♫][\s"'”’»)\]）」』]*$|[\]」』]$|^[(（].*[)）]$""")
_TITLE = re.compile(r"\b(?:Mr|Mrs|Ms|Dr|Prof|St|vs|e\.g|i\.e)\.$")
_GOES_ON = re.compile(r"(?:[,、，]|けど|ので|から|たら|[はがをにでともてしやば])$")
NEW_SPEAKER = re.compile(r"[-‐–—－](?![-\d])|>>|[♪♫]|[A-Z][A-Z .]{1,20}:")


def language_of(text: str, given: str | None) -> str:
    """The language that the user named, unless the text is plainly in another script."""
    if given and is_square(text) == (text_width("a", given) < 1):
        return given
    found = detect_language(text)
    # Two Latin-script languages cannot be told apart in a few words.
    return "en" if found == "und" and text.isascii() else found


def ends_sentence(text: str, following: str) -> bool:
    """Whether the punctuation at the end of `text` is a full stop."""
    text = text.rstrip()[-200:]
    runs_on = following.lstrip(" .…")[:1].islower() and text.endswith((".", "…"))
    return bool(_STOP.search(text)) and not _TITLE.search(text) and not runs_on


def sentences(cues: Sequence[Cue]) -> list[range]:
    texts = [cue.text for cue in cues]
    square = [is_square(text) for text in texts]
    # Japanese subtitles, lyrics and automatic captions often have no full stops at all.
    punctuated = {
        script: sum(t[-1:] in ".。" for t, s in zip(texts, square, strict=True) if s == script)
        > square.count(script) / 10
        for script in (False, True)
    }
    found, first = [], 0
    for at in range(1, len(cues)):
        text, following = texts[at - 1], texts[at]
        if punctuated[square[at]]:
            goes_on = at - first < _MOST_CUES
        else:
            hinted = bool(_GOES_ON.search(text)) or following[:1].islower()
            goes_on = hinted and at - first < _MOST_UNPUNCTUATED
        if (
            not goes_on
            or ends_sentence(text, following)
            or NEW_SPEAKER.match(following)
            or square[at] != square[at - 1]
            or cues[at].start - cues[at - 1].end > _LONG_PAUSE
        ):
            found.append(range(first, at))
            first = at
    return [*found, range(first, len(cues))] if cues else []
