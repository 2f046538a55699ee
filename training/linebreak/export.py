"""Write a network as ONNX with 8-bit weights."""

import io
import warnings
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
import onnx
import onnxruntime
import torch
from onnx import helper, numpy_helper
from torch import Tensor, nn

from fontsearch.linebreak.decisions import Policy
from fontsearch.linebreak.model import FORMAT, About, arrays
from fontsearch.storage import write_bytes
from training.linebreak.corpus import Talk
from training.linebreak.network import Memory, Network
from training.linebreak.scoring import Trained, units_of

_INPUTS = ["tokens", "places", "sizes", "width", *Memory._fields]
_OUTPUTS = ["scores", "ends", *(f"next_{name}" for name in Memory._fields)]
# Without VNNI, x86 adds pairs of products in 16 bits, which larger weights could overflow.
_LARGEST_WEIGHT = 63


class _Stream(nn.Module):
    """The network as the package calls it, on one paragraph."""

    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network

    def forward(
        self, tokens: Tensor, places: Tensor, sizes: Tensor, width: Tensor, *memory: Tensor
    ) -> tuple[Tensor, ...]:
        reading = self.network(tokens[None], places[None], sizes[None], width, Memory(*memory))
        ends = self.network.remaining_before(reading.boundaries).softmax(-1)[0, :, 0]
        return reading.scores[0], ends, *reading.memory


def _peaks(model: onnx.ModelProto, trained: Trained, talks: list[Talk]) -> dict[str, np.ndarray]:
    """The largest value in each channel that is multiplied by weights, over a sample of text."""
    weights = {item.name for item in model.graph.initializer}
    products = [n for n in model.graph.node if n.op_type == "MatMul" and n.input[1] in weights]
    names = [node.input[0] for node in products]
    probe = onnx.load_from_string(model.SerializeToString())
    probe.graph.output.extend(onnx.ValueInfoProto(name=name) for name in names)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(probe.SerializeToString(), options)
    peaks = dict.fromkeys(names, np.array(0.01, np.float32))
    versions = [version for talk in talks[:8] for version in (talk, talk.bare())]
    for number, talk in enumerate(versions):
        width = np.array([10 + 4 * number], np.float32)
        inputs = [*arrays(trained.tokenizer, units_of(talk, 30)[:200]), width]
        inputs += [part.numpy() for part in Memory.empty(1)]
        found = session.run(names, dict(zip(_INPUTS, inputs, strict=True)))
        for name, values in zip(names, found, strict=True):
            peaks[name] = np.maximum(peaks[name], abs(values).reshape(-1, values.shape[-1]).max(0))
    return peaks


class _Rewriter:
    """Makes every product with weights an integer one, at scales that are fixed in advance.

    Scales taken from the batch, as is usual, would make a unit's scores depend on the units that
    came with it.
    """

    def __init__(self, graph: onnx.GraphProto, peaks: dict[str, np.ndarray]) -> None:
        self.tensors = {item.name: numpy_helper.to_array(item) for item in graph.initializer}
        self.tensors["middle"] = np.array(128, np.uint8)
        self.peaks = peaks
        self.nodes: list[onnx.NodeProto] = []

    def add(self, operator: str, inputs: list[str], output: str = "", **options: Any) -> str:
        output = output or f"quantised{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [output], **options))
        return output

    def quantise(self, name: str, axis: int, largest: int) -> tuple[str, str]:
        weights = self.tensors.pop(name)
        scale = np.abs(weights).max(axis, keepdims=bool(axis)) / largest + 1e-12
        self.tensors[name] = (weights / scale).round().astype(np.int8)
        self.tensors[f"{name}.scale"] = scale.astype(np.float32)
        return name, f"{name}.scale"

    def rewrite(self, node: onnx.NodeProto) -> None:
        if node.op_type == "MatMul" and node.input[1] in self.tensors:
            values, weights = node.input
            # Channels differ widely in range, so values and weights each take half of the spread.
            spread = np.sqrt(self.peaks[values] + 0.05 * self.peaks[values].mean())
            self.tensors[weights] = self.tensors[weights] * spread[:, None]
            even, step = f"{weights}.even", f"{weights}.step"
            self.tensors[even] = 1 / spread
            self.tensors[step] = np.array(1.1 * spread.max() / 127, np.float32)
            _, scale = self.quantise(weights, 0, _LARGEST_WEIGHT)
            rows = self.add("QuantizeLinear", [self.add("Mul", [values, even]), step, "middle"])
            inputs = [rows, weights, step, scale, "middle"]
            self.add("MatMulIntegerToFloat", inputs, node.output[0], domain="com.microsoft")
        elif node.op_type == "Gather" and node.input[0].endswith("pieces.weight"):
            table, scale = self.quantise(node.input[0], 1, 127)
            rows = self.add(
                "Cast", [self.add("Gather", [table, node.input[1]])], to=onnx.TensorProto.FLOAT
            )
            self.add("Mul", [rows, self.add("Gather", [scale, node.input[1]])], node.output[0])
        else:
            self.nodes.append(node)


def export(trained: Trained, policy: Policy, sample: list[Talk], path: Path) -> None:
    example = (
        torch.zeros(5, 4, dtype=torch.int64),
        torch.zeros(3, 2, dtype=torch.int64),
        torch.ones(3, 2),
        torch.tensor([42.0]),
        *Memory.empty(1),
    )
    axes = {"tokens": {0: "tokens"}} | {name: {0: "units"} for name in ("places", "sizes")}
    buffer = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            _Stream(trained.network).eval(), example, buffer, dynamo=False, opset_version=20,
            input_names=_INPUTS, output_names=_OUTPUTS, dynamic_axes=axes,
        )  # fmt: skip
    model = onnx.load_from_string(buffer.getvalue())
    rewriter = _Rewriter(model.graph, _peaks(model, trained, sample))
    for node in model.graph.node:
        node.doc_string = ""
        rewriter.rewrite(node)
    tensors = [numpy_helper.from_array(array, name) for name, array in rewriter.tensors.items()]
    graph = helper.make_graph(
        rewriter.nodes, "linebreak", model.graph.input, model.graph.output, tensors
    )
    model.graph.CopyFrom(graph)
    model.opset_import.append(helper.make_opsetid("com.microsoft", 1))
    about = About(FORMAT, trained.tokenizer.lang, trained.tokenizer.pieces, policy)
    helper.set_model_props(model, {"fontsearch": msgspec.json.encode(about).decode()})
    write_bytes(path, model.SerializeToString())
