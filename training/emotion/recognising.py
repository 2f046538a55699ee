"""Recordings cut into cues as `caption` cuts them. Recognition is slow, so the cues are cached."""

import hashlib
import json
import random
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from fontsearch.captions import caption
from fontsearch.speech import Utterance
from fontsearch.speech.audio import RATE, Samples
from training.emotion.scores import Array
from training.emotion.voices import Clip, read, write_wav


def recognised(parts: Sequence[Samples], cache: Path) -> list[Utterance]:
    """The cues of the parts, played one after another."""
    key = hashlib.sha256(b"".join(part.tobytes() for part in parts)).hexdigest()[:16]
    if not (path := cache / "voice" / f"cues-{key}.json").exists():
        with TemporaryDirectory() as scratch:
            write_wav(audio := Path(scratch, "in.wav"), parts)
            cues = caption(audio, emotions=lambda spoken, *_: [{"neutral": 1}] * len(spoken)).cues
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps([(cue.start, cue.end, cue.text) for cue in cues]))
    return [Utterance(*cue) for cue in json.loads(path.read_bytes())]


def places(parts: Sequence[Clip], spoken: Sequence[Utterance]) -> Array:
    """The part in which each cue mostly lies."""
    ends = np.cumsum([len(part.samples) / RATE for part in parts])
    return np.searchsorted(ends[:-1], [(start + end) / 2 for start, end, _ in spoken])


def unacted(data: Path, name: str) -> list[Samples]:
    return [read(path) for path in sorted((data / "natural-speech" / name).glob("*.opus"))]


def recordings(clips: Sequence[Clip], grouping: str) -> list[list[Clip]]:
    """Each actor's clips in a shuffled order, or only those of one emotion, or each clip alone."""
    shuffled, groups = list(clips), defaultdict(list)
    random.Random(0).shuffle(shuffled)
    for at, clip in enumerate(shuffled):
        part = {"mixed": 0, "one-emotion": clip.emotion, "lone": at}[grouping]
        groups[clip.speaker, part].append(clip)
    return list(groups.values())
