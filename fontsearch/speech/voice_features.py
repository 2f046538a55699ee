"""Describe how a clip sounds: the first layers of Whisper's encoder, averaged over time."""

import numpy as np
from numpy.typing import NDArray

from fontsearch.speech.audio import RATE, Samples
from fontsearch.speech.models import MODELS, Repository
from fontsearch.speech.weights import converted, load, threads

MODEL, LAYERS = Repository(MODELS["base"]), 3

_FRAME = RATE // 50
_SILENT_DECIBELS = -70
_SPEECH_RANGE_DECIBELS = 28
_MARGIN_FRAMES = 3
_FEWEST_FRAMES = 8


class Encoder:
    def __init__(self) -> None:
        import ctranslate2
        from faster_whisper.feature_extractor import FeatureExtractor

        folder = converted(MODEL, LAYERS)
        self._model = load(ctranslate2.models.Whisper, folder, intra_threads=threads())
        self._view = ctranslate2.StorageView.from_array
        self._spectrogram = FeatureExtractor()

    def __call__(self, clip: Samples) -> NDArray[np.float32] | None:
        """None for a clip with too little sound to judge.

        The clip is trimmed, levelled and encoded alone with no padding, in training and in use
        alike, so that neither the gain nor the cue's slack changes the features.
        """
        frames = clip[: len(clip) // _FRAME * _FRAME].reshape(-1, _FRAME)
        if len(frames) < _FEWEST_FRAMES:
            return None
        levels = 10 * np.log10(frames.var(axis=1) + 1e-12)
        floor = max(np.percentile(levels, 95) - _SPEECH_RANGE_DECIBELS, _SILENT_DECIBELS)
        loud = np.flatnonzero(levels > floor)
        if len(loud) < _FEWEST_FRAMES:
            return None
        decibels = 10 * float(np.log10(frames[loud].var()))
        first = max(0, loud[0] - _MARGIN_FRAMES)
        trimmed = frames[first : loud[-1] + 1 + _MARGIN_FRAMES].ravel()
        spectrogram = self._spectrogram(trimmed * 10 ** ((-23 - decibels) / 20), padding=0)
        encoded = self._model.encode(
            self._view(np.ascontiguousarray(spectrogram[None], np.float32))
        )
        features: NDArray[np.float32] = np.asarray(encoded)[0, loud - first].mean(axis=0)
        return features
