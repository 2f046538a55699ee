"""The glyph network: the first three stages of ResNet-18, pooled, with a small head that
also reads the measurements.
"""

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor, nn

from fontsearch.glyphs.picture import LINE_SIZE

PRETRAINED = "timm/resnet18.a1_in1k"
FEATURES, HIDDEN = 2 * 2 * (128 + 256), 512
PROPORTIONS = ("slant", "weight", "width", "x-height", "extenders", "contrast")
"""The measurements that the head reads."""


class Block(nn.Module):
    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        stride = outputs // inputs
        self.conv1 = nn.Conv2d(inputs, outputs, 3, stride, 1, bias=False)
        self.bn1 = nn.BatchNorm2d(outputs)
        self.conv2 = nn.Conv2d(outputs, outputs, 3, 1, 1, bias=False)
        self.bn2 = nn.BatchNorm2d(outputs)
        shrink = [nn.Conv2d(inputs, outputs, 1, stride, bias=False), nn.BatchNorm2d(outputs)]
        self.downsample = nn.Sequential(*shrink if stride > 1 else [])

    def forward(self, maps: Tensor) -> Tensor:
        change = self.bn2(self.conv2(self.bn1(self.conv1(maps)).relu()))
        return torch.relu(change + self.downsample(maps))


class Trunk(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.conv1 = nn.Conv2d(1, 64, 7, 2, 3, bias=False)
        self.bn1 = nn.BatchNorm2d(64)
        self.layer1 = nn.Sequential(Block(64, 64), Block(64, 64))
        self.layer2 = nn.Sequential(Block(64, 128), Block(128, 128))
        self.layer3 = nn.Sequential(Block(128, 256), Block(256, 256))
        weights = load_file(hf_hub_download(PRETRAINED, "model.safetensors"))
        weights["conv1.weight"] = weights["conv1.weight"].sum(1, keepdim=True)
        self.load_state_dict({name: weights[name] for name in self.state_dict()})
        # The early stages are a third of the cost, and their edge detectors serve as they are.
        for early in (self.conv1, self.bn1, self.layer1):
            early.requires_grad_(False)

    def forward(self, pictures: Tensor) -> tuple[Tensor, Tensor]:
        ink = (1.5 - pictures[:, None].float() / 85).contiguous(memory_format=torch.channels_last)
        fine = self.layer1(nn.functional.max_pool2d(self.bn1(self.conv1(ink)).relu_(), 3, 2, 1))
        middle = self.layer2(fine)
        return middle, self.layer3(middle)


def pooled(maps: tuple[Tensor, Tensor]) -> Tensor:
    """Statistics of each channel, over the text and over the enlarged letters apart."""
    statistics = []
    for each, stride in zip(maps, (8, 16), strict=True):
        values, split = each.float(), 2 * LINE_SIZE[1] // stride
        for rows in (values.mean(3), values.square().mean(3)):
            statistics += [rows[:, :, :split].mean(2), rows[:, :, split:].mean(2)]
        statistics[-2:] = [(squares + 1e-5).sqrt() for squares in statistics[-2:]]
    return torch.cat(statistics, 1)


def proportions(measures: dict[str, Tensor]) -> Tensor:
    return torch.cat([measures[name] for name in PROPORTIONS], 1)


class Standardise(nn.Module):
    mean: Tensor
    spread: Tensor

    def __init__(self, values: Tensor) -> None:
        super().__init__()
        self.register_buffer("mean", values.mean(0))
        self.register_buffer("spread", values.std(0) + 1e-3)

    def forward(self, values: Tensor) -> Tensor:
        return ((values - self.mean) / self.spread).clamp(-5, 5)


class Head(nn.Module):
    def __init__(self, outputs: int, measured: Tensor) -> None:
        super().__init__()
        self.scale = nn.BatchNorm1d(FEATURES, affine=False)
        self.standardise = Standardise(measured)
        self.seen = nn.Sequential(nn.Dropout(0.2), nn.Linear(FEATURES, HIDDEN))
        self.measured = nn.Linear(measured.shape[1], HIDDEN)
        self.last = nn.Sequential(nn.SiLU(), nn.Dropout(0.15), nn.Linear(HIDDEN, outputs))

    def forward(self, features: Tensor, measured: Tensor) -> Tensor:
        hidden = self.seen(self.scale(features)) + self.measured(self.standardise(measured))
        outputs: Tensor = self.last(hidden)
        return outputs


class Network(nn.Module):
    def __init__(self, outputs: int, measured: Tensor) -> None:
        super().__init__()
        self.trunk, self.head = Trunk(), Head(outputs, measured)

    def features(self, pictures: Tensor) -> Tensor:
        with torch.autocast("cpu", enabled=bool(torch.cpu.get_capabilities().get("avx512_bf16"))):
            return pooled(self.trunk(pictures))
