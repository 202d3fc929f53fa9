"""Scenes of 3.2 s: up to two people who share a room, a background and a recorder.

Most training speakers have one microphone, which a network would learn in place of their voice.
Every shape is fixed and nothing is read back, so that a whole training step can be one CUDA graph.
"""

import math
from typing import NamedTuple

import torch
from torch import Tensor
from voice_training.corpus import Corpus
from voice_training.front_end import FrontEnd
from voice_training.voices import BINS, FRAMES, SAMPLES, Voices, ramps, stretched

from diarkit.core.grid import BANDS, HOP, RATE

BACKGROUND_SPEEDS = (0.6, 0.8, 1.0, 1.0, 1.2, 1.5)
BABBLE = 12  # scenes whose voices make one babble


class Batch(NamedTuple):
    inputs: Tensor  # [scenes, FRAMES, bands]
    identity: Tensor  # [scenes, 2]
    inside: Tensor  # [scenes, 2, steps]: the share of each step that lies in each person's turn
    speech: Tensor  # [scenes, 2, steps]: and that holds their speech


class Scenes:
    def __init__(self, corpus: Corpus, size: int, rooms: int) -> None:
        """`size` scenes are drawn at once: a multiple of 24."""
        self.corpus, self.size, self.device = corpus, size, corpus.speech.device
        self.voices, self.front_end = Voices(corpus), FrontEnd(self.device)
        self.hertz = torch.fft.rfftfreq(SAMPLES, 1 / RATE, device=self.device)
        mel = torch.log1p(self.hertz / 700) / math.log1p(RATE / 2 / 700)
        orders = torch.arange(1, 25, device=self.device)[:, None]
        self.ripples = torch.cos(math.pi * orders * mel) / orders**0.8
        self.rooms = torch.cat([self._rooms(16) for _ in range(rooms // 16)])

    def draw(self) -> Batch:
        turns, people = self.voices.speak(*self._turns()), 2 * self.size
        room = torch.randint(len(self.rooms), (self.size,), device=self.device)
        places = torch.where(self._chance(0.65)[..., None], self.rooms[room], 1).flatten(0, 1)
        level = turns.speech.mean(1, keepdim=True).sqrt() * _gain(3.5 * self._normal(people))
        heard = _at_level(turns.spectrum * places * self._colour(1.8, people), level)
        mix = heard[0::2] + heard[1::2]
        mix = (mix + self._background(mix)) * self._recorder()
        rounding = _at_level(self._white(), _gain(self._uniform(-85, -40)))
        samples = torch.fft.irfft(mix + rounding, SAMPLES)
        samples = samples * (SAMPLES**0.5 / (samples.norm(dim=1, keepdim=True) + 1e-9))
        limit = torch.where(self._chance(0.15), self._uniform(1.5, 5), 100)  # overdriven
        inputs = self.front_end(0.05 * limit * (samples / limit).tanh())
        labels = turns.identity, turns.inside, turns.speech
        return Batch(self._masked(inputs), *(label.unflatten(0, (-1, 2)) for label in labels))

    def _turns(self) -> tuple[Tensor, Tensor]:
        """Starts and ends for handovers, interruptions, one person alone, and nobody."""
        kind, change, aside = self._uniform(0, 1), self._uniform(0.25, 0.75), self._uniform(0, 0.85)
        gap = torch.where(self._chance(0.85), self._uniform(-0.3, 0.15), self._uniform(0.15, 0.6))
        handover, interruption, nobody = kind < 0.64, (kind >= 0.64) & (kind < 0.82), kind > 0.94
        first_end = torch.where(handover, change - gap / 2, 1.0 * ~nobody).clamp(0, 1)
        second_start = torch.where(handover, change + gap / 2, aside).clamp(0, 1)
        second_end = torch.where(handover, 1, aside + interruption * self._uniform(0.1, 0.45))
        starts, ends = torch.cat([0 * kind, second_start], 1), torch.cat([first_end, second_end], 1)
        return starts.view(-1, 1), ends.clamp(max=1).view(-1, 1)

    def _background(self, voices: Tensor) -> Tensor:
        """Music or noise, babble, knocks and hiss, each in some of the scenes."""
        clips, sounds = self.corpus.backgrounds, []
        for index, speed in enumerate(BACKGROUND_SPEEDS):
            count, clip = round(FRAMES * speed), clips.choose(self.size // len(BACKGROUND_SPEEDS))
            spare = clips.length[clip, None] - count
            first = clips.first[clip, None] + (self._uniform(0, 1, len(clip)) * spare).long()
            sound = clips.frames[first + torch.arange(count, device=self.device)].flatten(1).float()
            sounds.append(stretched(sound.flip(1) if index % 3 == 1 else sound))
        sound = torch.cat(sounds)[torch.rand(self.size, device=self.device).argsort()]
        babble = voices.unflatten(0, (-1, BABBLE)).sum(1).roll(1, 0).repeat_interleave(BABBLE, 0)
        bumps = ramps(torch.rand(self.size, FRAMES // 4, device=self.device) ** 60, 4 * HOP)
        knocks = torch.fft.rfft((bumps * torch.randn_like(bumps)).flatten(1))
        tilt = (-self._uniform(0, 1.2) * (self.hertz + 60).log()).exp()
        return sum(
            _at_level(spectrum, _gain(self._uniform(*decibels)) * self._chance(chance))
            for spectrum, decibels, chance in (
                (sound * self._colour(6), (-28, -4), 0.55),
                (babble, (-26, -10), 0.12),
                (knocks * self._colour(12), (-25, -3), 0.2),
                (self._white() * (self._colour(4) * tilt), (-62, -14), 1),
            )
        )

    def _recorder(self) -> Tensor:
        """Wide band, a cheap recorder's band, or a telephone's."""
        kind = self._uniform(0, 1)
        telephone, cheap = kind < 0.22, kind > 0.75
        low = torch.where((telephone | cheap) & self._chance(0.7), self._uniform(80, 380), 20)
        high = torch.where(cheap, self._uniform(3800, 7000), self._uniform(7000, 14000))
        high = torch.where(telephone, self._uniform(3200, 4200), high)
        log_hertz = (self.hertz + 1).log()
        below, above = 8 * (low.log() - log_hertz), self._uniform(8, 40) * (log_hertz - high.log())
        loss = (1 + below.exp()) * (1 + above.clamp(min=-30).exp())
        return loss.rsqrt() * self._colour(4) * ~(telephone & (self.hertz > 4000))

    def _rooms(self, count: int) -> Tensor:
        """[count, 2, BINS]: two places in each room. Low sounds ring longest."""
        time = torch.arange(RATE, device=self.device) / RATE
        ringing = self._uniform(0.12, 0.95, count)[..., None] ** 1.5 + 0.1
        density = (0.02 + 25 * time).clamp(max=1)  # of the echoes
        tail = 0
        for centre, share in ((150, 1.2), (900, 1.0), (2800, 0.8), (6500, 0.55)):
            echoes = torch.randn(count, 2, RATE, device=self.device)
            echoes *= (torch.rand_like(echoes) < density) * (time > 0.002) / density.sqrt()
            decay = (-6.9 * time / (share * ringing)).exp()
            band = (-((self.hertz + 200) / (centre + 200)).log().square() / 0.6).exp()
            tail = tail + torch.fft.rfft(echoes * decay, SAMPLES) * band
        places = 2.5 * torch.randn(count, 2, device=self.device)
        level = BINS**0.5 * _gain(self._uniform(-18, 4, count) + places)
        return 1 + _at_level(tail.flatten(0, 1), level.view(-1, 1)).view(count, 2, BINS)

    def _masked(self, inputs: Tensor) -> Tensor:
        """At another level, and in half the scenes with a few bands hidden."""
        first, width = self._uniform(0, BANDS), self._uniform(-8, 8)
        bands = torch.arange(BANDS, device=self.device)
        hidden = ((bands >= first) & (bands < first + width))[:, None]
        masked = torch.where(hidden, inputs.mean((1, 2), keepdim=True), inputs)
        return masked + 0.08 * self._normal()[..., None]

    def _white(self) -> Tensor:
        return torch.view_as_complex(torch.randn(self.size, BINS, 2, device=self.device))

    def _colour(self, decibels: float, count: int | None = None) -> Tensor:
        strengths = torch.randn(count or self.size, len(self.ripples), device=self.device)
        return _gain(decibels * strengths @ self.ripples)

    def _uniform(self, lowest: float, highest: float, count: int | None = None) -> Tensor:
        return lowest + (highest - lowest) * torch.rand(count or self.size, 1, device=self.device)

    def _normal(self, count: int | None = None) -> Tensor:
        return torch.randn(count or self.size, 1, device=self.device)

    def _chance(self, chance: float) -> Tensor:
        return self._uniform(0, 1) < chance


def _at_level(spectrum: Tensor, level: Tensor) -> Tensor:
    parts = torch.view_as_real(spectrum).flatten(1)
    parts = parts * (level / (parts.norm(dim=1, keepdim=True) + 1e-6))
    return torch.view_as_complex(parts.unflatten(1, (-1, 2)))


def _gain(decibels: Tensor) -> Tensor:
    return (decibels * (math.log(10) / 20)).exp()
