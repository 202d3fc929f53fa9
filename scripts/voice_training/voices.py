"""Stretches of training speech, each with its pitch and formants moved.

Most training speakers say one sentence, in one tone. Moving the formants makes another person of
them. Moving the pitch apart from the formants makes the same person in another mood.
"""

import math
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional
from voice_training.corpus import Corpus

from diarkit.core.grid import HOP, STEP

FRAMES = 320
SAMPLES = FRAMES * HOP
BINS = SAMPLES // 2 + 1
# How many frames are played in the time of FRAMES. Small prime factors keep the FFT quick.
PLAYED = (256, 270, 280, 288, 300, 300, 315, 320, 320, 336, 336, 350, 360, 375, 384, 400)
FORMANTS = (0.8, 0.9, 1.0, 1.1, 1.2)
MOOD = 0.04  # the spread of log pitch about what suits the formants
ENVELOPE_ORDER = 24  # cepstral coefficients


class Turns(NamedTuple):
    spectrum: Tensor  # [turns, BINS]
    identity: Tensor  # [turns]
    inside: Tensor  # [turns, steps]: the share of each step that lies in the turn
    speech: Tensor  # [turns, steps]: and that holds speech


class Voices:
    def __init__(self, corpus: Corpus) -> None:
        self.corpus, self.device = corpus, corpus.speech.device
        self.formants = torch.tensor(FORMANTS, device=self.device)
        self.taper = torch.hann_window(2 * HOP, device=self.device).sqrt()
        self.radians = torch.linspace(0, math.pi, HOP + 1, device=self.device)
        self.orders = torch.arange(1, ENVELOPE_ORDER + 1, device=self.device)[:, None]
        self.cosines = (self.orders * self.radians).cos()
        with_level = functional.pad(self.cosines, (0, 0, 1, 0), value=1)
        self.analysis = with_level.cpu().pinverse()[:, 1:].to(self.device)

    def speak(self, starts: Tensor, ends: Tensor) -> Turns:
        """For times [turns, 1], as shares of a scene. Neighbours are played at one speed."""
        groups = zip(PLAYED, starts.chunk(len(PLAYED)), ends.chunk(len(PLAYED)), strict=True)
        parts = zip(*(self._speak(*group) for group in groups), strict=True)
        return Turns(*(torch.cat(part) for part in parts))

    def _speak(self, count: int, start: Tensor, end: Tensor) -> Turns:
        clips, time = self.corpus.voices, torch.arange(count, device=self.device)
        clip = clips.choose(len(start))
        start, length = (start * count).long(), clips.length[clip, None]
        wanted = torch.minimum((end * count).long() - start, length)
        first = clips.first[clip, None] + (torch.rand_like(end) * (length - wanted)).long()
        rows = (first + time - start).clamp(0, len(clips.frames) - 1)
        inside = (time >= start) & (time < start + wanted)
        fade = (torch.minimum(time - start + 1, start + wanted - time) / 6).clamp(0, 1)
        marks = torch.stack([inside, inside & self.corpus.speech[rows]], 1).float()
        marks = functional.avg_pool1d(functional.interpolate(marks, FRAMES), STEP)

        speed = count / FRAMES
        variant = (speed * (MOOD * torch.randn_like(end)).exp() - self.formants).abs().argmin(1)
        frames = self.with_formants_moved(
            clips.frames[rows].float(), self.formants[variant] / speed
        )
        identity = self.corpus.speaker[clip] * len(FORMANTS) + variant
        return Turns(stretched((frames * ramps(fade, HOP)).flatten(1)), identity, *marks.unbind(1))

    def with_formants_moved(self, frames: Tensor, ratios: Tensor) -> Tensor:
        """[turns, frames, HOP] samples, filtered so that their spectral envelope is stretched."""
        windows = functional.pad(frames.flatten(1), (HOP, HOP)).unfold(1, 2 * HOP, HOP)
        spectra = torch.fft.rfft(windows * self.taper)
        magnitudes = spectra.abs()
        floor = 0.003 * magnitudes.mean(2, keepdim=True) + 1e-3
        cepstra = (magnitudes + floor).log() @ self.analysis
        sources = (self.radians / ratios[:, None, None]).clamp(max=math.pi)
        gains = (cepstra @ ((self.orders * sources).cos() - self.cosines)).clamp(-2, 2).exp()
        windows = torch.fft.irfft(spectra * gains) * self.taper
        return windows[:, :-1, HOP:] + windows[:, 1:, :HOP]


def stretched(samples: Tensor) -> Tensor:
    """The spectrum of the samples, played at the speed that makes them last one scene."""
    spectrum = torch.view_as_real(torch.fft.rfft(samples))
    spectrum = functional.pad(spectrum, (0, 0, 0, BINS - spectrum.shape[1]))
    return torch.view_as_complex(spectrum.contiguous())


def ramps(values: Tensor, length: int) -> Tensor:
    """[batch, n] -> [batch, n, length]: straight lines from each value to the next."""
    along = torch.arange(length, device=values.device) / length
    following = functional.pad(values[:, 1:], (0, 1))
    return torch.lerp(values[..., None], following[..., None], along)
