"""Recordings put together from the differences between real cues.

No training set has both natural and emotional speech, and a model shown the two side by side
learns that English is neutral. So a simulated cue is a natural speaker's average, plus how some
natural cue differs from its speaker's, plus how an actor's clip differs from that actor's neutral
ones. The constants say what recordings are taken to be like.
"""

from collections.abc import Callable

import numpy as np

from fontsearch.speech.prosody import MEASURES
from fontsearch.speech.voice import MANNERS, RELATIVE
from fontsearch.speech.voice_features import LENGTH, PROSODY
from training.emotion.scores import Array
from training.emotion.voice_sets import Cues, Training

HAPPY, ANGRY, SAD, NEUTRAL, SUBDUED = range(len(MANNERS))

SPEAKERS, MOST_CUES_EACH = (1, 1, 2, 3, 6), 40
# The share of recordings with no emotion, and of other speakers who stay in one.
PLAIN, ONE_EMOTION = 0.5, 0.15
# EmoDB is acted at full strength. Its sadness is the furthest from life, and never weeps, which
# raises the voice as joy does.
STRENGTH, SAD_STRENGTH, MOST_WEEPING = (0.35, 0.9), 0.55, 0.8
# The share of each emotion in dialogue.
DIALOGUE_MIX = (0.1, 0.1, 0.1, 0.7)
# Some plain speakers, such as presenters, sound somewhat excited all the time.
LIVELY, MOST_LIVELINESS = 0.4, 0.6
# EmoDB's clips are levelled, so each emotion's loudness is put back: none of it, as after a
# compressor, these decibels, or twice as many.
DECIBELS, DECIBELS_SPREAD = np.array([7, 10, -2, 0]), 2
_LOUD = MEASURES.index("loudness")
_LOUDNESS = RELATIVE.stop - len(MEASURES) + _LOUD


def deviations(rows: Array, groups: list[Array]) -> Array:
    """Each row less its group's mean, scaled so that a small group varies as much as a large."""
    return np.vstack(
        [
            (rows[own] - rows[own].mean(axis=0)) * np.sqrt(len(own) / (len(own) - 1))
            for own in groups
            if len(own) > 1
        ]
    )


class Simulation:
    def __init__(
        self, sets: Training, project: Callable[[Array], Array], chance: np.random.Generator
    ) -> None:
        self._chance = chance
        # The actors' plain voices are brisker than most readers', and must be known as plain too.
        brisk = sets.actors.where(sets.actors.emotions == NEUTRAL)
        sources = [self._parts(cues, project) for cues in (sets.meetings, sets.readers, brisk)]
        self._natural = [*sources, *sources[:2]]
        # How far a decibel moves a point's loudness.
        features = sets.actors.features
        decibel = np.polyfit(features[:, PROSODY][:, _LOUD], project(features)[:, _LOUDNESS], 1)[0]
        self._actors = []
        for own in sets.actors.voices():
            points, emotions = project(features[own]), sets.actors.emotions[own]
            shifts = points - points[emotions == NEUTRAL].mean(axis=0)
            shifts[:, LENGTH] = 0
            shifts[:, _LOUDNESS] = decibel * chance.normal(DECIBELS[emotions], DECIBELS_SPREAD)
            self._actors.append([shifts[emotions == emotion] for emotion in range(SUBDUED)])

    @staticmethod
    def _parts(cues: Cues, project: Callable[[Array], Array]) -> tuple[Array, Array, Array]:
        """The speakers' averages, the cues' deviations from them, and those cues' lengths."""
        points = project(cues.features)
        groups = [own for own in cues.voices() if len(own) > 2]
        averages = np.array([points[own].mean(axis=0) for own in groups])
        return averages, deviations(points, groups), points[np.concatenate(groups), LENGTH]

    def recording(self) -> tuple[Array, Array]:
        """The points of one recording's cues, and their `MANNERS`."""
        chance = self._chance
        most, plain = int(MOST_CUES_EACH ** chance.random()), chance.random() < PLAIN
        averages, *cues = self._natural[chance.integers(len(self._natural))]
        cast = chance.choice(averages, chance.choice(SPEAKERS), replace=False)
        speakers = [
            self._speaker(
                self._emotions(int(chance.integers(most // 2, most)) + 1, plain), average, *cues
            )
            for average in cast
        ]
        points, manners = map(np.concatenate, zip(*speakers, strict=True))
        return points, manners

    def _emotions(self, count: int, plain: bool) -> Array:
        chance = self._chance
        if plain:
            return np.full(count, NEUTRAL)
        if chance.random() < ONE_EMOTION:
            return np.full(count, chance.integers(NEUTRAL))
        return chance.choice(SUBDUED, count, p=chance.dirichlet([2] * SUBDUED))

    def _speaker(
        self, emotions: Array, average: Array, offsets: Array, lengths: Array
    ) -> tuple[Array, Array]:
        chance, count = self._chance, len(emotions)
        actor = self._actors[chance.integers(len(self._actors))]

        def shift(emotion: int) -> Array:
            return np.asarray(actor[emotion][chance.integers(len(actor[emotion]))])

        shifts = np.array([shift(emotion) for emotion in emotions])
        for at in np.flatnonzero(emotions == SAD):
            shifts[at] = SAD_STRENGTH * shifts[at] + chance.uniform(0, MOST_WEEPING) * shift(HAPPY)
        shifts *= chance.uniform(*STRENGTH) * chance.uniform(0.7, 1.3, (count, 1))
        shifts[:, _LOUDNESS] *= chance.integers(3)
        if (emotions == NEUTRAL).all() and chance.random() < LIVELY:
            habit = actor[HAPPY] if chance.random() < 0.75 else 0.6 * actor[ANGRY]
            shifts += chance.uniform(0, MOST_LIVELINESS) * habit.mean(axis=0)

        picked = chance.integers(len(offsets), size=count)
        points = average + shifts
        points += offsets[picked] * chance.uniform(0.6, 1.2)
        points[:, LENGTH] = lengths[picked]
        # Sadness can be heard only as a change from something else.
        return points, np.full(count, SUBDUED) if (emotions == SAD).all() else emotions
