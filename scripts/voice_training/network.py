"""The network in torch, its larger teacher, and its arrays for numpy.

Log mel bands go in. For each 80 ms step come an embedding, and log odds of speech and of overlap.
All that follows pooling is linear, so the embedding of any stretch is the sum of its vectors.
"""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from diarkit.core.grid import BANDS

EMBEDDING = 128


class Patches(nn.Module):
    """The first convolution, with a bias for each place in frequency."""

    FRAMES, WIDTH = 4, 6

    def __init__(self, outputs: int) -> None:
        super().__init__()
        weight = torch.randn(outputs, self.FRAMES * self.WIDTH) / 3
        self.weight = nn.Parameter(weight - 0.8 * weight.mean(1, keepdim=True))  # edges, at first
        self.bias = nn.Parameter(torch.zeros((BANDS - self.WIDTH) // 2 + 1, outputs))

    def forward(self, inputs: Tensor) -> Tensor:
        patches = (
            functional.pad(inputs, (0, 0, 1, 1)).unfold(1, self.FRAMES, 2).unfold(2, self.WIDTH, 2)
        )
        x = functional.linear(patches.flatten(3), self.weight)
        return (x + self.bias.to(x.dtype)).relu_()

    def folded(self) -> tuple[Tensor, Tensor]:
        return self.weight.T.reshape(self.FRAMES, self.WIDTH, 1, -1), self.bias


class Layer(nn.Module):
    """Convolution of [batch, time, frequency, channels], batch normalisation and ReLU.

    Time is padded. Frequency is padded only for a kernel of three bands, which keeps the shape.
    """

    def __init__(
        self, inputs: int, outputs: int, kernel: tuple[int, int], stride: int = 1, dilation: int = 1
    ) -> None:
        super().__init__()
        padding = (dilation * (kernel[0] - 1) + 1 - stride) // 2, int(kernel[1] == 3)
        self.convolution = nn.Conv2d(
            inputs, outputs, kernel, stride, padding, (dilation, 1), bias=False
        )
        self.norm = nn.BatchNorm2d(outputs, momentum=0.02)

    def forward(self, x: Tensor) -> Tensor:
        return self.norm(self.convolution(x.permute(0, 3, 1, 2))).relu_().permute(0, 2, 3, 1)

    def folded(self) -> tuple[Tensor, Tensor]:
        scale = self.norm.weight / (self.norm.running_var + self.norm.eps).sqrt()
        weights = self.convolution.weight.permute(2, 3, 1, 0) * scale
        return weights, self.norm.bias - self.norm.running_mean * scale


class Residual(nn.Sequential):
    def forward(self, x: Tensor) -> Tensor:
        return x + super().forward(x)


class Network(nn.Module):
    def __init__(
        self, stem: list[nn.Module], width: int, dilations: tuple[int, ...], traits: int
    ) -> None:
        super().__init__()
        self.stem = nn.Sequential(*stem)
        self.context = nn.Sequential(
            *(Residual(Layer(width, width, (3, 1), 1, d)) for d in dilations)
        )
        self.traits = Layer(width, traits, (1, 1))
        self.voice = nn.Linear(traits, EMBEDDING)
        # Not a sigmoid: early training would shut it for good, as no voice beats a wrong one.
        self.trust = Layer(width, 1, (1, 1))
        nn.init.constant_(self.trust.norm.bias, 2)
        self.sounds = Layer(width, 64, (1, 1))
        self.rhythm = Layer(64, 64, (9, 1))
        self.activity = nn.Linear(64, 2)
        self.to(memory_format=torch.channels_last)

    def forward(self, inputs: Tensor) -> tuple[Tensor, Tensor]:
        """[batch, 8 * steps, bands] -> vectors [batch, steps, EMBEDDING], logits [..., 2]."""
        x = self.context(self.stem(inputs))
        sounds = self.sounds(x)
        vectors = self.voice(self.traits(x)).float() * self.trust(x).float()
        return vectors[:, :, 0], self.activity(sounds + self.rhythm(sounds)).float()[:, :, 0]

    @torch.no_grad()
    def arrays(self) -> dict[str, np.ndarray]:
        """Weights [time, frequency, inputs, outputs] and biases, with normalisation folded in."""
        layers = {}
        for name, module in self.named_modules():
            if isinstance(module, Patches | Layer):
                layers[name] = module.folded()
            elif isinstance(module, nn.Linear):
                layers[name] = module.weight.T[None, None], module.bias
        return {
            f"{name}.{part}": array.half().contiguous().cpu().numpy()
            for name, pair in layers.items()
            for part, array in zip(("weights", "bias"), pair, strict=True)
        }


def student() -> Network:
    stem = [
        Patches(32),
        Layer(32, 48, (2, 4), 2),
        Residual(Layer(48, 48, (3, 3))),
        Layer(48, 96, (2, 4), 2),
        Layer(96, 320, (1, 8)),
    ]
    return Network(stem, 320, (1, 2, 2, 1), 1024)


def teacher() -> Network:
    def blocks(count: int, channels: int) -> list[nn.Module]:
        pairs = [[Layer(channels, channels, (3, 3)) for _ in range(2)] for _ in range(count)]
        return [Residual(*pair) for pair in pairs]

    stem = [
        Patches(64),
        *blocks(1, 64),
        Layer(64, 128, (2, 4), 2),
        *blocks(2, 128),
        Layer(128, 192, (2, 4), 2),
        *blocks(3, 192),
        Layer(192, 512, (1, 8)),
    ]
    return Network(stem, 512, (1, 2), 1536)
