"""The brief reader's network, in NumPy, which loads far sooner than a runtime would.

Each word, seen among its neighbours, calls for tags and is itself wanted, refused or ignored.
The strongest call for each tag is kept, and a last layer weighs the calls against each other.
training/briefs/network.py is its twin.
"""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray

from fontsearch.briefs.features import dense_features, word_features
from fontsearch.briefs.mentions import Mention
from fontsearch.packs import Pack
from fontsearch.products import product
from fontsearch.storage import bundled
from fontsearch.words import Term

Values = NDArray[np.float32]

PATH = bundled("briefs.safetensors")
KIND, FORMAT = "brief reader", 1
REACH = 3
"""How many words to each side a layer sees."""
ROLES = ("reference", "itself", "refused")
"""What a mention may be: a typeface at all; the very one wanted, not its like; one to avoid."""


class About(msgspec.Struct):
    tags: list[str]
    scripts: list[str]
    features: list[str]


class Chances(NamedTuple):
    """All from 0 to 1."""

    wanted: Values
    essential: Values
    refused: Values
    scripts: Values
    roles: Values
    """A row for each word."""


def sigmoid(logits: Values) -> Values:
    chances: Values = np.tanh(logits * 0.5) * 0.5 + 0.5
    return chances


class Network:
    def __init__(self, pack: Pack) -> None:
        self.about = msgspec.json.decode(pack["about"].data, type=About)
        self._rows = {feature: row for row, feature in enumerate(self.about.features, 1)}
        self._embeddings = pack["embeddings"]
        self._layers = {
            name: (pack[f"{name}.weight"] * pack[f"{name}.scale"], pack[f"{name}.bias"])
            for name in ("words", "summary", "context", "calls", "gist", "balance")
        }

    def knows(self, word: str) -> bool:
        return word in self._rows

    def _apply(self, layer: str, inputs: Values) -> Values:
        weight, bias = self._layers[layer]
        outputs = product(inputs, weight)
        outputs += bias
        return outputs

    def run(self, terms: Sequence[Term], mentions: Sequence[Mention], dimensions: int) -> Chances:
        features, count, size = word_features(terms), len(terms), len(self.about.tags)
        rows = self._embeddings[[self._rows.get(each, 0) for word in features for each in word]]
        starts = np.cumsum([0, *map(len, features[:-1])])
        learned = np.add.reduceat(rows, starts, dtype=np.float32)
        inputs = np.concatenate([dense_features(terms, mentions, dimensions), learned], 1)
        states = np.maximum(self._apply("words", inputs), 0)

        summaries = self._apply("summary", states)
        padded = np.zeros((count + 2 * REACH, summaries.shape[1]), np.float32)
        padded[REACH:-REACH] = summaries
        around = [padded[step : step + count] for step in range(2 * REACH + 1) if step != REACH]
        # "Avoid" may come long before a word, and "is wrong for us" long after.
        around += np.maximum.accumulate(summaries), np.maximum.accumulate(summaries[::-1])[::-1]
        states += np.maximum(self._apply("context", np.concatenate([states, *around], 1)), 0)

        calls = sigmoid(self._apply("calls", states))
        kept, refusing, roles = calls[:, :1], calls[:, 1:2], calls[:, 2 : 2 + len(ROLES)]
        tags = calls[:, 2 + len(ROLES) :]
        pooled = (tags * kept).max(0)
        refused = pooled[2 * size : 3 * size]
        np.maximum(refused, (tags[:, size : 2 * size] * refusing).max(0), out=refused)

        odds = np.exp(self._apply("balance", np.maximum(self._apply("gist", pooled), 0))) * pooled
        chances = odds / (odds + 1.000001 - pooled)
        wanted, essential, refused = chances[: 3 * size].reshape(3, size)
        return Chances(wanted, essential, refused, chances[3 * size :], roles)


@cache
def bundled_network() -> Network:
    return Network(Pack(PATH, KIND, FORMAT, "install fontsearch again"))
