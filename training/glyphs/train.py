"""Train the glyph model and write it into the package. Carries on from its last checkpoint.

python -m training.glyphs.train DATA CACHE
"""

from collections import Counter
from pathlib import Path

import numpy as np
import torch
import typer
from torch import Tensor, nn

from fontsearch.glyphs.fingerprint import shared_letters
from fontsearch.glyphs.vocabulary import CLASSES, GROUPS
from training.glyphs.export import Shipped, export
from training.glyphs.network import Network, proportions
from training.glyphs.pictures import UNLABELLED, Examples, cached_examples, measures_of
from training.glyphs.targets import SEEN_THEMES, Targets, is_held_out, read_targets

BATCH = 24
TRUNK_RATE, HEAD_RATE = 1.5e-3, 2e-3
TASK_WEIGHTS = (1.0, 11.0, 0.5, 0.5, 1.5)
"""In the order of Targets."""
OF_LETTERS = {*CLASSES, *GROUPS["forms"], *GROUPS["details"], *GROUPS["textures"]}
"""These count double: they are there to be seen, where a subject is partly a matter of taste."""
NEARLY_THE_SAME, MOST_RELATIVES, OTHER_STYLES = 0.03, 20, 0.35


class Objective:
    """Squared error on the standardised ratings, and cross-entropy on the rest."""

    def __init__(self, targets: Targets) -> None:
        ratings = targets.ratings
        parts = [(ratings - np.nanmean(ratings, 0)) / np.nanstd(ratings, 0), *targets[1:]]
        self.sizes = [part.shape[1] for part in parts]
        self.wanted = torch.from_numpy(np.hstack(parts))
        weights = [torch.full([n], w / n) for w, n in zip(TASK_WEIGHTS, self.sizes, strict=True)]
        weights[1] *= torch.tensor([1 + (word in OF_LETTERS) for word in SEEN_THEMES])
        self.weights = torch.cat(weights)

    def base_rates(self) -> Tensor:
        biases = self.wanted.nanmean(0).logit(1e-3)
        biases[: self.sizes[0]] = 0
        return biases

    def __call__(self, outputs: Tensor, rows: Tensor) -> Tensor:
        known, wanted = ~self.wanted[rows].isnan(), self.wanted[rows].nan_to_num()
        first = self.sizes[0]
        squared = (outputs - wanted)[:, :first].square()
        crossed = nn.functional.binary_cross_entropy_with_logits(
            outputs[:, first:], wanted[:, first:], reduction="none"
        )
        return (torch.cat([squared, crossed], 1) * known).mean(0) @ self.weights


def shares(examples: Examples) -> Tensor:
    """How often each example is seen in an epoch. A hundred copies of one design count as one."""
    design = shared_letters(examples["fingerprint"], NEARLY_THE_SAME)
    # Japanese fonts often borrow their Latin letters, and are few as it is.
    share = np.where(examples["japanese"], 1, 1 / np.bincount(design)[design])
    makers = [family.split()[0] for family in examples["family"]]
    relatives: Counter[str] = Counter()
    for row in examples["shown"].nonzero()[0]:
        relatives[makers[row]] += share[row]
    share *= [MOST_RELATIVES / max(relatives[maker], MOST_RELATIVES) for maker in makers]
    share[(examples["number"] == UNLABELLED) & ~examples["shown"] & ~examples["italic"]] *= (
        OTHER_STYLES
    )
    share[examples["number"] < 0] *= OTHER_STYLES
    return torch.from_numpy(share).float()


def measure_tensors(examples: Examples) -> dict[str, Tensor]:
    return {name: torch.from_numpy(each) for name, each in measures_of(examples).items()}


def varied(pictures: Tensor, rows: Tensor) -> Tensor:
    """Each line from any of an example's pictures, and the whole moved a few pixels."""
    lines = pictures.chunk(3, 2)
    chosen = torch.cat([each[rows, torch.randint(each.shape[1], rows.shape)] for each in lines], 1)
    height, width = chosen.shape[1:]
    padded = nn.functional.pad(chosen, (8, 8, 2, 2))
    corners = zip(torch.randint(5, rows.shape), torch.randint(17, rows.shape), strict=True)
    return torch.stack(
        [p[y : y + height, x : x + width] for p, (y, x) in zip(padded, corners, strict=True)]
    )


