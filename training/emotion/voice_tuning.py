"""Tune the voice model on what the product meets: recognised cues with their words."""

from collections.abc import Iterator
from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np

from fontsearch.speech import EMOTIONS
from fontsearch.speech.emotion import combine, telling
from fontsearch.speech.text_emotion import judge_words
from fontsearch.speech.voice import ABSOLUTE, MANNERS, RELATIVE, VoiceModel
from training.emotion.scores import Array, balance, report
from training.emotion.voice_sets import CONDITIONS, Cues, Tuning
from training.emotion.voice_simulation import DIALOGUE_MIX, NEUTRAL

THRESHOLD = 0.6
# Each is above what is promised (92, 65 and 40), since it is reached by choosing.
QUIET_SHARE, MEAN_RECALL, LEAST_RECALL = 0.96, 0.675, 0.45
# Readers and announcers are more even than most speakers, so they are also heard with this many
# times their own ups and downs.
LIVELINESS = 1.5
# A false emotion misleads, and a missed one leaves an ordinary subtitle.
COST_OF_A_WRONG_FONT = 2
BIASES, SHARPNESSES = np.arange(-14, 5, 2) / 10, (1, 0.85, 0.7)


class Heard(NamedTuple):
    """Each cue's probabilities of the `MANNERS`, and its words as `combine` takes them."""

    manners: Array
    words: Array


def quiet_share(probabilities: Array) -> float:
    return float(np.mean(np.delete(probabilities, NEUTRAL, axis=1).max(axis=1) < THRESHOLD))


@cache
def _words(texts: tuple[str, ...]) -> Array:
    return np.array([telling(verdict) for verdict in judge_words(texts)])


def heard(
    model: VoiceModel,
    cues: Cues,
    texts: Array | None,
    recordings: list[Array],
    liveliness: float = 1,
) -> Heard:
    """The cues, when they make up those recordings."""
    points, scores = model.project(cues.features), slice(ABSOLUTE.start, RELATIVE.stop)
    for own in cues.voices():
        points[own, scores] += (liveliness - 1) * (points[own] - points[own].mean(0))[:, scores]
    manners, words = np.zeros((len(points), len(MANNERS))), np.zeros((len(points), len(EMOTIONS)))
    for own in recordings:
        manners[own] = model.judge_recording(points[own])
        if texts is not None:
            words[own] = _words(tuple(texts[own]))
    return Heard(manners, words)


def natural_recordings(model: VoiceModel, sets: Tuning) -> Iterator[tuple[str, Heard]]:
    """Natural speech in each condition, in recordings of each kind."""
    for version, condition in enumerate(CONDITIONS):
        own = sets.natural.cues.versions == version
        cues, texts = sets.natural.cues.where(own), sets.natural.texts[own]
        for kind, size in (("alone", 1), ("in sixes", 6), ("whole", len(texts))):
            runs = [run[at : at + size] for run in cues.voices() for at in range(0, len(run), size)]
            yield f"{condition}, recognised cues {kind}", heard(model, cues, texts, runs)

        clips = sets.clips.where(sets.clips.versions == version)
        shuffled = np.random.default_rng(0).permutation(len(clips.speakers))
        for kind, recordings in {
            "alone": list(shuffled[:, None]),
            "by speaker": clips.voices(),
            "in sixes": np.array_split(shuffled, len(shuffled) // 6),
            "together": [shuffled],
        }.items():
            yield (
                f"{condition}, lively clips {kind}",
                heard(model, clips, None, recordings, LIVELINESS),
            )


class Setting(NamedTuple):
    biases: Array
    sharpness: float
    """Multiplies the log odds. Lower, it takes fonts from doubtful cues and leaves the recall."""

    def applied(self, model: VoiceModel) -> VoiceModel:
        return model._replace(
            output_weights=self.sharpness * model.output_weights,
            output_bias=self.sharpness * (model.output_bias + self.biases),
            word_weights=self.sharpness * model.word_weights,
        )

    def judged(self, model: VoiceModel, cues: Heard) -> Array:
        """What the `applied` model would answer for cues that `model` heard."""
        manners = (cues.manners * np.exp(self.biases)) ** self.sharpness
        return combine(manners, cues.words, self.sharpness * model.word_weights)


def tuned(model: VoiceModel, sets: Tuning) -> VoiceModel:
    """Choose a bias for each emotion, and the sharpness.

    They must keep natural speech quiet, and then keep RAVDESS's recall. What room is left goes to
    giving right fonts and not wrong ones, with the emotions as common as in dialogue.
    """
    plain, (cues, texts) = dict(natural_recordings(model, sets)), sets.ravdess
    acted, felt = heard(model, cues, texts, cues.voices()), cues.emotions
    shares = np.array(DIALOGUE_MIX)[felt] * balance(felt)

    def merit(setting: Setting) -> tuple[float, float]:
        rows = setting.judged(model, acted)
        right, fired = rows.argmax(axis=1) == felt, rows[:, :NEUTRAL].max(axis=1) >= THRESHOLD
        recalls = np.bincount(felt, right) / np.bincount(felt)
        return (
            min(0, recalls.mean() - MEAN_RECALL, recalls.min() - LEAST_RECALL),
            shares @ (fired * np.where(right, 1, -COST_OF_A_WRONG_FONT)),
        )

    def quiet(setting: Setting) -> bool:
        return all(quiet_share(setting.judged(model, c)) >= QUIET_SHARE for c in plain.values())

    settings = [
        Setting(np.pad(biases, (0, len(MANNERS) - NEUTRAL)), sharpness)
        for sharpness in SHARPNESSES
        for biases in product(BIASES, repeat=NEUTRAL)
    ]
    best = next(filter(quiet, sorted(settings, key=merit, reverse=True)))
    print(best)
    for name, speech in plain.items():
        print(f"{name}: {100 * quiet_share(best.judged(model, speech)):.1f}% quiet")
    print("RAVDESS:", report(best.judged(model, acted), felt))
    return best.applied(model)
