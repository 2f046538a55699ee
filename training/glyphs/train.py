"""Train the glyph model and write it into the package. Carries on from its last checkpoint.

python -m training.glyphs.train DATA CACHE
"""

from pathlib import Path

import numpy as np
import torch
import typer
from torch import Tensor, nn

from training.glyphs.export import export
from training.glyphs.network import Network
from training.glyphs.pictures import UNLABELLED, cached_examples
from training.glyphs.targets import Targets, is_held_out, read_targets

BATCH = 24
TRUNK_RATE, HEAD_RATE = 1.5e-3, 2e-3
THEME_WEIGHT, SYMBOL_WEIGHT, PUBLIC_WEIGHT = 4.0, 0.5, 1.5


class Objective:
    """Squared error on the standardised scales, and cross-entropy on the rest."""

    def __init__(self, targets: Targets) -> None:
        scales = (targets.scales - np.nanmean(targets.scales, 0)) / np.nanstd(targets.scales, 0)
        parts = [scales, targets.themes, targets.symbols, targets.public]
        self.sizes = [part.shape[1] for part in parts]
        self.wanted = torch.from_numpy(np.hstack(parts))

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
        parts = (torch.cat([squared, crossed], 1) * known).split(self.sizes, 1)
        weights = (1, THEME_WEIGHT, SYMBOL_WEIGHT, PUBLIC_WEIGHT)
        return torch.stack([w * part.mean() for w, part in zip(weights, parts, strict=True)]).sum()


def varied(pictures: Tensor, rows: Tensor) -> Tensor:
    """One of each example's pictures, moved a few pixels."""
    chosen = pictures[rows, torch.randint(pictures.shape[1], rows.shape)]
    height, width = chosen.shape[1:]
    padded = nn.functional.pad(chosen, (8, 8, 2, 2))
    corners = zip(torch.randint(5, rows.shape), torch.randint(17, rows.shape), strict=True)
    return torch.stack(
        [p[y : y + height, x : x + width] for p, (y, x) in zip(padded, corners, strict=True)]
    )


@torch.no_grad()
def predict(network: Network, pictures: Tensor) -> tuple[Tensor, Tensor]:
    outputs, features = zip(*map(network.eval(), pictures.split(BATCH)), strict=True)
    return torch.cat(outputs), torch.cat(features)


def main(data: Path, cache: Path, epochs: int = 14, threads: int = 1) -> None:
    torch.set_num_threads(threads)
    torch.manual_seed(0)
    numbers, families, drawn = cached_examples(data, cache)
    pictures, targets = torch.from_numpy(drawn), read_targets(numbers, families, data)
    objective = Objective(targets)
    held_out = torch.tensor([is_held_out(family) for family in families])
    labelled = torch.tensor(numbers) != UNLABELLED
    always, sometimes = ((~held_out & part).nonzero()[:, 0] for part in (labelled, ~labelled))
    checked = (held_out & labelled).nonzero()[:, 0]

    network = Network(sum(objective.sizes)).to(memory_format=torch.channels_last)
    network.get_parameter("head.4.bias").data = objective.base_rates()
    groups = [{"params": part.parameters()} for part in (network.trunk, network.head)]
    optimiser = torch.optim.AdamW(groups, weight_decay=0.05)
    steps = (len(always) + len(sometimes) // 3) // BATCH
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, [TRUNK_RATE, HEAD_RATE], epochs * steps, pct_start=0.12
    )
    stateful = (network, optimiser, schedule)
    checkpoint = cache / "glyph-checkpoint.pt"
    if checkpoint.exists():
        for part, state in zip(stateful, torch.load(checkpoint, weights_only=True), strict=True):
            part.load_state_dict(state)

    for epoch in range(schedule.last_epoch // steps, epochs):
        torch.manual_seed(epoch)
        rows = torch.cat([always, sometimes[torch.randperm(len(sometimes))[: len(sometimes) // 3]]])
        network.train()
        for batch in rows[torch.randperm(len(rows))].split(BATCH)[:steps]:
            optimiser.zero_grad()
            objective(network(varied(pictures, batch))[0], batch).backward()
            optimiser.step()
            schedule.step()
        torch.save([part.state_dict() for part in stateful], checkpoint)
        loss = objective(predict(network, pictures[checked, 0])[0], checked)
        print(f"epoch {epoch + 1}: loss {loss:.3f} on held-out families", flush=True)

    lettered = torch.from_numpy(targets.symbols[:, 0] == 0) & (torch.tensor(numbers) > 0)
    outputs, features = predict(network, pictures[lettered & ~held_out, 0])
    export(network, outputs, features, targets)


if __name__ == "__main__":
    typer.run(main)
