"""Loudness, pitch and pace, measured in the band that a telephone keeps."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from fontsearch.speech.audio import RATE, Samples

Frames = NDArray[np.float64]
"""A value or a row for each frame."""

FRAME = RATE // 50
"""Samples from one frame to the next, as in Whisper's encoder."""

MEASURES = ("loudness", "pitch", "pace")
"""In decibels, semitones above 100 Hz, and peaks of the level a second of sound."""

_WINDOW, _FFT = np.hanning(2 * FRAME), 1024
_HERTZ = np.fft.rfftfreq(_FFT, 1 / RATE)
_TELEPHONE = (_HERTZ >= 300) & (_HERTZ < 3400)
_HARMONICS = np.interp(_HERTZ, [60, 200, 1200, 2000], [0, 1, 1, 0])
_PERIODS = np.arange(RATE // 550, RATE // 65)
_TAPER = np.fft.irfft(np.abs(np.fft.rfft(_WINDOW, _FFT)) ** 2)[_PERIODS] / (_WINDOW @ _WINDOW)
_FLATTENING, _OCTAVE_COST = 0.67, 0.08
_SYLLABLE_FRAMES = 7


def spectra(clip: Samples) -> Frames:
    """The power spectrum of each whole frame."""
    padded = np.pad(clip - clip.mean(), FRAME // 2)
    frames = sliding_window_view(padded, len(_WINDOW))[::FRAME] * _WINDOW
    power: Frames = np.abs(np.fft.rfft(frames, _FFT)) ** 2 * (2 / _FFT / (_WINDOW @ _WINDOW))
    return power


def decibels(power: Frames) -> Frames:
    levels: Frames = 10 * np.log10(power[:, _TELEPHONE].sum(axis=1) + 1e-12)
    return levels


def prosody(power: Frames, weights: Frames) -> list[float]:
    """The `MEASURES` of frames that each count as much as their weight."""
    levels = decibels(power)
    return [np.average(levels, weights=weights), _pitch(power, weights), _pace(levels, weights)]


def _pitch(power: Frames, weights: Frames) -> float:
    """The median by autocorrelation, on a spectrum flattened so that no formant wins."""
    correlation = np.fft.irfft(power**_FLATTENING * _HARMONICS)
    strength = correlation[:, _PERIODS] / (correlation[:, :1] + 1e-12) / _TAPER**_FLATTENING
    # Every multiple of the period correlates too, so a longer one has to do better.
    best = (strength - _OCTAVE_COST * np.log2(_PERIODS)).argmax(axis=1)
    voiced = weights * strength[np.arange(len(best)), best].clip(0.01, 1) ** 4
    votes = np.bincount(best, voiced).cumsum()
    return float(12 * np.log2(RATE / 100 / _PERIODS[np.searchsorted(votes, votes[-1] / 2)]))


def _pace(levels: Frames, weights: Frames) -> float:
    """The level peaks once a syllable. Pauses weigh nothing, so they do not slow the pace."""
    smooth = sliding_window_view(np.pad(levels, 1, "edge"), 3).mean(axis=1)
    around = sliding_window_view(np.pad(smooth, _SYLLABLE_FRAMES // 2, "edge"), _SYLLABLE_FRAMES)
    # Flatter weights, or the dips between syllables would count as pauses.
    return float(np.average(smooth >= around.max(axis=1), weights=np.cbrt(weights)) * RATE / FRAME)
