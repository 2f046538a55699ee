"""The emotion stage: the voice and the words together, or the words alone."""

from collections.abc import Sequence
from pathlib import Path

from fontsearch.progress import Progress, no_progress
from fontsearch.speech.stages import EMOTIONS, Utterance
from fontsearch.speech.text_emotion import Table, text_probabilities

_NEUTRAL = EMOTIONS.index("neutral")
# Feeling is often spoken in plain words, so plain words say little against it.
_PLAIN_WORDS_SHARE = 0.7


def emotions(
    utterances: Sequence[Utterance], media: Path | None = None, progress: Progress = no_progress
) -> list[dict[str, float]]:
    """Class-balanced probabilities. An utterance with no sound is judged by its words."""
    if not utterances:
        return []
    texts = [utterance.text for utterance in utterances]
    if media is None:
        table = text_probabilities(texts, progress)
    else:
        from fontsearch.speech.voice import voice_probabilities

        heard, voices = voice_probabilities(utterances, Path(media), progress)
        table = text_probabilities(texts)
        table[heard] = combine(voices, table[heard])
    return [dict(zip(EMOTIONS, row, strict=True)) for row in table.tolist()]


def combine(voices: Table, words: Table) -> Table:
    """The words can at most double one emotion's odds against another's.

    So they settle a doubtful voice, and lose to a clear one, which is how sarcasm sounds.
    """
    support = words + _PLAIN_WORDS_SHARE * words[:, [_NEUTRAL]]
    support[:, _NEUTRAL] = words[:, _NEUTRAL]
    odds = voices * (1 + support)
    probabilities: Table = odds / odds.sum(axis=1, keepdims=True)
    return probabilities
