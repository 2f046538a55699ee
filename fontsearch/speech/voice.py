"""Emotion from the voice: a linear model on Whisper's encoder, partly adjusted to the recording."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from fontsearch.packs import Pack
from fontsearch.progress import Progress
from fontsearch.speech.audio import Recording
from fontsearch.speech.stages import EMOTIONS, Utterance
from fontsearch.speech.text_emotion import Table, softmax
from fontsearch.speech.voice_features import Encoder
from fontsearch.storage import bundled

FILE, KIND, FORMAT = "emotion/voice.safetensors", "voice model", 1
LONGEST_SECONDS = 10

_MOST_CENTRING = 0.5
# The mean probability at which a whole recording clearly has an emotion. Calm voices are often
# taken for sad ones, and seldom for angry ones.
_CLEAR = np.array([0.5 if name == "angry" else 0.6 for name in EMOTIONS])


def voice_probabilities(
    utterances: Sequence[Utterance], media: Path, progress: Progress
) -> tuple[list[int], Table]:
    """The positions of the utterances that have sound, and a row for each of those."""
    recording = Recording(media)
    model = Pack(bundled(FILE), KIND, FORMAT, "install fontsearch again")
    weights, bias = model["weights"], model["bias"]
    encoder = Encoder()
    order = sorted(range(len(utterances)), key=lambda place: utterances[place].start)
    spans = [
        (spoken.start, min(spoken.end, spoken.start + LONGEST_SECONDS))
        for spoken in (utterances[place] for place in order)
    ]
    logits = {}
    for done, (place, clip) in enumerate(zip(order, recording.clips(spans), strict=True), 1):
        if (features := encoder(clip)) is not None:
            logits[place] = features @ weights + bias
        progress(done, len(order))
    table = np.array(list(logits.values()), float).reshape(-1, len(bias))
    return list(logits), softmax(adjusted(table, model["spread"], model["calm"]))


def adjusted(logits: Table, spread: NDArray[np.float32], calm: NDArray[np.float32]) -> Table:
    """Take away part of what a recording's clips share, which is the speaker and the room.

    What they share may also be an emotion. `spread` is how much the clips of one emotion differ,
    and then those of all four; `calm` is the logits of an average neutral clip.
    """
    if len(logits) < 2:
        return logits
    chances = softmax(logits)
    variety = np.interp(variance(logits), spread, [0, 1])
    # With several moods, the middle of them is the speaker. Each mood counts about the same.
    middle = np.average(logits, 0, (chances / (chances.sum(axis=0) + 2)).sum(axis=1))
    varied = _MOST_CENTRING * variety * len(logits) / (len(logits) + 4)
    # A long stretch in one manner that is not clearly any emotion is the speaker's calm.
    habitual = (
        np.interp(len(logits), [6, 20], [0, 1])
        * np.interp(variety, [0.25, 0.5], [1, 0])
        * np.interp((chances.mean(axis=0) - _CLEAR).max(), [-0.15, 0], [1, 0])
    )
    result: Table = logits - varied * middle - habitual * (logits.mean(axis=0) - calm)
    return result


def variance(logits: Table) -> float:
    return float(logits.var(axis=0, ddof=1).sum())