@torch.no_grad()
def features_of(network: Network, pictures: Tensor) -> Tensor:
    return torch.cat([network.eval().features(batch) for batch in pictures.split(BATCH)])


def train(examples: Examples, targets: Targets, checkpoint: Path, epochs: int) -> Network:
    torch.manual_seed(0)
    pictures, objective = torch.from_numpy(examples["pictures"]), Objective(targets)
    measured = proportions(measure_tensors(examples))
    held_out = torch.tensor([is_held_out(family) for family in examples["family"]])
    share = shares(examples) * ~held_out
    checked = (held_out & torch.from_numpy(examples["number"] > 0)).nonzero()[:, 0]

    network = Network(sum(objective.sizes), measured)
    network.to(memory_format=torch.channels_last)
    network.get_parameter("head.last.2.bias").data = objective.base_rates()
    groups = [{"params": part.parameters()} for part in (network.trunk, network.head)]
    optimiser = torch.optim.AdamW(groups, weight_decay=0.05, fused=True)
    steps = int(share.sum()) // BATCH
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, [TRUNK_RATE, HEAD_RATE], epochs * steps, pct_start=0.12
    )
    stateful = (network, optimiser, schedule)
    if checkpoint.exists():
        for part, state in zip(stateful, torch.load(checkpoint, weights_only=True), strict=True):
            part.load_state_dict(state)

    for epoch in range(schedule.last_epoch * epochs // schedule.total_steps, epochs):
        torch.manual_seed(epoch)
        rows = (share - torch.rand(len(share))).topk(steps * BATCH).indices
        network.train()
        for batch in rows[torch.randperm(len(rows))].split(BATCH):
            optimiser.zero_grad()
            features = network.features(varied(pictures, batch))
            objective(network.head(features, measured[batch]), batch).backward()
            optimiser.step()
            schedule.step()
        torch.save([part.state_dict() for part in stateful], checkpoint)
        outputs = network.head(features_of(network, pictures[checked, 0]), measured[checked])
        print(f"epoch {epoch + 1}: held-out loss {objective(outputs, checked):.3f}", flush=True)
    network.eval().requires_grad_(False)
    return network


def finish(network: Network, examples: Examples, targets: Targets, features: Tensor) -> Shipped:
    """Fit what stands between the network and a look, on the training families alone."""
    rows = np.array([not is_held_out(family) for family in examples["family"]])
    rows &= targets.symbols[:, 0] == 0
    measures = {name: each[rows] for name, each in measure_tensors(examples).items()}
    known = Targets(*(part[rows] for part in targets))
    share, pairs = shares(examples)[rows], _relatives({k: v[rows] for k, v in examples.items()})
    pairs = pairs[share[pairs[:, 0]] > 0.1]
    return Shipped(network, features[rows], measures, known, share, pairs)


def _relatives(examples: Examples) -> Tensor:
    """Each style beside the plain one of its family, where both are seen in one script."""
    keys = list(zip(examples["family"], examples["japanese"], strict=True))
    plain = {keys[row]: row for row in examples["shown"].nonzero()[0]}
    return torch.tensor([(n, plain[key]) for n, key in enumerate(keys) if plain.get(key, n) != n])


def main(data: Path, cache: Path, epochs: int = 22, threads: int = 1) -> None:
    torch.set_num_threads(threads)
    examples = cached_examples(data, cache)
    targets, pictures = read_targets(examples, data), torch.from_numpy(examples["pictures"])
    network = train(examples, targets, cache / "glyph-checkpoint.pt", epochs)
    shipped = finish(network, examples, targets, features_of(network, pictures[:, 0]))
    rows = [not is_held_out(family) for family in examples["family"]]
    measures = {name: each[rows] for name, each in measure_tensors(examples).items()}
    export(shipped, pictures[:, 0][rows], measures)


if __name__ == "__main__":
    typer.run(main)
