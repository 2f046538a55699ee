"""Acted and natural speech, cut into cues."""

import csv
import wave
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from fontsearch.speech import EMOTIONS
from fontsearch.speech.audio import RATE, Recording, Samples
from indexes.packages import debian_package

NEUTRAL = EMOTIONS.index("neutral")


class Clip(NamedTuple):
    samples: Samples
    speaker: str
    emotion: int = NEUTRAL
    text: str = ""


def read(path: Path) -> Samples:
    return np.concatenate(list(Recording(path).blocks()))


def write_wav(path: Path, parts: Iterable[Samples]) -> None:
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        for part in parts:
            file.writeframes((part.clip(-1, 1) * 32767).astype("<i2").tobytes())


def acted(data: Path, name: str) -> list[Clip]:
    """The clips of the four emotions that a corpus's manifest.csv lists."""
    folder = data / "speech-emotion" / name
    with (folder / "manifest.csv").open(encoding="utf-8") as manifest:
        return [
            Clip(
                read(folder / row["file"]),
                row["speaker"],
                EMOTIONS.index(row["emotion"]),
                row.get("text", ""),
            )
            for row in csv.DictReader(manifest)
            if row["emotion"] in EMOTIONS
        ]


def readers(data: Path, name: str) -> list[Clip]:
    chance = np.random.default_rng(0)
    return [
        Clip(cue, path.name.split("-")[0])
        for path in sorted((data / "natural-speech" / name).glob("*.opus"))
        for cue in _cut(read(path), chance)
    ]


def meetings(data: Path) -> list[Clip]:
    """Each speaker is named `person/meeting`."""
    folder, chance = data / "natural-speech/ami", np.random.default_rng(0)
    sound = {path.stem: read(path) for path in folder.glob("*.opus")}
    clips = []
    for turn in (folder / "speakers.rttm").read_text(encoding="utf-8").splitlines():
        _, meeting, _, start, length, _, _, person, *_ = turn.split()
        samples = sound[meeting][round(float(start) * RATE) :][: round(float(length) * RATE)]
        clips += [Clip(cue, f"{person}/{meeting}") for cue in _cut(samples, chance)]
    return clips


def announcers(cache: Path, each: int = 30) -> list[Clip]:
    """Asterisk's telephone prompts in five languages: plain words in a bright voice."""
    clips = []
    for language in ("en", "es", "fr", "it", "ru"):
        folder = debian_package(f"asterisk-core-sounds-{language}-g722", cache)
        paths = sorted(folder.glob("usr/share/asterisk/sounds/*/*.g722"))
        # G.722 takes 8,000 bytes a second.
        paths = [path for path in paths if 1.5 < path.stat().st_size / 8000 < 5]
        clips += [Clip(read(path), language) for path in paths[:: len(paths) // each][:each]]
    return clips


def other_music(cache: Path) -> Samples:
    """A minute of each of Asterisk's tunes, none of which is heard in training."""
    paths = sorted(debian_package("asterisk-moh-opsound-g722", cache).rglob("*.g722"))
    return np.concatenate([read(path)[20 * RATE : 80 * RATE] for path in paths])


def _cut(samples: Samples, chance: np.random.Generator) -> Iterator[Samples]:
    while len(samples) > RATE / 2:
        length = int(RATE * chance.uniform(0.8, 4))
        yield samples[:length]
        samples = samples[length:]
