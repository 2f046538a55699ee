"""A linear model on frozen roberta-base. It is too large to ship, so the small model copies it."""

import re
from pathlib import Path

import numpy as np
import torch
from scipy.special import softmax
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from transformers import AutoModel, AutoTokenizer

from training.emotion.corpora import Line
from training.emotion.scores import Array

TEACHER = "FacebookAI/roberta-base"
LAYERS = (6, 8)
BATCH = 32


def plain(text: str) -> str:
    """Without the commas and the spacing that differ between XED's two files."""
    return " ".join(re.sub(r" +([!?.])", r"\1", re.sub(r"[^\w'!?. ]", " ", text)).split())


def features(texts: list[str], cache: Path) -> Array:
    if not cache.exists():
        tokenizer = AutoTokenizer.from_pretrained(TEACHER)
        model = AutoModel.from_pretrained(
            TEACHER, num_hidden_layers=max(LAYERS), add_pooling_layer=False
        ).eval()
        order = np.argsort([len(tokenizer(plain(text)).input_ids) for text in texts])
        rows = []
        for start in range(0, len(texts), BATCH):
            chosen = [plain(texts[place]) for place in order[start : start + BATCH]]
            batch = tokenizer(chosen, padding=True, return_tensors="pt")
            with torch.no_grad():
                states = model(**batch, output_hidden_states=True).hidden_states
            mask = batch["attention_mask"][..., None]
            rows.append(torch.cat([(states[n] * mask).sum(1) / mask.sum(1) for n in LAYERS], 1))
        np.save(cache, torch.cat(rows).numpy()[np.argsort(order)])
    return np.asarray(np.load(cache))


def opinions(labelled: list[Line], unlabelled: list[str], work: Path) -> Array:
    """Probabilities for the labelled lines, and then for the others."""
    known = features([line.text for line in labelled], work / "teacher-labelled.npy")
    others = features(unlabelled, work / "teacher-unlabelled.npy")
    head = LogisticRegression(C=0.0007, class_weight="balanced", max_iter=200)
    model = make_pipeline(StandardScaler(), head).fit(known, [line.emotion for line in labelled])
    # The strong regularisation leaves it less sure than it is right.
    return np.asarray(softmax(1.2 * model.decision_function(np.vstack([known, others])), axis=1))
