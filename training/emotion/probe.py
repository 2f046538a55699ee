"""The second teacher: a linear model for each head, on frozen roberta-large."""

from pathlib import Path

import numpy as np
import torch
from safetensors.numpy import load_file, save_file
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from transformers import AutoModel, AutoTokenizer

from training.emotion.corpora import OTHER
from training.emotion.fitting import BATCH
from training.emotion.scores import Array
from training.emotion.teacher import Sources, plain

PROBED = "FacebookAI/roberta-large"
LAYERS = (11, 13, 15)


def features(texts: list[str], work: Path) -> Array:
    """The mean state of each of `LAYERS`. `work` keeps those of every text seen so far."""
    cache = work / "probe.safetensors"
    known = load_file(cache) if cache.exists() else {}
    if new := sorted({plain(text) for text in texts} - known.keys()):
        tokenizer = AutoTokenizer.from_pretrained(PROBED)
        model = AutoModel.from_pretrained(
            PROBED,
            num_hidden_layers=max(LAYERS),
            add_pooling_layer=False,
            dtype=torch.bfloat16,
            attn_implementation="eager",
        )
        new.sort(key=lambda text: len(tokenizer(text).input_ids))
        for start in range(0, len(new), 2 * BATCH):
            chosen = new[start : start + 2 * BATCH]
            batch = tokenizer(chosen, padding=True, return_tensors="pt")
            with torch.no_grad():
                states = model(**batch, output_hidden_states=True).hidden_states
            mask = batch["attention_mask"][..., None].float()
            means = torch.cat([(states[n] * mask).sum(1) / mask.sum(1) for n in LAYERS], 1)
            known.update(zip(chosen, means.numpy(), strict=True))
        save_file(known, cache)
    return np.array([known[plain(text)] for text in texts])


def opinions(sources: Sources, texts: list[str], work: Path) -> Array:
    """Logits by text, head and label. Films teach the balanced head, and scenes the natural one."""
    films = sources["xed"] + [line for line in sources["more xed"] if line.emotion == OTHER]
    asked, heads = features(texts, work), []
    for lines, strength, weights in ((films, 0.0005, "balanced"), (sources["scenes"], 0.002, None)):
        head = LogisticRegression(C=strength, class_weight=weights, max_iter=100)
        model = make_pipeline(StandardScaler(), head)
        model.fit(features([line.text for line in lines], work), [line.emotion for line in lines])
        heads.append(model.decision_function(asked))
    return np.stack(heads, axis=1)
