"""Emotion from the voice: how a cue sounds, and how it differs from its speaker's other cues."""

from collections import deque
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from fontsearch.packs import Pack
from fontsearch.speech.audio import Samples
from fontsearch.speech.prosody import MEASURES
from fontsearch.speech.stages import EMOTIONS
from fontsearch.speech.text_emotion import Table, softmax
from fontsearch.speech.voice_features import Encoder
from fontsearch.storage import bundled

FILE, KIND, FORMAT = "emotion/voice.safetensors", "voice model", 2

MANNERS = (*EMOTIONS, "subdued")
"""What a voice can be. A subdued one is low all the time, which may be sadness or habit."""

MEMORY = 120
"""How many cues, the nearest in time, a speaker's baseline is drawn from."""

# A cue's features are projected to a point: the length, three scores of emotion that ignore who is
# speaking, three that compare a speaker's own cues and prosody beside them, and who is speaking.
ABSOLUTE = slice(1, 4)
RELATIVE = slice(ABSOLUTE.stop, ABSOLUTE.stop + 3 + len(MEASURES))
SPEAKER = slice(RELATIVE.stop, None)


class VoiceModel(NamedTuple):
    """Everything that `training.emotion.train_voice` fits."""

    mean: Table
    projection: Table
    same_speaker: Table
    hidden_weights: Table
    hidden_bias: Table
    output_weights: Table
    output_bias: Table
    word_weights: Table

    @classmethod
    def open(cls) -> "VoiceModel":
        pack = Pack(bundled(FILE), KIND, FORMAT, "install fontsearch again")
        return cls(*(pack[name].astype(float) for name in cls._fields))

    def project(self, features: Table) -> Table:
        return (features - self.mean) @ self.projection

    def judge(self, points: Table, around: Table) -> Table:
        """Each point's probabilities of the `MANNERS`. The points are among those `around`."""
        inputs = evidence(points, around, self.same_speaker)
        hidden = (inputs @ self.hidden_weights + self.hidden_bias).clip(0)
        return softmax(hidden @ self.output_weights + self.output_bias)

    def judge_recording(self, points: Table) -> Table:
        """The same for a recording's points in order, each among those nearest to it."""
        firsts = (np.arange(len(points)) - MEMORY // 2).clip(0, max(0, len(points) - MEMORY))
        rows = [
            self.judge(point[None], points[first : first + MEMORY])
            for point, first in zip(points, firsts, strict=True)
        ]
        return np.array(rows).reshape(-1, len(MANNERS))


def likeness(points: Table, others: Table) -> Table:
    """The cosine between each pair of speakers."""
    ours, theirs = (
        rows[:, SPEAKER] / np.linalg.norm(rows[:, SPEAKER], axis=1, keepdims=True)
        for rows in (points, others)
    )
    cosines: Table = ours @ theirs.T
    return cosines


def evidence(points: Table, around: Table, same_speaker: Table) -> Table:
    """Each cue's scores, and its speaker's: their mean, their spread and how well they are known.

    Nobody says who is speaking, so each cue `around` counts by its chance of being the same voice.
    """
    slope, intercept = same_speaker
    chances = 1 / (1 + np.exp(-slope * likeness(points, around) - intercept))
    count = chances.sum(axis=1, keepdims=True)
    scores = around[:, : RELATIVE.stop]
    baseline = chances @ scores / count
    spread = np.sqrt((chances @ scores**2 / count - baseline**2).clip(0))
    return np.hstack(
        [
            points[:, : ABSOLUTE.stop],
            baseline[:, ABSOLUTE],
            points[:, RELATIVE] - baseline[:, RELATIVE],
            spread[:, RELATIVE],
            count**-0.5,
        ]
    )


class Voices:
    """Gives the probabilities of the `MANNERS` for a cue's samples, or None if it has no speech."""

    def __init__(self) -> None:
        self.model = VoiceModel.open()
        self._encoder = Encoder()
        self._earlier: deque[Table] = deque(maxlen=MEMORY - 1)

    def hear(self, clip: Samples, remember: bool = True) -> Table | None:
        """Judge a cue by those heard so far."""
        if (point := self._point(clip)) is None:
            return None
        manners: Table = self.model.judge(point[None], np.array([*self._earlier, point]))[0]
        if remember:
            self._earlier.append(point)
        return manners

    def hear_all(self, clips: Iterable[Samples]) -> list[Table | None]:
        """Judge each of a recording's cues by those before and after it."""
        points = [self._point(clip) for clip in clips]
        judged = iter(self.model.judge_recording(np.array([p for p in points if p is not None])))
        return [None if point is None else next(judged) for point in points]

    def _point(self, clip: Samples) -> Table | None:
        features = self._encoder(clip)
        return None if features is None else self.model.project(features.astype(float))
