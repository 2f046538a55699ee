"""The encoded cues that the voice model is trained and tuned on."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from fontsearch.speech.audio import Samples
from fontsearch.speech.voice_features import Encoder
from training.emotion import voices
from training.emotion.disguises import Disguise, over_music, telephone
from training.emotion.scores import Array
from training.emotion.voices import Clip

CONDITIONS = ("clean", "telephone", "music")


class Cues(NamedTuple):
    """`versions` is 0 for a clip as it was recorded, and otherwise its disguise or condition."""

    features: Array
    speakers: Array
    emotions: Array
    versions: Array

    def where(self, wanted: Array) -> "Cues":
        return Cues(*(column[wanted] for column in self))

    def voices(self) -> list[Array]:
        """The positions of each speaker's cues in each version."""
        names = np.char.add(self.speakers, np.char.mod("#%d", self.versions))
        return [np.flatnonzero(names == name) for name in np.unique(names)]


class Training(NamedTuple):
    actors: Cues
    meetings: Cues
    readers: Cues


def training_sets(data: Path, cache: Path) -> Training:
    def disguised(clips: list[Clip], versions: int) -> Iterator[tuple[Clip, int]]:
        music = voices.read(data / "natural-speech/music/vibe-ace.opus")
        chance = np.random.default_rng(len(clips))
        yield from ((clip, 0) for clip in clips)
        for version in range(1, versions):
            for speaker in sorted({clip.speaker for clip in clips}):
                worn = Disguise(chance, music)
                for clip in (clip for clip in clips if clip.speaker == speaker):
                    yield clip._replace(samples=worn(clip.samples)), version

    return Training(
        _encoded("emodb", cache, lambda: disguised(voices.acted(data, "emodb"), 10)),
        _encoded("ami", cache, lambda: disguised(voices.meetings(data), 8)),
        _encoded("readers", cache, lambda: disguised(voices.readers(data, "librispeech-train"), 4)),
    )


def tuning_sets(data: Path, cache: Path) -> tuple[Cues, Cues]:
    """RAVDESS and natural speech, in each of the `CONDITIONS`."""

    def conditions(clips: list[Clip]) -> Iterator[tuple[Clip, int]]:
        for version, change in enumerate(changes(cache)):
            yield from ((clip._replace(samples=change(clip.samples)), version) for clip in clips)

    def natural() -> list[Clip]:
        return voices.readers(data, "librispeech-test") + voices.announcers(cache)

    return (
        _encoded("ravdess", cache, lambda: conditions(voices.acted(data, "ravdess"))),
        _encoded("natural", cache, lambda: conditions(natural())),
    )


def changes(cache: Path) -> list[Callable[[Samples], Samples]]:
    """What puts speech in each of the `CONDITIONS`."""
    music, chance = voices.other_music(cache), np.random.default_rng(0)
    return [lambda samples: samples, telephone, lambda samples: over_music(samples, music, chance)]


def _encoded(name: str, cache: Path, clips: Callable[[], Iterator[tuple[Clip, int]]]) -> Cues:
    if not (path := cache / "voice" / f"{name}.npz").exists():
        encoder = Encoder()
        rows = [
            (features, clip.speaker, clip.emotion, version)
            for clip, version in clips()
            if (features := encoder(clip.samples)) is not None
        ]
        path.parent.mkdir(parents=True, exist_ok=True)
        np.savez(path, *map(np.array, zip(*rows, strict=True)))
    features, *labels = np.load(path).values()
    return Cues(features.astype(float), *labels)
