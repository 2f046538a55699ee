"""Train the bundled voice model: `python -m training.emotion.train_voice DATA CACHE`.

CACHE keeps the cues and encoded clips, in voice/. Run it again after the text model changes.
"""

import argparse
import warnings
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from scipy.linalg import eigh
from scipy.optimize import minimize
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier

from fontsearch.packs import write_pack
from fontsearch.speech import EMOTIONS, Utterance, emotions, voice
from fontsearch.speech.voice import MANNERS, VoiceModel, evidence, likeness
from fontsearch.speech.voice_features import ENCODED, LENGTH, PROSODY
from fontsearch.storage import bundled
from training.emotion import corpora
from training.emotion.scores import Array, balance
from training.emotion.voice_sets import Training, training_sets, tuning_sets
from training.emotion.voice_simulation import (
    ANGRY,
    DIALOGUE_MIX,
    HAPPY,
    NEUTRAL,
    SAD,
    SUBDUED,
    Simulation,
    deviations,
)
from training.emotion.voice_tuning import tuned

FOLDS, RECORDINGS_A_FOLD, CUES_A_RECORDING = 3, 12_000, 6
SHRINKAGE, SPEAKER_SHRINKAGE, SPEAKER_AXES, HIDDEN_UNITS = 0.2, 0.1, 120, 24
# Learning rates and epochs.
SCHEDULE = ((0.005, 25), (0.0005, 10))
# No data has both voices and telling words. A third of emotional cues are taken to say what they
# feel; the others, and neutral cues, have any line of a dialogue that is mostly neutral.
AGREEING = 1 / 3


def covariance(rows: Array) -> Array:
    return np.asarray(rows.T @ rows / len(rows))


def discriminants(shifts: Array, noise: Array) -> Array:
    """The axes that show the shifts best against the noise, which has unit variance along each."""
    noise = noise + SHRINKAGE * np.eye(len(noise))
    axes = np.linalg.solve(noise, shifts.T)
    return np.asarray(axes @ np.linalg.inv(np.linalg.cholesky(axes.T @ noise @ axes)).T)


def fit_projection(sets: Training) -> VoiceModel:
    """A model that can only project.

    Emotion is what actors add to their own neutral voices. The axes follow that, and avoid the
    ways in which natural speech varies: between speakers, rooms and lines, or within one speaker.
    """
    natural = np.vstack([sets.meetings.features, sets.readers.features])
    mean, scale = natural.mean(axis=0), natural.std(axis=0)
    actors, meetings, readers = ((cues.features - mean) / scale for cues in sets)
    felt = sets.actors.emotions
    for own in sets.actors.voices():
        actors[own] -= balance(felt[own]) @ actors[own]
    centres = np.array([actors[felt == emotion].mean(axis=0) for emotion in range(len(EMOTIONS))])
    shifts = centres[[ANGRY, HAPPY, SAD]] - centres[NEUTRAL]
    acting = covariance(actors - centres[felt])
    within = (
        covariance(deviations(meetings, sets.meetings.voices()))
        + covariance(deviations(readers, sets.readers.voices()))
    ) / 2
    total = (covariance(meetings) + 2 * covariance(readers)) / 3

    each = np.eye(len(mean))
    encoded = each[:, ENCODED]
    absolute, relative = (
        encoded @ discriminants(shifts @ encoded, noise[ENCODED, ENCODED])
        for noise in ((acting + 2 * total) / 3, (acting + within) / 2)
    )
    # A speaker is what differs between voices, and not within one, whatever it feels. The gain
    # must not count, so loudness is left out.
    sound = each[:, PROSODY.start + 1 :]
    changing = (covariance(actors) + 2 * within) / 3 + SPEAKER_SHRINKAGE * each
    _, speaker = eigh(sound.T @ total @ sound, sound.T @ changing @ sound)
    axes = [
        each[:, [LENGTH]],
        absolute,
        relative,
        each[:, PROSODY],
        sound @ speaker[:, -SPEAKER_AXES:],
    ]
    return VoiceModel(mean, np.hstack(axes) / scale[:, None], *[np.zeros(0)] * 6)


def held_out(sets: Training) -> Iterator[tuple[VoiceModel, Training]]:
    """Each fold of people with a projection fitted to the others, which errs as it will in use."""
    people = [np.char.partition(cues.speakers, "/")[:, 0] for cues in sets]
    folds = [np.unique(names, return_inverse=True)[1] % FOLDS for names in people]
    for fold in range(FOLDS):
        kept, left = (
            Training(
                *(cues.where((of == fold) == out) for cues, of in zip(sets, folds, strict=True))
            )
            for out in (False, True)
        )
        yield fit_projection(kept), left


