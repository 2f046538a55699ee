"""Which cues make up one sentence."""

import re
from collections.abc import Sequence

from fontsearch.captions.cue import Cue
from fontsearch.languages import known, script_group
from fontsearch.languages.units import TITLE

_LONG_PAUSE = 2.5
_MOST_CUES, _MOST_UNPUNCTUATED = 16, 4
_STOP = re.compile(r"""[.!?…。！？‼⁉؟।♪♫][\s"'”’»)\]）」』]*$|[\]」』]$|^[(（].*[)）]$""")
# A dash, chevrons or a note; or a label such as "ANNA:", "Guest 2:", "[SPEAKER_00]:" or "(田中)".
NEW_SPEAKER = re.compile(
    r"[-‐–—－](?![-\d])|>>|[♪♫]|\[[^\]]{1,30}\]:|[（【][^）】]{1,12}[）】]|[^\W\d]{1,8}："
    r"|[A-ZÀ-ÞА-Я][\w.'’-]*(?: [A-ZÀ-ÞА-Я\d#(][\w.'’)-]*){0,3}:(?![\d/])"
)


def ends_sentence(text: str, following: str) -> bool:
    """Whether the punctuation at the end of `text` is a full stop."""
    text = text.rstrip()[-200:]
    runs_on = following.lstrip(" .…")[:1].islower() and text.endswith((".", "…"))
    return bool(_STOP.search(text)) and not TITLE.search(text) and not runs_on


def sentences(cues: Sequence[Cue]) -> list[range]:
    texts = [cue.text for cue in cues]
    scripts = [script_group(text) for text in texts]
    connectives = (*",、，", *(ending for each in known() for ending in each.connectives))
    # Japanese subtitles, lyrics and automatic captions often have no full stops at all.
    punctuated = {
        script: sum(t[-1:] in ".。" for t, s in zip(texts, scripts, strict=True) if s == script)
        > scripts.count(script) / 10
        for script in set(scripts)
    }
    found, first = [], 0
    for at in range(1, len(cues)):
        text, following = texts[at - 1], texts[at]
        if punctuated[scripts[at]]:
            goes_on = at - first < _MOST_CUES
        else:
            hinted = text.endswith(connectives) or following[:1].islower()
            goes_on = hinted and at - first < _MOST_UNPUNCTUATED
        if (
            not goes_on
            or ends_sentence(text, following)
            or NEW_SPEAKER.match(following)
            or cues[at].speaker != cues[at - 1].speaker
            or scripts[at] != scripts[at - 1]
            or cues[at].start - cues[at - 1].end > _LONG_PAUSE
        ):
            found.append(range(first, at))
            first = at
    return [*found, range(first, len(cues))] if cues else []
