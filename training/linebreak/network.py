"""The network: a few causal layers of a pretrained encoder, and heads for both tasks."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from fontsearch.linebreak.decisions import SPAN
from fontsearch.linebreak.tokens import MARKS, SHAPES, SIZES

LAYERS, HIDDEN, HEADS, INNER, RANK = 3, 384, 12, 768, 192
WINDOW = 16  # The tokens that each layer attends to, the current one included.
STATE, LINE_STATE = 96, 64
REMAINING = 24  # Longer remainders count as the last class.
DEPENDENCIES = 5
LEVELS = 16
_WIDEST = {"en": 64.0, "ja": 32.0}


class Memory(NamedTuple):
    """All that is carried from one stretch of a paragraph to the next. It starts as zeros."""

    attended: Tensor
    states: Tensor
    starts: Tensor
    edges: Tensor

    @classmethod
    def empty(cls, batch: int) -> "Memory":
        return cls(
            torch.zeros(LAYERS, batch, WINDOW - 1, 2 * HIDDEN),
            torch.zeros(batch, 2, STATE),
            torch.zeros(batch, SPAN - 1, LINE_STATE),
            torch.zeros(batch, SPAN, 2),
        )


class Reading(NamedTuple):
    """Each field has a row for each unit."""

    scores: Tensor
    """For the lines that end before the unit."""
    boundaries: Tensor
    """What is known of the boundary before the unit."""
    states: Tensor
    memory: Memory


def _numbers(rows: Tensor) -> Tensor:
    return torch.arange(rows.shape[1])[:, None]


def _windows(rows: Tensor, numbers: Tensor, size: int) -> Tensor:
    """For each row from the `size`th on, itself and those before it, the latest first."""
    return rows[:, numbers + torch.tensor(range(size)[::-1])]


class Layer(nn.Module):
    """A BERT layer that looks back a fixed distance, and so needs no absolute positions."""

    def __init__(self) -> None:
        super().__init__()
        self.project, self.merge = nn.Linear(HIDDEN, 3 * HIDDEN), nn.Linear(HIDDEN, HIDDEN)
        self.widen, self.narrow = nn.Linear(HIDDEN, INNER), nn.Linear(INNER, HIDDEN)
        self.first_norm, self.second_norm = nn.LayerNorm(HIDDEN), nn.LayerNorm(HIDDEN)
        distance = torch.arange(WINDOW)
        bias = -distance * 0.7 ** torch.arange(HEADS)[:, None]
        bias[:3] = -2.0 * (distance - torch.tensor([[1], [1], [2]])).abs()
        self.distance_bias = nn.Parameter(bias)

    def forward(
        self, x: Tensor, past: Tensor, numbers: Tensor | None = None
    ) -> tuple[Tensor, Tensor]:
        """`numbers` counts the tokens, and asks for attention one token at a time."""
        queries, fresh = self.project(x).split([HIDDEN, 2 * HIDDEN], -1)
        attended = torch.cat([past, fresh], 1)
        queries = queries * (HEADS / HIDDEN) ** 0.5
        if numbers is None:
            found = self._at_once(queries, attended)
        else:
            found = self._by_token(queries, _windows(attended, numbers, WINDOW))
        x = self.first_norm(x + self.merge(found))
        x = self.second_norm(x + self.narrow(functional.gelu(self.widen(x))))
        return x, attended[:, 1 - WINDOW :]

    def _at_once(self, queries: Tensor, attended: Tensor) -> Tensor:
        keys, values = torch.unflatten(attended, -1, (2, HEADS, -1)).permute(2, 0, 3, 1, 4)
        count = attended.shape[1]
        distance = torch.arange(WINDOW - 1, count)[:, None] - torch.arange(count)
        bias = functional.pad(self.distance_bias, (1, 1), value=-1e4)
        logits = torch.unflatten(queries, -1, (HEADS, -1)).transpose(1, 2) @ keys.mT
        weights = (logits + bias[:, distance.clamp(-1, WINDOW) + 1]).softmax(-1)
        return torch.flatten((weights @ values).transpose(1, 2), 2)

    def _by_token(self, queries: Tensor, near: Tensor) -> Tensor:
        """The same sums in products of fixed shape, whose rounding no batch size can change."""
        size = HIDDEN // HEADS
        near = near.reshape(-1, WINDOW, 2 * HEADS, size).transpose(1, 2)
        keys, values = torch.split(near, HEADS, 1)
        logits = (keys @ queries.reshape(-1, HEADS, size, 1)).reshape(-1, HEADS, 1, WINDOW)
        weights = (logits + self.distance_bias[:, None]).softmax(-1)
        return (weights @ values).reshape(1, -1, HIDDEN)


class Network(nn.Module):
    def __init__(self, lang: str, pieces: int) -> None:
        super().__init__()
        self.widest = _WIDEST[lang]
        self.pieces, self.expand = nn.Embedding(pieces, RANK), nn.Linear(RANK, HIDDEN)
        self.traits = nn.Embedding(SHAPES + MARKS + SIZES, HIDDEN)
        nn.init.normal_(self.traits.weight, std=0.01)
        self.norm = nn.LayerNorm(HIDDEN)
        self.layers = nn.ModuleList(Layer() for _ in range(LAYERS))
        self.state = nn.Linear(2 * HIDDEN, STATE)
        self.boundary = nn.Linear(3 * STATE, 2 * STATE)
        self.sides = nn.Linear(2 * STATE, 2 * LINE_STATE + 3)
        self.lengths = nn.Linear(5 * LEVELS + 2, LINE_STATE)
        self.units_in_line = nn.Parameter(torch.zeros(SPAN, LINE_STATE))
        self.line = nn.Sequential(nn.ReLU(), nn.Linear(LINE_STATE, 32), nn.ReLU(), nn.Linear(32, 3))
        self.remaining = nn.Linear(STATE, REMAINING)
        # These see the next unit too: remaining length, punctuation, dependency, and cue end.
        self.remaining_before = nn.Linear(2 * STATE, REMAINING)
        self.mark_before = nn.Linear(2 * STATE, MARKS)
        self.dependency_before = nn.Linear(2 * STATE, DEPENDENCIES)
        self.end_before = nn.Linear(2 * STATE, 3)
        self.hint = nn.Linear(REMAINING, 2 * STATE, bias=False)
        self.dropout = nn.Dropout(0.1)

    def forward(
        self,
        tokens: Tensor,
        places: Tensor,
        sizes: Tensor,
        width: Tensor,
        memory: Memory,
        hints: Tensor | None = None,
    ) -> Reading:
        """`places` holds each unit's first and last token, and `sizes` the widths of its gap and
        its text. `hints` is another model's remaining length at the unit before."""
        batch = len(width)
        traits = self.traits(tokens[..., 1:] + torch.tensor([0, SHAPES, SHAPES + MARKS]))
        x = self.norm(self.expand(self.pieces(tokens[..., 0])) + traits.sum(2))
        attended, units = [], _numbers(places)
        numbers = _numbers(tokens) if torch.onnx.is_in_onnx_export() else None
        for number, layer in enumerate(self.layers):
            x, past = layer(x, memory.attended[number], numbers)
            attended.append(past)
        outer = functional.embedding(places, x.reshape(-1, HIDDEN)).reshape(batch, -1, 2 * HIDDEN)
        states = torch.cat([memory.states, self.state(self.dropout(outer))], 1)
        boundaries = self.boundary(_windows(states, units, 3).reshape(batch, -1, 3 * STATE))
        if hints is not None:
            boundaries = boundaries + self.hint(hints)
        boundaries = self.dropout(boundaries.relu())
        ends, starts, direct = self.sides(boundaries).split([LINE_STATE, LINE_STATE, 3], -1)
        starts = torch.cat([memory.starts, starts], 1)
        right = sizes.sum(-1, keepdim=True).cumsum(1)
        edges = torch.cat([memory.edges, torch.cat([right - sizes[..., 1:], right], -1)], 1)
        lines = ends[:, :, None] + _windows(starts, units, SPAN) + self.units_in_line
        scores = (
            self.line(lines + self.lengths(self._measure(_windows(edges, units, SPAN + 1), width)))
            + direct[:, :, None]
        )
        kept = edges[:, -SPAN:] - right[:, -1:]
        memory = Memory(torch.stack(attended), states[:, -2:], starts[:, 1 - SPAN :], kept)
        return Reading(scores, boundaries, states[:, 2:], memory)

    def _measure(self, edges: Tensor, width: Tensor) -> Tensor:
        """Each line's length without and with the next unit, outright and against the width."""
        left, right = torch.split(edges, 1, -1)
        lengths = right[:, :, :2].transpose(2, 3) - left[:, :, 1:]
        width = width.reshape(-1, 1, 1, 1)
        share = lengths / (1.25 * width.clamp(max=1.25 * self.widest))
        room = (width / self.widest).expand_as(left[:, :, 1:])
        amounts = torch.cat([lengths / self.widest, share, room], -1)
        levels = (amounts[..., None] * LEVELS - torch.arange(float(LEVELS))).clamp(0, 1)
        return (
            torch.cat(
                [levels.reshape(len(width), -1, SPAN, 5 * LEVELS), (lengths > width).float()], -1
            )
            - 0.5
        )
