"""Train the bundled voice model on EmoDB: `python -m training.emotion.train_voice DATA WORK`.

WORK keeps the encoded clips.
"""

import argparse
from pathlib import Path

import numpy as np
from scipy.special import softmax
from sklearn.linear_model import LogisticRegression

from fontsearch.packs import write_pack
from fontsearch.speech import EMOTIONS, voice
from fontsearch.speech.voice_features import Encoder
from fontsearch.storage import bundled
from training.emotion.scores import Array, balance, report
from training.emotion.voices import Clip, Disguise, clips

DISGUISES = 8
# Strong, because another corpus is far harder than EmoDB's held-out speakers are.
REGULARISATION = 0.002
MOST_SOFTENING = 0.4
FOLDS = 3


def encoded(heard: list[Clip], work: Path) -> Array:
    """The clips as they are, and then once in each disguise."""
    if not (cache := work / "voice.npy").exists():
        encoder = Encoder()
        rows = [encoder(clip.samples) for clip in heard]
        for seed in range(DISGUISES):
            chance = np.random.default_rng(seed)
            worn = {name: Disguise(chance) for name in sorted({clip.speaker for clip in heard})}
            rows += [encoder(worn[clip.speaker](clip.samples)) for clip in heard]
        work.mkdir(parents=True, exist_ok=True)
        np.save(cache, np.array(rows))
    return np.asarray(np.load(cache))


def fit(features: Array, labels: Array, voices: Array) -> tuple[Array, Array]:
    """Weights and a bias, learnt from how each voice differs from itself."""
    mean, scale = features.mean(axis=0), features.std(axis=0)
    rows = (features - mean) / scale
    for name in np.unique(voices):
        own = voices == name
        rows[own] -= balance(labels[own]) @ rows[own]
    # EmoDB is acted at full strength, so each clip is moved some way towards neutral.
    centres = np.array([rows[labels == label].mean(axis=0) for label in range(len(EMOTIONS))])
    softening = np.random.default_rng(0).uniform(0, MOST_SOFTENING, (len(rows), 1))
    rows -= softening * (centres - centres[EMOTIONS.index("neutral")])[labels]
    model = LogisticRegression(C=REGULARISATION, class_weight="balanced", max_iter=300)
    weights = (model.fit(rows, labels).coef_ / scale).T
    return weights, model.intercept_ - mean @ weights


def mean_variance(logits: Array, groups: Array) -> float:
    each = [logits[groups == group] for group in np.unique(groups)]
    return float(np.mean([voice.variance(rows) for rows in each if len(rows) > 2]))


def main(data: Path, work: Path) -> None:
    heard = clips(data / "speech-emotion/emodb")
    features = encoded(heard, work)
    labels = np.tile([clip.emotion for clip in heard], DISGUISES + 1)
    _, speakers = np.unique([clip.speaker for clip in heard] * (DISGUISES + 1), return_inverse=True)
    voices = speakers + (speakers.max() + 1) * (np.arange(len(labels)) // len(heard))

    unheard = np.zeros((len(labels), len(EMOTIONS)))
    for fold in range(FOLDS):
        out = speakers % FOLDS == fold
        weights, bias = fit(features[~out], labels[~out], voices[~out])
        unheard[out] = features[out] @ weights + bias
    print("held-out speakers:", report(softmax(unheard, axis=1), labels))
    moods = voices * len(EMOTIONS) + labels
    spread = np.array([mean_variance(unheard, moods), mean_variance(unheard, voices)])
    calm = unheard[labels == EMOTIONS.index("neutral")].mean(axis=0)

    weights, bias = fit(features, labels, voices)
    arrays = {"weights": weights, "bias": bias, "spread": spread, "calm": calm}
    small = {name: array.astype(np.float32) for name, array in arrays.items()}
    write_pack(bundled(voice.FILE), voice.KIND, voice.FORMAT, small)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    main(**vars(parser.parse_args()))
