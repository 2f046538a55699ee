"""The encoded cues that the voice model is trained and tuned on."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from fontsearch.speech import Utterance
from fontsearch.speech.audio import RATE, Samples
from fontsearch.speech.voice_features import Encoder
from training.emotion import voices
from training.emotion.disguises import Disguise, over_music, telephone
from training.emotion.recognising import places, recognised, recordings, unacted
from training.emotion.scores import Array
from training.emotion.voices import Clip

CONDITIONS = ("clean", "telephone", "music")

Source = Callable[[], Iterator[tuple[Clip, int]]]
"""Gives clips and their versions. It is called only if they are not cached."""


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


class Recognised(NamedTuple):
    """Cues as `caption` cuts and spells them. Their `speakers` name the recording."""

    cues: Cues
    texts: Array


class Tuning(NamedTuple):
    ravdess: Recognised
    natural: Recognised
    clips: Cues
    """More natural speech, cut at random and with no words."""


def tuning_sets(data: Path, cache: Path) -> Tuning:
    """Natural speech is in each of the `CONDITIONS`, and RAVDESS is clean."""

    def clips() -> Iterator[tuple[Clip, int]]:
        plain = voices.readers(data, "librispeech-test") + voices.announcers(cache)
        for version, change in enumerate(changes(cache)):
            yield from ((clip._replace(samples=change(clip.samples)), version) for clip in plain)

    def natural() -> Iterator[tuple[Clip, int]]:
        for name in ("ami", "librispeech-test"):
            parts = unacted(data, name)
            spoken = recognised(parts, cache)
            for version, change in enumerate(changes(cache)):
                cues = _cut([Clip(change(part), name) for part in parts], spoken)
                yield from ((cue, version) for cue in cues)

    def ravdess() -> Iterator[tuple[Clip, int]]:
        for parts in recordings(voices.acted(data, "ravdess"), "mixed"):
            spoken = recognised([part.samples for part in parts], cache)
            yield from ((cue, 0) for cue in _cut(parts, spoken))

    return Tuning(
        _with_texts("ravdess-cues", cache, ravdess),
        _with_texts("natural-cues", cache, natural),
        _encoded("natural", cache, clips),
    )


def _cut(parts: Sequence[Clip], spoken: Sequence[Utterance]) -> Iterator[Clip]:
    """Each cue has the speaker and emotion of the part in which it mostly lies."""
    sound = np.concatenate([part.samples for part in parts])
    for (start, end, text), at in zip(spoken, places(parts, spoken), strict=True):
        yield parts[at]._replace(samples=sound[round(start * RATE) : round(end * RATE)], text=text)


def changes(cache: Path) -> list[Callable[[Samples], Samples]]:
    """What puts speech in each of the `CONDITIONS`."""
    music, chance = voices.other_music(cache), np.random.default_rng(0)
    return [lambda samples: samples, telephone, lambda samples: over_music(samples, music, chance)]


def _encoded(name: str, cache: Path, clips: Source) -> Cues:
    return Cues(*_columns(name, cache, clips)[: len(Cues._fields)])


def _with_texts(name: str, cache: Path, clips: Source) -> Recognised:
    *columns, texts = _columns(name, cache, clips)
    return Recognised(Cues(*columns), texts)


def _columns(name: str, cache: Path, clips: Source) -> list[Array]:
    if not (path := cache / "voice" / f"{name}.npz").exists():
        encoder = Encoder()
        rows = [
            (features, clip.speaker, clip.emotion, version, clip.text)
            for clip, version in clips()
            if (features := encoder(clip.samples)) is not None
        ]
        path.parent.mkdir(parents=True, exist_ok=True)
        np.savez(path, *map(np.array, zip(*rows, strict=True)))
    features, *labels = np.load(path).values()
    return [features.astype(float), *labels]
