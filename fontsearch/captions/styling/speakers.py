"""Two speakers in one cue are styled as two cues, and each line is set in its own font."""

from collections import defaultdict

from msgspec.structs import replace

from fontsearch.captions.cue import Cue, squeeze
from fontsearch.captions.styling.corrections import Draft
from fontsearch.captions.styling.judging import rounded
from fontsearch.captions.styling.turns import turns
from fontsearch.captions.typesetting.typeface import Typeface
from fontsearch.captions.wordtimes import onsets


def apart(draft: Draft) -> list[Draft]:
    """A draft for each speaker, unless the user has settled something for the whole cue."""
    cue = draft.cue
    earlier = cue.origin.turns if cue.origin else []
    settled = draft.emotion_from == "corrected" or (draft.emotion_from == "given" and not earlier)
    if len(cue.lines) != 2 or "font" in draft.typed or (cue.emotion and settled):
        return [draft]
    if not turns(cue)[-1].new_speaker or all(line[0] in "♪♫" for line in cue.lines):
        return [draft]
    at = len(squeeze(cue.lines[0]))
    change = next((time for letter, time in onsets(cue) if letter >= at), cue.end)
    change = round(min(max(change, cue.start), cue.end), 3)
    spans = (cue.start, change), (change, cue.end)
    speakers = []
    for old, line, (start, end) in zip([*earlier, cue, cue], cue.lines, spans, strict=False):
        own = Cue(start=start, end=end, lines=[line], origin=old.origin)
        own.emotion, own.phrase, own.font = (
            cue.emotion and old.emotion,
            old.phrase,
            cue.font and old.font,
        )
        speakers.append(Draft.of(own, draft.language))
        speakers[-1].own_lines = [line]
    return speakers


def together(draft: Draft, speakers: list[Draft], faces: list[Typeface]) -> Cue:
    """The cue with its speakers' mean emotion, and the first one's font."""
    cue, first = draft.cue, speakers[0]
    mean: defaultdict[str, float] = defaultdict(float)
    for speaker in speakers:
        for name, probability in (speaker.cue.emotion or {}).items():
            mean[name] += probability * len(speaker.cue.text) / sum(map(len, cue.lines))
    cue.emotion = rounded(mean)
    if "phrase" not in draft.typed:
        cue.phrase = first.cue.phrase or speakers[1].cue.phrase
    heard = any(speaker.emotion_from == "voice" for speaker in speakers)
    draft.emotion_from, draft.role = "voice" if heard else first.emotion_from, first.role
    draft.origin = replace(
        first.origin,
        split=draft.origin.split,
        whole=draft.origin.whole,
        unjudged=all(speaker.origin.unjudged for speaker in speakers),
        turns=[
            each.finished(face, each.cue.lines) for each, face in zip(speakers, faces, strict=True)
        ],
    )
    return draft.finished(faces[0], cue.lines)
