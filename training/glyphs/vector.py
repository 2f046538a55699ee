"""The glyph vector: the directions in which designs differ, and a family's styles differ less."""

import torch
from torch import Tensor, nn

from fontsearch.glyphs import VECTOR_SIZE

PARTS = ((300, 1.0), (100, 1.4))
"""How many components are kept of the network's features and of its outputs, and their weights."""
KEEP_STYLE = 30
"""The higher, the more weight and width still count: a bold's neighbours should be bold too."""


def _components(values: Tensor, count: int) -> tuple[Tensor, Tensor]:
    variances, directions = torch.linalg.eigh(values.T @ values / len(values))
    return variances.flip(0)[:count], directions.flip(1)[:, :count]


def _half_whitening(values: Tensor, count: int) -> Tensor:
    """Weight and slant would otherwise drown the details that tell designs apart."""
    spread = values.std(0) + 1e-3
    variances, directions = _components(values / spread, count)
    matrix: Tensor = directions / variances**0.25 / variances.sqrt().sum().sqrt() / spread[:, None]
    return matrix


class Projection(nn.Module):
    def __init__(self, features: Tensor, outputs: Tensor, fair: Tensor, pairs: Tensor) -> None:
        """`fair` are rows that hold each design equally often, and `pairs` styles of one family."""
        super().__init__()
        values = torch.cat([features, outputs], 1)
        self.centre = values[fair].mean(0)
        values = values - self.centre
        parts = values[fair].split([features.shape[1], outputs.shape[1]], 1)
        matrix = torch.block_diag(
            *(w * _half_whitening(part, n) for part, (n, w) in zip(parts, PARTS, strict=True))
        )
        changes = (values[pairs[:, 0]] - values[pairs[:, 1]]) @ matrix
        variances, directions = _components(changes, changes.shape[1])
        matrix = matrix @ (directions / (variances + KEEP_STYLE * variances.mean()).sqrt())
        self.matrix = matrix @ _components(values[fair] @ matrix, VECTOR_SIZE)[1]

    def forward(self, features: Tensor, outputs: Tensor) -> Tensor:
        values = torch.cat([features, outputs], 1) - self.centre
        return nn.functional.normalize(values @ self.matrix)
