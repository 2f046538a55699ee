"""Train the brief reader and write it into the package.

python -m training.briefs.train [--check]

`--check` holds a tenth of the briefs out, scores them, and writes nothing.
"""

import random
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import torch
import typer
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

from fontsearch.briefs import network as shipped
from fontsearch.briefs.features import FLAGS, dense_features, word_features
from fontsearch.briefs.mentions import Match, Mention, NameTable, find_mentions
from fontsearch.glyphs.vocabulary import WORDS
from fontsearch.packs import json_array, write_pack
from fontsearch.words import Term, Vectors
from training.briefs.corpus import ASKS_FOR_LIKE, NAME, Example, read_examples, variations
from training.briefs.names import known_names
from training.briefs.network import Network

BATCH, RATE, DECAY = 64, 2.5e-3, 0.2
FEATURE_DROPOUT = 0.4
"""Hides a word's own embedding, so that the network learns to read words by their vectors alone."""
FALSE_NAMES = 0.08
"""In a user's index, any word may be a font's name."""


class Encoded(NamedTuple):
    dense: NDArray[np.float32]
    features: list[list[int]]
    targets: NDArray[np.float32]
    roles: NDArray[np.float32]
    """NaN where a word is in no mention."""


class Encoder:
    def __init__(self, examples: Sequence[Example], table: NameTable) -> None:
        self.vectors, self._table = Vectors.open(), table
        self._terms = lru_cache(None)(self.vectors.terms)
        texts = [NAME.sub("", example.text) for example in examples] + WORDS
        uses = Counter(f for text in texts for row in word_features(self._terms(text)) for f in row)
        self.features = [f for f, n in uses.most_common() if n > 1 or not {"~", "|"} & set(f)]
        self.scripts = sorted({script for example in examples for script in example.scripts})
        self._rows = {feature: row for row, feature in enumerate(self.features, 1)}
        self._columns = {tag: column for column, tag in enumerate(WORDS)}

    def _named(self, text: str) -> tuple[list[Term], list[str | None]]:
        """The words, and for each within braces its sign."""
        terms = self._terms(NAME.sub(r"\2", text))
        signs, bare, place = [], NAME.sub(r"\2", text).lower(), 0
        spans = [
            (start := len(NAME.sub(r"\2", text[: found.start()])), start + len(found[2]), found[1])
            for found in NAME.finditer(text)
        ]
        for term in terms:
            place = max(bare.find(term.text.lower().split()[0], place), place)
            signs.append(next((sign for a, b, sign in spans if a <= place < b), None))
            place += 1
        return terms, signs

    def encode(self, example: Example, chance: random.Random | None) -> Encoded | None:
        text = example.text
        if chance and chance.random() < 0.3:
            text = chance.choice([str.lower, str.title, str.capitalize])(text)
        terms, signs = self._named(text)
        if not terms:
            return None
        mentions = find_mentions([term.text for term in terms], [self._table])
        taken = {place for mention in mentions for place in range(mention.start, mention.end)}
        for place in set(range(len(terms))) - taken if chance else ():
            if chance and signs[place] is None and chance.random() < FALSE_NAMES:
                mentions.append(Mention(place, place + 1, [Match(self._table, 0, True, 0)]))
        roles = np.full((len(terms), len(shipped.ROLES)), np.nan, np.float32)
        itself = len(NAME.findall(text)) == 1 and not ASKS_FOR_LIKE.search(NAME.sub("", text))
        for start, end, _ in mentions:
            sign = next((each for each in signs[start:end] if each is not None), None)
            named = (1, itself, sign == "-")
            roles[start:end] = (0, np.nan, np.nan) if sign is None else named
        features = [
            []
            if chance and chance.random() < FEATURE_DROPOUT
            else [self._rows.get(f, 0) for f in row]
            for row in word_features(terms)
        ]
        dense = dense_features(terms, mentions, self.vectors.dimensions)
        return Encoded(dense, features, self._targets(example), roles)

    def _targets(self, example: Example) -> NDArray[np.float32]:
        tags = np.zeros((3, len(WORDS)), np.float32)
        for tag, weight in example.wanted.items():
            tags[:, self._columns[tag]] = max(weight, 0), weight == 1, max(-weight, 0)
        tags[2, [self._columns[tag] for tag in example.refused]] = 1
        return np.append(tags, [each in example.scripts for each in self.scripts])

    def batches(
        self, examples: Iterable[Example], chance: random.Random | None
    ) -> Iterator[list[Tensor]]:
        by_length = defaultdict(list)
        for encoded in filter(None, (self.encode(example, chance) for example in examples)):
            by_length[len(encoded.dense)].append(encoded)
        groups = []
        for alike in by_length.values():
            random.shuffle(alike)
            groups += [alike[start : start + BATCH] for start in range(0, len(alike), BATCH)]
        random.shuffle(groups)
        for group in groups:
            dense, features, targets, roles = zip(*group, strict=True)
            width = max(1, *(len(word) for words in features for word in words))
            rows = [[word + [0] * (width - len(word)) for word in words] for words in features]
            yield [torch.from_numpy(np.array(part)) for part in (dense, rows, targets, roles)]


