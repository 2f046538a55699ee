"""The emotion stage: the voice and the words together, or the words alone."""

from collections import deque
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from fontsearch.progress import Progress, no_progress
from fontsearch.speech.stages import EMOTIONS, Utterance
from fontsearch.speech.text_emotion import CONTEXT, Table, Verdict, judge_words

if TYPE_CHECKING:
    from fontsearch.speech.audio import Samples

_SAD, _NEUTRAL = EMOTIONS.index("sad"), EMOTIONS.index("neutral")


class Judgement(dict[str, float]):
    """Class-balanced probabilities.

    `heard` is false if they come from the words alone, and `understood` is false if the words are
    in a language that is not judged.
    """

    def __init__(self, probabilities: Table, heard: bool, understood: bool = True) -> None:
        super().__init__(zip(EMOTIONS, probabilities.tolist(), strict=True))
        self.heard, self.understood = heard, understood


def emotions(
    utterances: Sequence[Utterance],
    media: Path | None = None,
    progress: Progress = no_progress,
    *,
    lang: str | None = None,
) -> list[Judgement]:
    """An utterance in which no speech is heard is judged by its words.

    `lang` settles the language of words that leave it in doubt.
    """
    if not utterances:
        return []
    # Neighbours count, so both models take the utterances in the order that they are spoken.
    order = sorted(range(len(utterances)), key=lambda place: utterances[place].start)
    spoken = [utterances[place] for place in order]
    verdicts = judge_words([each.text for each in spoken], no_progress if media else progress, lang)
    judged = _heard(spoken, verdicts, Path(media), progress) if media else map(_unheard, verdicts)
    by_place = dict(zip(order, judged, strict=True))
    return [by_place[place] for place in range(len(order))]


def _heard(
    spoken: Sequence[Utterance], verdicts: Sequence[Verdict], media: Path, progress: Progress
) -> list[Judgement]:
    from fontsearch.speech.audio import Recording
    from fontsearch.speech.voice import Voices
    from fontsearch.speech.voice_features import LONGEST_SECONDS

    recording, voices = Recording(media), Voices()
    spans = [(each.start, min(each.end, each.start + LONGEST_SECONDS)) for each in spoken]

    def clips() -> Iterator["Samples"]:
        for done, clip in enumerate(recording.clips(spans), 1):
            yield clip
            progress(done, len(spans))

    return [
        _judged(manners, verdict, voices.model.word_weights)
        for manners, verdict in zip(voices.hear_all(clips()), verdicts, strict=True)
    ]


class Listener:
    """The same stage for live speech: one cue at a time, judged by the cues so far."""

    def __init__(self, lang: str | None = None) -> None:
        from fontsearch.speech.voice import Voices

        self._voices, self._lang = Voices(), lang
        self._earlier: deque[str] = deque(maxlen=CONTEXT)

    def __call__(self, samples: "Samples", text: str = "", final: bool = True) -> Judgement:
        """`samples` are 16 kHz mono. Only a `final` cue bears on later ones."""
        manners = self._voices.hear(samples, remember=final)
        verdict = judge_words([*self._earlier, text], lang=self._lang)[-1]
        if final:
            self._earlier.append(text)
        return _judged(manners, verdict, self._voices.model.word_weights)


def _judged(manners: Table | None, verdict: Verdict, weights: Table) -> Judgement:
    if manners is None:
        return _unheard(verdict)
    return Judgement(combine(manners, telling(verdict), weights), True, not verdict.foreign)


def _unheard(verdict: Verdict) -> Judgement:
    return Judgement(verdict.emotion, False, not verdict.foreign)


def telling(verdict: Verdict) -> Table:
    """The words as `combine` takes them."""
    return verdict.emotion if verdict.read else np.zeros(len(EMOTIONS))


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