def fit_same_speaker(folds: list[tuple[VoiceModel, Training]]) -> Array:
    """From undisguised pairs, since the speakers of one recording often share a room."""
    cosines, same, weights = [], [], []
    for model, sets in folds:
        for cues in sets:
            cues = cues.where(cues.versions == 0)
            points, pairs = model.project(cues.features), np.triu_indices(len(cues.speakers), 1)
            cosines.append(likeness(points, points)[pairs])
            same.append((cues.speakers[:, None] == cues.speakers)[pairs].astype(int))
            weights.append(balance(same[-1]))
    fitted = LogisticRegression(C=1e4).fit(
        np.concatenate(cosines)[:, None], np.concatenate(same), np.concatenate(weights)
    )
    return np.array([fitted.coef_[0, 0], fitted.intercept_[0]])


def examples(
    folds: list[tuple[VoiceModel, Training]], same_speaker: Array, chance: np.random.Generator
) -> tuple[Array, Array]:
    inputs, manners = [], []
    for model, sets in folds:
        simulation = Simulation(sets, model.project, chance)
        for _ in range(RECORDINGS_A_FOLD):
            points, labels = simulation.recording()
            picked = chance.permutation(len(points))[:CUES_A_RECORDING]
            inputs.append(evidence(points[picked], points, same_speaker))
            manners.append(labels[picked])
    return np.vstack(inputs), np.concatenate(manners)


def as_emotions(manners: Array) -> Array:
    return np.where(manners == SUBDUED, SAD, manners)


def fit_word_weights(
    heard: Array, manners: Array, data: Path, chance: np.random.Generator
) -> Array:
    """Give each simulated cue a line of XED, as the text model reads it, and fit their effect."""
    lines = [line for line in corpora.xed(data)[0] if corpora.part(line.text) == "tune"]
    spoken = [Utterance(60 * at, 60 * at + 2, line.text) for at, line in enumerate(lines)]
    read = np.array([list(row.values()) for row in emotions(spoken)])
    labels, felt = np.array([line.emotion for line in lines]), as_emotions(manners)
    agrees = (chance.random(len(felt)) < AGREEING) & (felt != NEUTRAL)
    said = np.where(agrees, felt, chance.choice(len(EMOTIONS), len(felt), p=DIALOGUE_MIX))
    words = np.zeros((len(said), len(EMOTIONS)))
    for emotion in range(len(EMOTIONS)):
        words[said == emotion] = chance.choice(read[labels == emotion], np.sum(said == emotion))

    weights, truth = balance(manners), np.eye(len(MANNERS))[manners]

    def loss(flat: Array) -> tuple[float, Array]:
        odds = heard * np.exp(words @ flat.reshape(len(EMOTIONS), -1))
        odds /= odds.sum(axis=1, keepdims=True)
        gradient = (words.T * weights) @ (odds - truth)
        return -weights @ np.log((odds * truth).sum(axis=1) + 1e-12), gradient.ravel()

    fitted = minimize(loss, np.zeros(len(EMOTIONS) * len(MANNERS)), jac=True).x
    return np.asarray(fitted.reshape(len(EMOTIONS), -1))


def fit(sets: Training, data: Path) -> VoiceModel:
    chance, folds = np.random.default_rng(0), list(held_out(sets))
    same_speaker = fit_same_speaker(folds)
    inputs, manners = examples(folds, same_speaker, chance)
    network = MLPClassifier(
        (HIDDEN_UNITS,), alpha=0.05, batch_size=1024, warm_start=True, random_state=0
    )
    for rate, epochs in SCHEDULE:
        network.set_params(learning_rate_init=rate, max_iter=epochs, n_iter_no_change=99)
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            network.fit(inputs, manners, sample_weight=balance(manners) * len(manners))
    return fit_projection(sets)._replace(
        same_speaker=same_speaker,
        hidden_weights=network.coefs_[0],
        hidden_bias=network.intercepts_[0],
        output_weights=network.coefs_[1],
        output_bias=network.intercepts_[1],
        word_weights=fit_word_weights(network.predict_proba(inputs), manners, data, chance),
    )


def main(data: Path, cache: Path) -> None:
    model = tuned(fit(training_sets(data, cache), data), tuning_sets(data, cache))
    arrays = {name: array.astype(np.float32) for name, array in model._asdict().items()}
    write_pack(bundled(voice.FILE), voice.KIND, voice.FORMAT, arrays)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("cache", type=Path)
    main(**vars(parser.parse_args()))
