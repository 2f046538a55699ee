"""Draw windows of passages, and fit the network to them."""

import logging
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from fontsearch.linebreak.decisions import BREAK, GO_ON, LINE, NEVER, SPAN
from fontsearch.linebreak.model import arrays
from fontsearch.linebreak.tokens import UNKNOWN_PIECE, Tokenizer
from training.linebreak.corpus import CUE_END, UNLABELLED, Passage
from training.linebreak.layouts import SENTENCES, draw_layout, lay_out
from training.linebreak.network import REMAINING, Memory, Network, Reading

TOKENS, WINDOWS = 96, 8
ALL_TASKS = ("breaks", "remaining", "syntax")
_HIDDEN_PIECES = 0.04

Mixture = Sequence[tuple[float, Sequence[Passage]]]
"""Groups of passages, each with its share of the windows."""


class Parts(NamedTuple):
    """A number for each part of the network."""

    pieces: float
    layers: float
    heads: float


def _part(name: str) -> int:
    if name.startswith("pieces"):
        return 0
    return 1 if name.startswith(("layers", "expand", "norm")) and "distance" not in name else 2


class Batch(NamedTuple):
    tokens: Tensor
    places: Tensor
    sizes: Tensor
    width: Tensor
    weight: Tensor
    """How far the window's breaks can be trusted."""
    breaks: Tensor
    line_units: Tensor
    """How many units of the true line come before each unit."""
    ends: Tensor
    marks: Tensor
    remaining: Tensor
    dependencies: Tensor


class Windows:
    """An endless, seeded supply of batches."""

    def __init__(self, mixture: Mixture, tokenizer: Tokenizer, seed: int) -> None:
        self._tokenizer, self._random = tokenizer, np.random.default_rng(seed)
        self._passages = [passage for _, group in mixture for passage in group]
        shares = [
            share * len(passage.units) / total
            for share, group in mixture
            for total in [sum(len(passage.units) for passage in group)]
            for passage in group
        ]
        self._shares = np.array(shares) / sum(shares)
        self._queue: list[tuple[int, int]] = []

    def _refill(self) -> None:
        """Spread starts evenly, so that no text is seen twice before the rest is seen once."""
        bounds = np.concatenate([[0], self._shares.cumsum()])
        for spot in (self._random.permutation(4096) + self._random.random()) / 4096:
            number = int(bounds.searchsorted(spot, "right")) - 1
            self._queue.append((number, (spot - bounds[number]) / self._shares[number]))

    def _window(self) -> list[Tensor]:
        if not self._queue:
            self._refill()
        number, spot = self._queue.pop()
        passage = self._passages[number]
        starts = np.flatnonzero(np.append(True, passage.ends[:-8] == CUE_END))
        first = int(starts[int(spot * len(starts))])
        tokens, places, sizes = arrays(self._tokenizer, passage.units[first : first + TOKENS])
        count = int((places[:, 1] < TOKENS).sum())
        tokens = tokens[:TOKENS]
        tokens[self._random.random(len(tokens)) < _HIDDEN_PIECES, 0] = UNKNOWN_PIECE
        width, limit, join = draw_layout(passage, self._random)
        breaks = lay_out(passage, first, sizes, limit, join)[: count - 1]
        positions = np.arange(count - 1)
        line_starts = np.maximum.accumulate(np.append(0, (positions + 1) * breaks))[:-1]
        span = slice(first, first + count)
        sentences = passage.source in SENTENCES
        labels = [
            breaks,
            positions - line_starts,
            passage.ends[span][: 0 if sentences else None],
            passage.marks[span],
            passage.remaining[span].clip(max=REMAINING - 1),
            passage.dependencies[span],
        ]
        return [
            *(_padded(array, 0) for array in (tokens, places[:count], sizes[:count])),
            torch.tensor(float(width)),
            torch.tensor(0.4 if sentences else 1.0),
            *(_padded(array[: count - 1], UNLABELLED) for array in labels),
        ]

    def __next__(self) -> Batch:
        windows = [self._window() for _ in range(WINDOWS)]
        batch = Batch(*map(torch.stack, zip(*windows, strict=True)))
        count = int((batch.breaks >= 0).sum(1).max()) + 1
        places = batch.places[:, :count] + TOKENS * torch.arange(WINDOWS)[:, None, None]
        labels = [array[:, : count - 1] for array in batch[5:]]
        return Batch(batch.tokens, places, batch.sizes[:, :count], *batch[3:5], *labels)


def _padded(array: np.ndarray, value: int) -> Tensor:
    padded = np.full((TOKENS, *array.shape[1:]), value, array.dtype)
    padded[: len(array)] = array
    return torch.from_numpy(padded)


