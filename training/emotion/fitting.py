"""The network and the training loop that the teacher and the bundled model share."""

import random
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch

from fontsearch.speech.text_model import HEADS, LABELS
from training.emotion.scores import Array

BATCH = 48


class Example(NamedTuple):
    ids: Sequence[int]
    target: Array
    """The weight of each label in the loss, with a row for each head."""


class Classifier(torch.nn.Module):
    def __init__(self, encoder: Any) -> None:
        super().__init__()
        self.encoder = encoder
        self.head = torch.nn.Linear(encoder.config.hidden_size, len(HEADS) * len(LABELS))

    def forward(self, lines: Sequence[Sequence[int]]) -> Any:
        pad = self.encoder.config.pad_token_id
        ids = torch.nn.utils.rnn.pad_sequence([torch.tensor(line) for line in lines], True, pad)
        mask = ids != pad
        # Four times as fast as float32, on a processor with bfloat16 instructions.
        with torch.autocast("cpu", torch.bfloat16):
            states = self.encoder(ids, attention_mask=mask).last_hidden_state
        pooled = (states * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)
        return self.head(pooled).unflatten(1, (len(HEADS), -1))


def fit(model: Classifier, examples: list[Example], rate: float) -> None:
    """One pass, in batches of like length, at a rate that rises and then falls."""
    chance = random.Random(0)
    learning = [weights for weights in model.encoder.parameters() if weights.requires_grad]
    groups = [{"params": learning}, {"params": list(model.head.parameters())}]
    optimizer = torch.optim.AdamW(groups, weight_decay=0.05, fused=True)
    batches = []
    for start in range(0, len(examples), 100 * BATCH):
        alike = sorted(examples[start : start + 100 * BATCH], key=lambda example: len(example.ids))
        cut = [alike[at : at + BATCH] for at in range(0, len(alike), BATCH)]
        batches += chance.sample(cut, len(cut))
    model.train()
    for step, batch in enumerate(batches):
        done = (step + 0.5) / len(batches)
        for group, peak in zip(optimizer.param_groups, (rate, 1e-3), strict=True):
            group["lr"] = peak * min(done / 0.06, 1 - done)
        targets = torch.tensor(np.array([example.target for example in batch], np.float32))
        loss = -(targets * model([example.ids for example in batch]).log_softmax(2)).sum() / BATCH
        torch.autograd.backward(loss)
        torch.nn.utils.clip_grad_norm_(learning, 1.0)
        optimizer.step()
        optimizer.zero_grad()
        if step % 50 == 0:
            print(f"step {step} of {len(batches)}: loss {loss.item():.2f}", flush=True)


def predict(model: Classifier, lines: Sequence[Sequence[int]]) -> Array:
    """Logits, by line, head and label."""
    order = np.argsort([len(line) for line in lines])
    model.eval()
    # The outer autocast keeps the cast weights from one batch to the next.
    with torch.no_grad(), torch.autocast("cpu", torch.bfloat16):
        found = [
            model([lines[at] for at in order[start : start + BATCH]]).float()
            for start in range(0, len(lines), BATCH)
        ]
    return np.asarray(torch.cat(found).numpy()[np.argsort(order)])
