"""Find speakers' names in the text of cues, where Zoom and subtitlers put them."""

import re
from collections.abc import Sequence

from fontsearch.captions.cue import Cue

_LABEL = re.compile(r"(?:- ?)?\[?([^\W\d_][^:：\[\]!?]{0,59}?)\]?(?:: |：)")


def name_speakers(cues: Sequence[Cue]) -> None:
    """Set the speaker of each cue that starts with a label and has no other. The label stays.

    A label is in capitals, or else most cues must have one, since "Note: ..." names nobody.
    """
    labels = [[found[1] for found in map(_LABEL.match, cue.lines) if found] for cue in cues]
    usual = sum(map(bool, labels)) >= max(2, 0.6 * len(cues))
    for cue, names in zip(cues, labels, strict=True):
        alone = len(names) == 1 and _LABEL.match(cue.lines[0])
        if alone and not cue.speaker and (usual or names[0].isupper()):
            cue.speaker = names[0].strip()
