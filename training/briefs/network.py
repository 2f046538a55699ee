"""The brief reader's network for training. fontsearch/briefs/network.py runs it in NumPy."""

import numpy as np
import torch
from torch import Tensor, nn

from fontsearch.briefs.network import REACH, ROLES
from fontsearch.packs import Arrays

EMBEDDING, HIDDEN, SUMMARY, GIST = 64, 320, 32, 64
VECTOR_GAIN = 6.0
"""A unit vector's numbers are small beside the flags'."""


class Network(nn.Module):
    def __init__(self, features: int, dense: int, dimensions: int, tags: int, scripts: int) -> None:
        super().__init__()
        self.tags, outputs = tags, 3 * tags + scripts
        self.gain = torch.ones(dense)
        self.gain[:dimensions] = VECTOR_GAIN
        self.embeddings = nn.Embedding(features + 1, EMBEDDING, padding_idx=0)
        self.words = nn.Linear(dense + EMBEDDING, HIDDEN)
        self.summary = nn.Linear(HIDDEN, SUMMARY)
        self.context = nn.Linear(HIDDEN + (2 * REACH + 2) * SUMMARY, HIDDEN)
        self.calls = nn.Linear(HIDDEN, 2 + len(ROLES) + outputs)
        self.gist = nn.Linear(outputs, GIST)
        self.balance = nn.Linear(GIST, outputs)
        self.dropout = nn.Dropout(0.2)
        with torch.no_grad():
            self.embeddings.weight.zero_()
            self.calls.bias[2 + len(ROLES) :] = -5
            self.calls.bias[:2] = torch.tensor([2.0, -2.0])
            self.balance.weight.zero_()
            self.balance.bias.zero_()

    def forward(self, dense: Tensor, features: Tensor) -> tuple[Tensor, Tensor]:
        """For briefs of one length: the log odds of tags and scripts, and of words' roles."""
        count, size = dense.shape[1], self.tags
        inputs = torch.cat([dense * self.gain, self.embeddings(features).sum(2)], 2)
        states = self.dropout(self.words(inputs).relu())
        summaries = self.summary(states)
        padded = nn.functional.pad(summaries, (0, 0, REACH, REACH))
        around = [padded[:, step : step + count] for step in range(2 * REACH + 1) if step != REACH]
        around += summaries.cummax(1)[0], summaries.flip(1).cummax(1)[0].flip(1)
        states = states + self.context(torch.cat([states, *around], 2)).relu()

        logits = self.calls(self.dropout(states))
        kept, refusing = logits[..., :1].sigmoid(), logits[..., 1:2].sigmoid()
        tags = logits[..., 2 + len(ROLES) :].sigmoid()
        asked, implied, scripts = (tags * kept).max(1)[0].tensor_split([2 * size, 3 * size], 1)
        refused = torch.maximum(implied, (tags[..., size : 2 * size] * refusing).max(1)[0])
        pooled = torch.cat([asked, refused, scripts], 1)
        odds = (pooled + 1e-12).log() - (1.000001 - pooled).log()
        return odds + self.balance(self.gist(pooled).relu()), logits[..., 2 : 2 + len(ROLES)]

    def arrays(self) -> Arrays:
        """In 8 bits, with the gain and the embeddings' step folded into the first layer."""
        table = self.embeddings.weight.detach().numpy()
        step = np.quantile(np.abs(table), 0.9999) / 127
        arrays: Arrays = {"embeddings": np.rint(table / step).clip(-127, 127).astype(np.int8)}
        for name, layer in self.named_children():
            if isinstance(layer, nn.Linear):
                weight = layer.weight.detach().numpy().T
                scale = np.abs(weight).max(1 if name == "words" else 0, keepdims=True) / 127 + 1e-12
                arrays[f"{name}.weight"] = np.rint(weight / scale).astype(np.int8)
                if name == "words":
                    scale = scale * np.concatenate([self.gain.numpy(), [step] * EMBEDDING])[:, None]
                arrays[f"{name}.scale"] = scale.astype(np.float32)
                arrays[f"{name}.bias"] = layer.bias.detach().numpy()
        return arrays
