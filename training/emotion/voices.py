"""Labelled recordings, and the changes that make a few voices sound like many."""

import csv
import wave
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy import signal

from fontsearch.speech import EMOTIONS
from fontsearch.speech.audio import RATE, Recording, Samples


class Clip(NamedTuple):
    samples: Samples
    speaker: str
    emotion: int
    text: str


def clips(folder: Path) -> list[Clip]:
    """The clips of the four emotions that the folder's manifest.csv lists."""
    with (folder / "manifest.csv").open(encoding="utf-8") as manifest:
        return [
            Clip(
                np.concatenate(list(Recording(folder / row["file"]).blocks())),
                row["speaker"],
                EMOTIONS.index(row["emotion"]),
                row["text"],
            )
            for row in csv.DictReader(manifest)
            if row["emotion"] in EMOTIONS
        ]


def write_wav(path: Path, parts: Iterable[Samples]) -> None:
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        for part in parts:
            file.writeframes((part.clip(-1, 1) * 32767).astype("<i2").tobytes())


class Disguise:
    """Another throat, microphone and room, the same for every clip that passes through."""

    def __init__(self, chance: np.random.Generator) -> None:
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
        return np.asarray(voice + noise, np.float32)
