"""The glyph network: the first three stages of ResNet-18, pooled, with a small head."""

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor, nn

PRETRAINED = "timm/resnet18.a1_in1k"
FEATURES = 2 * (128 + 256)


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

    def forward(self, pictures: Tensor) -> Tensor:
        ink = (1.5 - pictures[:, None].float() / 85).contiguous(memory_format=torch.channels_last)
        fine = self.layer1(nn.functional.max_pool2d(self.bn1(self.conv1(ink)), 3, 2, 1).relu())
        middle = self.layer2(fine)
        return torch.cat([*_statistics(middle), *_statistics(self.layer3(middle))], 1)


def _statistics(maps: Tensor) -> tuple[Tensor, Tensor]:
    return maps.mean((2, 3)), (maps.square().mean((2, 3)) + 1e-5).sqrt()


class Network(nn.Module):
    def __init__(self, outputs: int) -> None:
        super().__init__()
        self.trunk = Trunk()
        self.scale = nn.BatchNorm1d(FEATURES, affine=False)
        self.head = nn.Sequential(
            nn.Dropout(0.1),
            nn.Linear(FEATURES, 384),
            nn.SiLU(),
            nn.Dropout(0.1),
            nn.Linear(384, outputs),
        )

    def forward(self, pictures: Tensor) -> tuple[Tensor, Tensor]:
        features = self.scale(self.trunk(pictures))
        return self.head(features), features
