"""What the user should know of styled cues, as sentences for the summary."""

from collections import Counter
from collections.abc import Iterator, Sequence

from fontsearch.captions.cue import Cue, clock
from fontsearch.captions.styling.guidelines import PROBLEMS

_MOST_NAMED = 6
_PUNCTUATION = ' .,!?;:…。、！？"“”「」'


def summary(cues: Sequence[Cue]) -> list[str]:
    """One sentence for each kind of shortfall. The cues may be of several files."""
    return list(_sentences([cue for cue in cues if cue.is_dialogue]))


def _doubts(cue: Cue) -> list[str]:
    """The doubted words that have not been corrected."""
    words = (word.text.strip(_PUNCTUATION) for word in cue.words if word.doubted)
    return [word for word in words if word in cue.text]


def _sentences(cues: Sequence[Cue]) -> Iterator[str]:
    def share(some: Sequence[Cue]) -> str:
        return f"{len(some)} of {len(cues)} cues, the first at {clock(some[0].start)}"

    if broken := [cue for cue in cues if cue.problems]:
        counts = Counter(problem for cue in broken for problem in cue.problems)
        kinds = ", ".join(f"{n} {PROBLEMS.get(name, name)}" for name, n in counts.most_common())
        yield f"Outside the guidelines: {share(broken)} ({kinds})."
    if doubted := [cue for cue in cues if _doubts(cue)]:
        words = [word for cue in doubted for word in _doubts(cue)]
        # Short words are doubted often, and matter little.
        named = sorted(dict.fromkeys(words), key=len, reverse=True)
        listed = ", ".join([*named[:_MOST_NAMED], *["…"] * (len(named) > _MOST_NAMED)])
        count = f"{len(words)} word{'s' * (len(words) > 1)}"
        yield f"The recogniser doubted {count} ({listed}): {share(doubted)}."
    judged = [
        (c, c.origin) for c in cues if c.origin and c.origin.emotion_from in ("text", "voice")
    ]
    if unheard := [c for c, origin in judged if origin.recording and origin.emotion_from == "text"]:
        yield (
            f"Not heard, being in silence or past the recording's end: {share(unheard)}. "
            "They were judged by their words."
        )
    unjudged = [cue for cue, origin in judged if origin.unjudged]
    # One line in thousands is taken for foreign by mistake.
    if len(unjudged) > min(1, len(cues) / 10):
        yield (
            f"In another language: {share(unjudged)}. "
            "Only English and Japanese words are judged, so these go by the voice alone, "
            "or keep the quiet font."
        )