def _break_loss(scores: Tensor, batch: Batch) -> Tensor:
    """How unlikely the true lines are: at each boundary as it arrives, and all together."""
    weights = torch.full((len(scores), SPAN), NEVER)
    weights[:, 0] = 0
    steps = [weights]
    for lines in scores[..., LINE].unbind(1):
        weights = torch.cat([(weights + lines).logsumexp(1, keepdim=True), weights[:, :-1]], 1)
        steps.append(weights)
    history = torch.stack(steps, 1)
    known, broken = batch.breaks >= 0, batch.breaks == 1
    true_line = batch.line_units.clamp(0)[..., None, None].expand(-1, -1, 1, 3)
    choices = (history[:, :-1, :, None] + scores)[..., [GO_ON, BREAK]]
    choices = choices.flatten(2).log_softmax(2).reshape(choices.shape)
    outcome = broken.long()[..., None]
    exact = choices.gather(2, true_line[..., :2])[:, :, 0].gather(2, outcome)[..., 0]
    either = choices.logsumexp(2).gather(2, outcome)[..., 0]
    live = -((0.4 * exact + 0.6 * either) * known).sum(1)
    last = (broken * torch.arange(1, broken.shape[1] + 1)).amax(1)
    path = (scores.gather(2, true_line)[:, :, 0, LINE] * broken).sum(1)
    whole = history[torch.arange(len(last)), last, 0] - path
    return ((live + 0.4 * whole) * batch.weight).sum() / known.sum()


def _entropy(logits: Tensor, labels: Tensor) -> Tensor:
    total = functional.cross_entropy(logits.flatten(0, 1), labels.flatten(), reduction="sum")
    return total / labels.numel()


def _losses(network: Network, reading: Reading, batch: Batch) -> dict[str, Tensor]:
    boundaries = reading.boundaries[:, 1:]
    remaining = network.remaining(reading.states[:, :-1]), network.remaining_before(boundaries)
    return {
        "breaks": _break_loss(reading.scores[:, 1:], batch),
        "remaining": 0.15 * torch.stack([_entropy(x, batch.remaining) for x in remaining]).sum(),
        "syntax": 0.3 * _entropy(network.mark_before(boundaries), batch.marks)
        + 0.3 * _entropy(network.end_before(boundaries), batch.ends)
        + 0.5 * _entropy(network.dependency_before(boundaries), batch.dependencies),
    }


def hints_from(teacher: Network, states: Tensor) -> Tensor:
    """A separate model's remaining length at the unit before each unit."""
    return functional.pad(teacher.remaining(states).softmax(-1), (0, 0, 1, -1))


def descend(
    groups: list[tuple[list[Tensor], float]], steps: int, losses: Callable[[], dict[str, Tensor]]
) -> None:
    """AdamW on groups of parameters, each at its rate, warmed up and then decayed to nothing."""
    optimizer = torch.optim.AdamW(
        [{"params": group, "lr": rate} for group, rate in groups],
        betas=(0.9, 0.98),
        weight_decay=0.02,
        fused=True,
    )
    warm = min(60, steps / 8)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / warm, 1.3 * (1 - step / steps), 1)
    )
    recent = []
    for step in range(1, steps + 1):
        parts = losses()
        values = torch.stack(list(parts.values()))
        torch.autograd.backward(values.sum())
        torch.nn.utils.clip_grad_norm_([p for group, _ in groups for p in group], 1.0)
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()
        recent.append(values.detach())
        if step % 100 == 0 or step == steps:
            means = zip(parts, torch.stack(recent[-100:]).mean(0).tolist(), strict=True)
            logging.info("step %d of %d: %s", step, steps, {n: round(x, 3) for n, x in means})


def fit(
    network: Network,
    windows: Windows,
    steps: int,
    rates: Parts,
    tasks: Collection[str] = ALL_TASKS,
    teacher: Network | None = None,
) -> None:
    """Train on `tasks`. A `teacher` is a separate model that supplies remaining lengths."""

    def losses() -> dict[str, Tensor]:
        batch = next(windows)
        inputs, hints = (*batch[:4], Memory.empty(WINDOWS)), None
        if teacher:
            with torch.no_grad():
                hints = hints_from(teacher, teacher(*inputs).states)
        parts = _losses(network, network(*inputs, hints), batch)
        return {task: parts[task] for task in tasks}

    groups: list[tuple[list[Tensor], float]] = [([], rate) for rate in rates]
    for name, parameter in network.named_parameters():
        group, rate = groups[_part(name)]
        group.append(parameter.requires_grad_(rate > 0))
    network.train()
    descend(groups, steps, losses)
    network.eval()


@torch.no_grad()
def pull_back(network: Network, origin: Network, kept: Parts) -> None:
    """Keep only a share of what training changed. That undoes more rote learning than skill."""
    before = origin.state_dict()
    for name, parameter in network.named_parameters():
        parameter.lerp_(before[name], 1 - kept[_part(name)])
