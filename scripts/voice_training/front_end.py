"""The network's input in torch, for a batch on any device. A test holds it to diarkit's own."""

import math

import torch
from torch import Tensor
from torch.nn import functional

from diarkit.core.grid import BANDS, HOP, RATE


class FrontEnd:
    """Kaldi's mel bands, as log energies over the local level."""

    def __init__(self, device: str) -> None:
        mels = torch.log1p(torch.fft.rfftfreq(512, 1 / RATE) / 700)
        edges = torch.linspace(math.log1p(20 / 700), float(mels[-1]), BANDS + 2)
        filters = 1 - (mels[:, None] - edges[1:-1]).abs() / (edges[1] - edges[0])
        self.filters = filters.clamp(min=0).to(device)
        taper = torch.hann_window(400, periodic=False, device=device) ** 0.85
        self.taper = functional.pad(taper, (0, 112))

    def __call__(self, samples: Tensor) -> Tensor:
        """[batch, samples] -> [batch, frames, BANDS]."""
        padded = functional.pad(samples[:, None], (121, 232), "reflect")[:, 0]
        frames = (padded[:, 1:] - 0.97 * padded[:, :-1]).unfold(1, 512, HOP)
        spectra = torch.fft.rfft(frames * self.taper)
        bands = spectra.real.square().addcmul_(spectra.imag, spectra.imag) @ self.filters
        energy = bands[:, None, :, :60].mean(3)
        level = functional.avg_pool1d(energy, 201, 1, 100, count_include_pad=False)
        return ((bands / (level.mT + 1e-12) + 1e-5).log() + 4) / 4
