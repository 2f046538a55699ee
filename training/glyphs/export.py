"""Calibrate the network's outputs into tag weights, and write the ONNX file."""

import tempfile
from pathlib import Path

import numpy as np
import onnx
import torch
from onnxruntime import quantization
from torch import Tensor, nn

from fontsearch.glyphs.model import MODEL
from fontsearch.glyphs.vocabulary import MEASURED, OPPOSITES, SCALES, WORDS
from fontsearch.storage import write_bytes
from training.glyphs.measured import MeasuredWords, Measures, Outline
from training.glyphs.network import Network, pooled, proportions
from training.glyphs.targets import RATINGS, SEEN_THEMES, Targets
from training.glyphs.vector import Projection

TYPICAL_WEIGHT = 0.35
LEAST_THEME_PEAK = 0.25
CALIBRATION_PICTURES = 150
OUTPUTS = ["weights", "legibility", "craft", "vector", "symbols"]


class ScaleWeights(nn.Module):
    """Stretches each word so that its best fonts near 1 and a typical font stays low.

    Without it, words that labels seldom rate highly, such as sad, would lose to those like calm.
    """

    def __init__(self, ratings: Tensor) -> None:
        super().__init__()
        self.columns = torch.tensor([*range(len(SCALES)), *map(SCALES.index, OPPOSITES)])
        self.signs = torch.tensor([1.0] * len(SCALES) + [-1.0] * len(OPPOSITES))
        scales = ratings[:, self.columns] * self.signs
        low, middle, high = scales.quantile(torch.tensor([0.002, 0.5, 0.998]), 0)
        self.low, self.span = low - 0.04 * (high - low), 1.08 * (high - low)
        typical = (middle - self.low) / self.span
        self.power = (np.log(TYPICAL_WEIGHT) / typical.log()).clamp(1, 2.5)

    def forward(self, ratings: Tensor) -> Tensor:
        scales = (ratings[:, self.columns] * self.signs - self.low) / self.span
        return scales.clamp(0.01, 1) ** self.power


class ThemeWeights(nn.Module):
    """Puts each theme's best fonts near 1, and as many fonts above a half as the labels do."""

    def __init__(self, logits: Tensor, labelled: Tensor) -> None:
        super().__init__()
        peaks, edges = [], []
        for chances, wanted in zip(logits.sigmoid().T, labelled.T, strict=True):
            known = ~wanted.isnan()
            peaks.append(chances[known].quantile(0.998) * 1.03)
            edges.append(chances[known].quantile((wanted[known] < 0.5).float().mean()))
        self.peak = torch.stack(peaks).clamp(LEAST_THEME_PEAK)
        edge = (torch.stack(edges) / self.peak).clamp(0.01, 0.99)
        self.power = (np.log(0.5) / edge.log()).clamp(0.5, 0.8)

    def forward(self, logits: Tensor) -> Tensor:
        return (logits.sigmoid() / self.peak).clamp(1e-6, 1) ** self.power


class Shipped(nn.Module):
    def __init__(
        self,
        network: Network,
        features: Tensor,
        measures: Measures,
        targets: Targets,
        shares: Tensor,
        pairs: Tensor,
    ) -> None:
        """The rows are the training examples that show letters. `pairs` are rows of one family."""
        super().__init__()
        self.network, self.names = network, list(measures)
        self.sizes = [part.shape[1] for part in targets]
        outputs = network.head(features, proportions(measures))
        fair = torch.multinomial(shares, 8000, True, generator=torch.manual_seed(0))
        ratings, themes, *_ = outputs[fair].split(self.sizes, 1)
        self.labelled = sum(self.sizes[:3])
        self.projection = Projection(features, outputs[:, : self.labelled], fair, pairs)
        self.outline = Outline({name: each[fair] for name, each in measures.items()}, ratings)
        self.scales = ScaleWeights(ratings)
        self.themes = ThemeWeights(themes, torch.from_numpy(targets.themes)[fair])
        self.measured = MeasuredWords(measures, torch.from_numpy(targets.marks), shares)
        self.mean = torch.from_numpy(np.nanmean(targets.ratings, 0))
        self.spread = torch.from_numpy(np.nanstd(targets.ratings, 0))
        made = [*SCALES, *OPPOSITES.values(), *SEEN_THEMES, *MEASURED]
        self.order = torch.tensor(list(map(made.index, WORDS)))

    def forward(self, pictures: Tensor, *measured: Tensor) -> tuple[Tensor, ...]:
        features = pooled(self.network.trunk(pictures))
        return self.from_features(features, dict(zip(self.names, measured, strict=True)))

    def from_features(self, features: Tensor, measures: Measures) -> tuple[Tensor, ...]:
        outputs = self.network.head(features, proportions(measures))
        ratings, themes, marks, symbols, _ = outputs.split(self.sizes, 1)
        ratings = self.outline(measures, ratings)
        weights = [self.scales(ratings), self.themes(themes), self.measured(measures, marks)]
        rated = (ratings * self.spread + self.mean).clamp(0, 1)
        return (
            torch.cat(weights, 1)[:, self.order],
            rated[:, RATINGS.index("legibility")],
            rated[:, RATINGS.index("craft")],
            self.projection(features, outputs[:, : self.labelled]),
            symbols[:, 0].sigmoid(),
        )


class _Samples(quantization.CalibrationDataReader):
    def __init__(self, inputs: dict[str, Tensor]) -> None:
        rows = np.linspace(0, len(inputs["picture"]) - 1, CALIBRATION_PICTURES, dtype=int)
        self.rest = ({name: each[[row]].numpy() for name, each in inputs.items()} for row in rows)

    def get_next(self) -> object:
        return next(self.rest, None)


def export(shipped: Shipped, pictures: Tensor, measures: Measures) -> None:
    """The trunk is made 8-bit, which pays for the time that measuring takes."""
    inputs = {"picture": pictures, **measures}
    example = tuple(each[:1] for each in inputs.values())
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "glyphs.onnx")
        torch.onnx.export(
            shipped.eval(), example, path, input_names=[*inputs], output_names=OUTPUTS, dynamo=False
        )
        graph = onnx.load(path).graph
        trunk = [node.name for node in graph.node if "/trunk/" in node.name]
        quantization.quantize_static(
            path,
            path,
            _Samples(inputs),
            op_types_to_quantize=["Conv", "Add", "Relu", "MaxPool"],
            nodes_to_quantize=trunk,
            per_channel=True,
            # Without it, sums overflow on x86 processors that lack VNNI.
            reduce_range=True,
            activation_type=quantization.QuantType.QUInt8,
        )
        model = onnx.load(path)
    _store_as_half(model.graph)
    write_bytes(MODEL, model.SerializeToString())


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
