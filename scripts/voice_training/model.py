"""The voice network in torch, and its export to the arrays that `diarkit.models.network` runs."""

import numpy as np
import torch
from torch import nn
from torch.nn import functional

WIDTH = 192
POOLED = 512
EMBEDDING = 128


class Layer(nn.Module):
    """Convolution over (time, frequency), batch normalisation and ReLU. Only time is padded."""

    def __init__(
        self,
        inputs: int,
        outputs: int,
        kernel: tuple[int, int] = (1, 1),
        stride: tuple[int, int] = (1, 1),
        dilation: int = 1,
    ) -> None:
        super().__init__()
        padding = (dilation * (kernel[0] - 1) + 1 - stride[0]) // 2
        # Time is the last axis of the tensors, where torch's CPU kernels run twice as fast.
        self.convolution = nn.Conv2d(
            inputs, outputs, kernel[::-1], stride[::-1], (0, padding), (1, dilation), bias=False
        )
        self.norm = nn.BatchNorm2d(outputs)

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        return functional.relu(self.norm(self.convolution(x)), inplace=True)

    def arrays(self) -> tuple[torch.Tensor, torch.Tensor]:
        """Weights [time, frequency, inputs, outputs] and bias, with the normalisation folded in."""
        scale, shift = _affine(self.norm)
        return self.convolution.weight.permute(3, 2, 1, 0) * scale, shift


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.patches = Layer(1, 32, (4, 8), (2, 4))
        self.shapes = Layer(32, 48, (4, 3), (2, 2))
        self.spectrum = Layer(48, WIDTH, (1, 9))
        self.context = nn.ModuleList(Layer(WIDTH, WIDTH, (3, 1), dilation=d) for d in (1, 2, 3))
        self.traits = Layer(WIDTH, POOLED)
        self.trust = nn.Linear(WIDTH, 1)
        self.embedding = nn.Linear(POOLED, EMBEDDING, bias=False)
        self.embedding_norm = nn.BatchNorm1d(EMBEDDING, affine=False)
        self.sounds = Layer(WIDTH, 32, (2, 1), (2, 1))
        self.rhythm = Layer(32, 32, (9, 1))
        self.speech = nn.Linear(32, 1)

    def forward(self, inputs: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
        """[batch, frames, bands] -> traits and their trust every 40 ms, speech logits every 80."""
        x = self.spectrum(self.shapes(self.patches(inputs.mT[:, None].contiguous())))
        for layer in self.context:
            x = x + layer(x)
        sounds = self.sounds(x)
        speech = self.speech(_rows(sounds + self.rhythm(sounds)))[..., 0]
        return _rows(self.traits(x)), self.trust(_rows(x))[..., 0].sigmoid(), speech

    def embed(self, traits: torch.Tensor, weights: torch.Tensor) -> torch.Tensor:
        """Pooling is a weighted mean and all that follows is linear, so embeddings add up."""
        weights = weights / (weights.sum(dim=1, keepdim=True) + 1e-6)
        return self.embedding_norm(self.embedding((weights[:, None] @ traits)[:, 0]))

    @torch.no_grad()
    def arrays(self, compensation: torch.Tensor) -> dict[str, np.ndarray]:
        scale, shift = _affine(self.embedding_norm)
        layers = {name: m.arrays() for name, m in self.named_modules() if isinstance(m, Layer)}
        weights = self.embedding.weight.T * scale @ compensation
        layers["embedding"] = weights[None, None], shift @ compensation
        for name, linear in (("trust", self.trust), ("speech", self.speech)):
            layers[name] = linear.weight.T[None, None], linear.bias
        return {
            f"{name}.{part}": array.contiguous().numpy().astype(np.float16)
            for name, pair in layers.items()
            for part, array in zip(("weights", "bias"), pair, strict=True)
        }


def _rows(x: torch.Tensor) -> torch.Tensor:
    return x[:, :, 0].mT


def _affine(norm: nn.BatchNorm1d | nn.BatchNorm2d) -> tuple[torch.Tensor, torch.Tensor]:
    gain, bias = (norm.weight, norm.bias) if norm.affine else (1, 0)
    scale = gain / (norm.running_var + norm.eps).sqrt()
    return scale, bias - norm.running_mean * scale
