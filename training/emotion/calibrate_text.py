"""Fit how sure the bundled text model may be: `python -m training.emotion.calibrate_text DATA`.

It uses tuning lines that the model has not seen: scenes, real film lines and talks. The film lines
set the balance between the classes. A logistic regression then learns when a line's likeliest
emotion is right in dialogue's natural mix, and is moved until `RIGHT` of the scenes' fonts are.
"""

import argparse
import json
import random
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from sklearn.linear_model import LogisticRegression

from fontsearch.speech import EMOTIONS
from fontsearch.speech.text_emotion import (
    CALIBRATION,
    Calibration,
    calibrated,
    in_english,
    signs,
    softmax,
)
from fontsearch.speech.text_model import BALANCED, LABELS, line_logits
from fontsearch.storage import bundled
from training.emotion import corpora
from training.emotion.corpora import NEUTRAL, Line, part
from training.emotion.scores import Array, fonts, log_loss

RIGHT = 76
"""Percent. Dialogue from another source is harder, so this leaves a margin over 70."""
TALK_LINES = 1500


class Sample(NamedTuple):
    logits: Array
    glossed: list[bool]
    labels: Array


def read(lines: list[Line], shuffle: bool = False) -> Sample:
    lines = corpora.spoken(random.Random(0).sample(lines, len(lines)) if shuffle else lines)
    readings = in_english([line.text for line in lines])
    logits = line_logits([reading.english for reading in readings])
    labels = np.array([line.emotion for line in lines])
    return Sample(logits, [reading.glossed for reading in readings], labels)


def balancing_offsets(films: Sample) -> Array:
    scores = np.nan_to_num(films.logits[:, BALANCED, : len(EMOTIONS)])
    offsets = minimize(lambda x: log_loss(softmax(scores + x), films.labels), np.zeros(4)).x
    return np.asarray(offsets - offsets.mean()).round(3)


def shares(labels: Array) -> Array:
    return np.bincount(labels, minlength=len(LABELS)) / len(labels)


def sign_weights(samples: dict[str, Sample], offsets: Array) -> Array:
    """Each sample counts the same, and all but the talks are weighted to the scenes' mix."""
    seen, right, weights = [], [], []
    for name, (logits, glossed, labels) in samples.items():
        scores, found = signs(logits, glossed, offsets)
        kept = (scores.argmax(axis=1) != NEUTRAL) & ~np.isnan(found).any(axis=1)
        mix = shares(labels if name == "talks" else samples["scenes"].labels)
        seen.append(found[kept])
        right.append((scores.argmax(axis=1) == labels)[kept])
        weights.append((mix[labels] / np.bincount(labels)[labels])[kept])
    model = LogisticRegression(C=10_000, fit_intercept=False)
    return np.asarray(model.fit(np.vstack(seen), *map(np.concatenate, (right, weights))).coef_[0])


def main(data: Path) -> None:
    cut, rest = ([x for x in lines if part(x.text) == "tune"] for lines in corpora.xed(data))
    scenes = corpora.scenes("tune")
    japanese = [line for talk in corpora.talks(data, 1, "ja") for line in talk]
    samples = {
        "scenes": read(scenes),
        # Written scenes hold a mood longer than real ones, so half the time neighbours are random.
        "shuffled scenes": read(scenes, shuffle=True),
        "films": read(cut + rest, shuffle=True),
        "talks": read([x for talk in corpora.talks(data, 1) for x in talk[100:160]][:TALK_LINES]),
        "Japanese": read(japanese + corpora.model_labelled("dialogue-ja.tsv"), shuffle=True),
    }
    offsets = balancing_offsets(read(cut))
    weights = sign_weights(samples, offsets)
    both = [samples["scenes"], samples["shuffled scenes"]]
    for shift in np.arange(1.5, -1.5, -0.05):
        # The last signs say which emotion it is, so together they are the intercept.
        moved = np.concatenate([weights[:-NEUTRAL], weights[-NEUTRAL:] + shift])
        fitted = Calibration(offsets, moved.round(3))
        table = np.vstack([calibrated(each.logits, each.glossed, fitted) for each in both])
        if fonts(table, np.concatenate([each.labels for each in both])).right >= RIGHT:
            break
    fields = {name: values.tolist() for name, values in fitted._asdict().items()}
    bundled(CALIBRATION).write_text(json.dumps({"format": 1, **fields}) + "\n")
    for name, (logits, glossed, labels) in samples.items():
        print(f"{name}:", fonts(calibrated(logits, glossed, fitted), labels))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    main(**vars(parser.parse_args()))
