"""Describe how a clip sounds: its prosody, its spectrum and Whisper's first encoder layers."""

import numpy as np
from numpy.typing import NDArray

from fontsearch.speech.audio import RATE, Samples
from fontsearch.speech.models import MODELS, Repository
from fontsearch.speech.prosody import FRAME, MEASURES, decibels, prosody, spectra
from fontsearch.speech.weights import converted, load, threads

MODEL, LAYERS = Repository(MODELS["base"]), 3
LONGEST_SECONDS = 10

# Where each part lies among the features. The first is the log of the seconds of speech.
LENGTH = 0
PROSODY = slice(1, 1 + len(MEASURES))
SPECTRUM = slice(PROSODY.stop, PROSODY.stop + 80)
ENCODED = slice(SPECTRUM.stop, None)

_SILENT_DECIBELS, _LEVELLED_DECIBELS = -75, -20
_SPEECH_RANGE_DECIBELS = 28
_MARGIN_FRAMES = 3
_FEWEST_FRAMES = 8
# Lower than the detector's default, which turns away shouts and sobs.
_LIKELY_SPEECH = 0.3


class Encoder:
    def __init__(self) -> None:
        import ctranslate2
        from faster_whisper.feature_extractor import FeatureExtractor

        folder = converted(MODEL, LAYERS)
        self._model = load(ctranslate2.models.Whisper, folder, intra_threads=threads())
        self._view = ctranslate2.StorageView.from_array
        self._spectrogram = FeatureExtractor()

    def __call__(self, clip: Samples) -> NDArray[np.float32] | None:
        """None for a clip with too little speech to judge.

        The clip is trimmed, levelled and encoded alone with no padding, in training and in use
        alike, so that the cue's slack changes nothing and the gain changes only the loudness.
        """
        clip = np.asarray(clip[: LONGEST_SECONDS * RATE], np.float32)
        if len(clip) < _FEWEST_FRAMES * FRAME:
            return None
        power = spectra(clip)
        levels = decibels(power)
        top = float(np.sort(levels)[-max(len(levels) // 20, _FEWEST_FRAMES // 2)])
        loud = np.flatnonzero(levels > max(top - _SPEECH_RANGE_DECIBELS, _SILENT_DECIBELS))
        if len(loud) < _FEWEST_FRAMES:
            return None
        kept = slice(
            max(0, loud[0] - _MARGIN_FRAMES), min(len(levels), loud[-1] + 1 + _MARGIN_FRAMES)
        )
        levelled = clip[kept.start * FRAME : kept.stop * FRAME] * 10 ** (
            (_LEVELLED_DECIBELS - top) / 20
        )
        if not _has_speech(levelled):
            return None
        # The loudest frames count most, since music and the room fill the others.
        weights = (1 + (levels[kept] - top) / _SPEECH_RANGE_DECIBELS).clip(0, 1) ** 3
        spectrogram = self._spectrogram(levelled, padding=0)
        encoded = self._model.encode(
            self._view(np.ascontiguousarray(spectrogram[None], np.float32))
        )
        return np.hstack(
            [
                np.log(weights.sum() * FRAME / RATE),
                prosody(power[kept], weights),
                np.average(spectrogram[:, ::2], 1, weights),
                np.average(np.asarray(encoded)[0], 0, weights),
            ],
            dtype=np.float32,
        )


def _has_speech(clip: Samples) -> bool:
    """Hiss and hum have none, and nor has much music."""
    from faster_whisper.vad import VadOptions, get_speech_timestamps

    return bool(get_speech_timestamps(clip, VadOptions(_LIKELY_SPEECH, min_speech_duration_ms=0)))
