"""The changes that make a few voices sound like many, and that must not change an emotion."""

import numpy as np
from scipy import signal

from fontsearch.speech.audio import RATE, Samples


def telephone(samples: Samples) -> Samples:
    """8 kHz, 300 to 3,400 Hz, and eight bits of mu-law."""
    band = signal.butter(4, [300, 3400], "band", fs=RATE // 2, output="sos")
    narrow = signal.sosfilt(band, signal.resample_poly(samples, 1, 2))
    step = 1.5 * np.abs(narrow).max() / 255
    codes = np.round(127 * np.log1p(np.abs(narrow) / step) / np.log(256))
    decoded = np.sign(narrow) * step * (256 ** (codes / 127) - 1)
    return np.asarray(signal.resample_poly(decoded, 2, 1), np.float32)


def over_music(
    samples: Samples, music: Samples, chance: np.random.Generator, decibels_below: float = 10
) -> Samples:
    under = np.take(music, chance.integers(len(music)) + np.arange(len(samples)), mode="wrap")
    gain = samples.std() / (under.std() + 1e-6) * 10 ** (-decibels_below / 20)
    return np.asarray(samples + gain * under, np.float32)


class Disguise:
    """Another throat, microphone and room, the same for every clip that passes through.

    One in four is also on the telephone, and one in four over music.
    """

    def __init__(self, chance: np.random.Generator, music: Samples) -> None:
        self._chance = chance
        self._stretch = int(chance.integers(34, 47))
        bands = [0, 100, 300, 800, 2000, 3500, 5000, 6500, RATE / 2]
        gains = chance.normal(0, 3.5, len(bands)) + np.linspace(-1, 1, len(bands)) * chance.normal(
            0, 4
        )
        if chance.random() < 0.2:
            gains[chance.integers(6, 8) :] -= 35
        self._response = signal.firwin2(257, bands, 10 ** (gains / 20), fs=RATE)
        if chance.random() < 0.55:
            times = np.arange(RATE // 2) / RATE
            room = chance.normal(size=len(times)) * 10 ** (-3 * times / chance.uniform(0.12, 0.6))
            room *= 10 ** (chance.uniform(-14, 2) / 20) / np.linalg.norm(room)
            room[0] = 1
            self._response = signal.fftconvolve(self._response, room)
        self._noise = 10 ** (-chance.uniform(14, 55) / 20)
        self._rumble = chance.uniform(0.5, 0.99)
        kind = chance.integers(4)
        self._telephone = kind == 0
        # There is one tune, so each disguise plays it at its own speed.
        self._music = (
            signal.resample_poly(music, chance.integers(28, 56), 40) if kind == 1 else None
        )
        self._music_below = chance.uniform(4, 18)

    def __call__(self, samples: Samples) -> Samples:
        chance = self._chance
        # Cues are often part of a sentence.
        length = min(len(samples), int(RATE * chance.uniform(1.3, 3.2)))
        start = chance.integers(len(samples) - length + 1)
        voice = signal.resample_poly(samples[start : start + length], self._stretch, 40)
        voice = signal.fftconvolve(voice, self._response)[: len(voice) + RATE // 10]
        noise = signal.lfilter([1], [1, -self._rumble], chance.normal(size=len(voice)))
        # Each clip has its own level against the noise, so that noise says nothing of emotion.
        noise *= self._noise * 10 ** (chance.normal(0, 4) / 20) * voice.std() / noise.std()
        heard = np.asarray(voice + noise, np.float32)
        if self._music is not None:
            return over_music(heard, self._music, chance, self._music_below + chance.normal(0, 2))
        return telephone(heard) if self._telephone else heard
