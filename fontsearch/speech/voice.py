"""Emotion from the voice: a linear model on Whisper's encoder, partly adjusted to the recording."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from fontsearch.packs import Pack
from fontsearch.speech.audio import Recording
from fontsearch.speech.stages import Progress, Utterance
from fontsearch.speech.text_emotion import Table, softmax
from fontsearch.speech.voice_features import Encoder
from fontsearch.storage import bundled

FILE, KIND, FORMAT = "emotion/voice.safetensors", "voice model", 1
LONGEST_SECONDS = 10

_MOST_CENTRING = 0.5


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
    return list(logits), softmax(centred(table, model["spread"]))


def centred(logits: Table, spread: NDArray[np.float32]) -> Table:
    """Take away part of what all of a recording's clips share, which is the voice and the room.

    What they share may also be an emotion. So nothing is taken from a recording whose clips differ
    no more than those of one emotion do (`spread[0]`), and the most from one whose clips differ as
    much as those of all four (`spread[1]`).
    """
    if len(logits) < 2:
        return logits
    variety = np.interp(variance(logits), spread, [0, 1]) * len(logits) / (len(logits) + 4)
    # Each emotion counts about the same, or a calm talk's own calm would be taken from it.
    chances = softmax(logits)
    weights = (chances / (chances.sum(axis=0) + 2)).sum(axis=1)
    adjusted: Table = logits - _MOST_CENTRING * variety * np.average(logits, 0, weights)
    return adjusted


def variance(logits: Table) -> float:
    return float(logits.var(axis=0, ddof=1).sum())
