"""Calibrate the network's outputs into tag weights, and write the ONNX file.

Beside it goes the kinship of the words: how their weights correlate across the training fonts.
"""

from io import BytesIO

import numpy as np
import onnx
import torch
from torch import Tensor, nn

from fontsearch.glyphs import VECTOR_SIZE
from fontsearch.glyphs.picture import LINE_SIZE
from fontsearch.glyphs.vocabulary import OPPOSITES, SCALES, THEMES
from fontsearch.storage import bundled, write_bytes
from training.glyphs.network import Network
from training.glyphs.targets import Targets

TYPICAL_WEIGHT = 0.35
LEAST_THEME_PEAK = 0.35


class Shipped(nn.Module):
    """Stretches each word so that its best fonts near 1 and a typical font stays low.

    Without it, words that labels seldom rate highly, such as sad, would lose to those like calm.
    """

    def __init__(
        self, network: Network, outputs: Tensor, features: Tensor, targets: Targets
    ) -> None:
        super().__init__()
        self.network = network
        self.columns = torch.tensor([*range(len(SCALES)), *map(SCALES.index, OPPOSITES)])
        self.signs = torch.tensor([1.0] * len(SCALES) + [-1.0] * len(OPPOSITES))
        self.legibility_mean = float(np.nanmean(targets.scales[:, -1]))
        self.legibility_spread = float(np.nanstd(targets.scales[:, -1]))
        scales = outputs[:, self.columns] * self.signs
        low, middle, high = scales.quantile(torch.tensor([0.002, 0.5, 0.998]), 0)
        self.low, self.span = low - 0.04 * (high - low), 1.08 * (high - low)
        self.power = (np.log(TYPICAL_WEIGHT) / ((middle - self.low) / self.span).log()).clamp(
            1, 2.5
        )
        self.theme_peak = self._themes(outputs).quantile(0.998, 0).clamp(LEAST_THEME_PEAK) * 1.05
        _, strengths, directions = torch.linalg.svd(
            features - features.mean(0), full_matrices=False
        )
        # Half whitened: weight and slant would otherwise drown the details that tell designs apart.
        self.centre = features.mean(0)
        self.projection = directions[:VECTOR_SIZE].T / strengths[:VECTOR_SIZE].sqrt()

    @staticmethod
    def _themes(outputs: Tensor) -> Tensor:
        return outputs[:, len(SCALES) + 1 : len(SCALES) + 1 + len(THEMES)].sigmoid()

    def weights(self, outputs: Tensor) -> Tensor:
        scales = (outputs[:, self.columns] * self.signs - self.low) / self.span
        themes = (self._themes(outputs) / self.theme_peak).clamp(0, 1) ** 0.75
        return torch.cat([scales.clamp(0.01, 1) ** self.power, themes], 1)

    def forward(self, pictures: Tensor) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        outputs, features = self.network(pictures)
        legibility = outputs[:, len(SCALES)] * self.legibility_spread + self.legibility_mean
        vector = nn.functional.normalize((features - self.centre) @ self.projection)
        symbols = outputs[:, len(SCALES) + 1 + len(THEMES)].sigmoid()
        return self.weights(outputs), legibility.clamp(0, 1), vector, symbols


def export(network: Network, outputs: Tensor, features: Tensor, targets: Targets) -> None:
    shipped = Shipped(network.requires_grad_(False), outputs, features, targets).eval()
    example = torch.zeros(1, 2 * LINE_SIZE[1], LINE_SIZE[0], dtype=torch.uint8)
    file = BytesIO()
    names = ["weights", "legibility", "vector", "symbols"]
    torch.onnx.export(
        shipped, (example,), file, input_names=["picture"], output_names=names, dynamo=False
    )
    model = onnx.load_from_string(file.getvalue())
    _store_as_half(model.graph)
    write_bytes(bundled("glyphs.onnx"), model.SerializeToString())
    kinship = torch.corrcoef(shipped.weights(outputs).T).nan_to_num().half()
    np.save(bundled("kinship.npy"), kinship.numpy())


def _store_as_half(graph: onnx.GraphProto) -> None:
    """Halve the file. The runtime folds the casts away when it loads the model."""
    for tensor in graph.initializer:
        values = onnx.numpy_helper.to_array(tensor)
        if values.dtype == np.float32 and values.size > 4096:
            name, half = tensor.name, f"{tensor.name}.half"
            tensor.CopyFrom(onnx.numpy_helper.from_array(values.astype(np.float16), half))
            graph.node.insert(
                0, onnx.helper.make_node("Cast", [half], [name], to=onnx.TensorProto.FLOAT)
            )