def loss(network: Network, batch: list[Tensor]) -> Tensor:
    dense, features, targets, roles = batch
    odds, role_odds = network(dense, features)
    known = ~roles.isnan()
    naming = cross_entropy(role_odds[known], roles[known], reduction="sum")
    return (cross_entropy(odds, targets, reduction="sum") + naming) / BATCH


@torch.no_grad()
def check(network: Network, batches: Iterable[list[Tensor]]) -> str:
    """How often the first tag is one of those wanted, and how often a mention is judged rightly."""
    first, named, total = [], [], 0.0
    for batch in batches:
        dense, features, targets, roles = batch
        odds, role_odds = network.eval()(dense, features)
        total += float(loss(network, batch)) * BATCH
        wanted = targets[:, : len(WORDS)]
        best = wanted.gather(1, odds[:, : len(WORDS)].argmax(1, keepdim=True))[:, 0]
        first += (best > 0)[wanted.any(1)].tolist()
        named += ((role_odds[..., 0] > 0) == roles[..., 0])[~roles[..., 0].isnan()].tolist()
    return (
        f"loss {total / len(first):.2f}, first tag {np.mean(first):.3f}, names {np.mean(named):.3f}"
    )


def main(check_only: bool = typer.Option(False, "--check"), epochs: int = 14) -> None:
    torch.set_num_threads(1)
    torch.manual_seed(0)
    random.seed(0)
    chance, examples = random.Random(0), read_examples()
    held_out = [e for e in examples if check_only and zlib.crc32(e.text.encode()) % 10 == 0]
    examples = [e for e in examples if not (check_only and zlib.crc32(e.text.encode()) % 10 == 0)]
    names, table = known_names()
    encoder = Encoder(examples, table)
    dimensions = encoder.vectors.dimensions
    network = Network(
        len(encoder.features), dimensions + FLAGS, dimensions, len(WORDS), len(encoder.scripts)
    )
    optimiser = torch.optim.AdamW(network.parameters(), RATE, weight_decay=DECAY, fused=True)
    for epoch in range(epochs):
        batches = list(encoder.batches(variations(examples, names, chance), chance))
        network.train()
        for step, batch in enumerate(batches):
            done = (epoch + step / len(batches)) / epochs
            optimiser.param_groups[0]["lr"] = RATE * min(done * 30 + 0.01, 1 - done)
            optimiser.zero_grad()
            loss(network, batch).backward()
            optimiser.step()
        if held_out and epoch % 4 == 3:
            print(
                f"epoch {epoch + 1}: {check(network, encoder.batches(held_out, None))}", flush=True
            )
    if not check_only:
        about = json_array(shipped.About(WORDS, encoder.scripts, encoder.features))
        write_pack(shipped.PATH, shipped.KIND, shipped.FORMAT, network.arrays() | {"about": about})


if __name__ == "__main__":
    typer.run(main)
