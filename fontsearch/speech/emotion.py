"""The emotion stage: the voice and the words together, or the words alone."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from fontsearch.progress import Progress, no_progress
from fontsearch.speech.stages import EMOTIONS, Utterance
from fontsearch.speech.text_emotion import Table, text_probabilities

if TYPE_CHECKING:
    from fontsearch.speech.audio import Samples

_SAD, _NEUTRAL = EMOTIONS.index("sad"), EMOTIONS.index("neutral")


class Judgement(dict[str, float]):
    """Class-balanced probabilities. `heard` is false if they come from the words alone."""

    def __init__(self, probabilities: Table, heard: bool) -> None:
        super().__init__(zip(EMOTIONS, probabilities.tolist(), strict=True))
        self.heard = heard


def emotions(
    utterances: Sequence[Utterance], media: Path | None = None, progress: Progress = no_progress
) -> list[Judgement]:
    """An utterance in which no speech is heard is judged by its words."""
    if not utterances:
        return []
    texts = [utterance.text for utterance in utterances]
    if media is None:
        return [Judgement(row, heard=False) for row in text_probabilities(texts, progress)]

    from fontsearch.speech.audio import Recording
    from fontsearch.speech.voice import Voices
    from fontsearch.speech.voice_features import LONGEST_SECONDS

    recording, voices = Recording(Path(media)), Voices()
    order = sorted(range(len(utterances)), key=lambda place: utterances[place].start)
    spans = [
        (spoken.start, min(spoken.end, spoken.start + LONGEST_SECONDS))
        for spoken in (utterances[place] for place in order)
    ]

    def clips() -> Iterator["Samples"]:
        for done, clip in enumerate(recording.clips(spans), 1):
            yield clip
            progress(done, len(spans))

    heard = dict(zip(order, voices.hear_all(clips()), strict=True))
    return _judged([heard[place] for place in sorted(heard)], texts, voices.model.word_weights)


class Listener:
    """The same stage for live speech: one cue at a time, judged by the cues so far."""

    def __init__(self) -> None:
        from fontsearch.speech.voice import Voices

        self._voices = Voices()

    def __call__(self, samples: "Samples", text: str = "", final: bool = True) -> Judgement:
        """`samples` are 16 kHz mono. Only a `final` cue joins its speaker's baseline."""
        manners = self._voices.hear(samples, remember=final)
        return _judged([manners], [text], self._voices.model.word_weights)[0]


def _judged(
    voices: Sequence[Table | None], texts: Sequence[str], weights: Table
) -> list[Judgement]:
    words, nothing = text_probabilities(texts), text_probabilities([""])
    # Words that cannot be judged get the same answer as no words at all.
    said = np.where(np.isclose(words, nothing).all(axis=1, keepdims=True), 0, words)
    return [
        Judgement(row, heard=False)
        if manners is None
        else Judgement(combine(manners, telling, weights), heard=True)
        for manners, row, telling in zip(voices, words, said, strict=True)
    ]


def combine(manners: Table, words: Table, weights: Table) -> Table:
    """Rows of `EMOTIONS` from rows of the voice's `MANNERS` and of the words' `EMOTIONS`.

    Words that say nothing are a row of zeros. Other words move the odds by a bounded amount, so
    they settle a doubtful voice and lose to a clear one, which is how sarcasm sounds.
    """
    odds = manners * np.exp(words @ weights)
    odds /= odds.sum(axis=-1, keepdims=True)
    probabilities: Table = odds[..., : len(EMOTIONS)]
    # A subdued voice is sad only as far as the words are.
    subdued, agreement = odds[..., -1], words[..., _SAD]
    probabilities[..., _SAD] += subdued * agreement
    probabilities[..., _NEUTRAL] += subdued * (1 - agreement)
    return probabilities
