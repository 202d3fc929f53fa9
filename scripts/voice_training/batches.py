"""Draw augmented training batches. Sounds are mixed as mel energies, which is nearly free."""

import numpy as np
import torch
from voice_training.corpus import Corpus

from diarkit.frames import RATE
from diarkit.models.network import LEVEL_BANDS, levelled
from diarkit.spectra import BANDS, FFT_SIZE, PRE_EMPHASIS, kaldi_filters

BINS = kaldi_filters().sum(axis=0)
HERTZ = np.fft.rfftfreq(FFT_SIZE, 1 / RATE) @ kaldi_filters() / BINS
WHITE = BINS * np.abs(1 - PRE_EMPHASIS * np.exp(2j * np.pi * HERTZ / RATE)) ** 2
WITHOUT_VOICE = 0.1
VOICE_COLOUR_DB = 3.0


def ripples(count: int, decay: float) -> np.ndarray:
    """[count, bands]: cosines across the bands, weaker as they get finer, to build colours from."""
    orders = np.arange(1, count + 1)[:, None]
    return np.cos(orders * np.linspace(0, np.pi, BANDS)) / orders**decay


class Batches:
    def __init__(self, corpus: Corpus, seed: int) -> None:
        self.corpus = corpus
        self.rng = np.random.default_rng(seed)
        _, lengths, persons = corpus.clips.T
        # People with more speech are drawn more often: they teach what stays when words change.
        odds = lengths * np.bincount(persons, lengths)[persons] ** -0.2
        self.odds = odds / odds.sum()
        self.scatter = self.rng.standard_normal(1 << 23, np.float32) * 0.8

    def draw(self, size: int, frames: int) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
        """Inputs [size, frames, bands], speech [size, frames] and persons [size], -1 for nobody."""
        rng = self.rng
        voice, speech, persons = self._voices(size, frames)
        voice *= self._colour(size, VOICE_COLOUR_DB)
        background = self._backgrounds(size, frames) * self._colour(size, 6)
        hiss = WHITE * (HERTZ / 1000) ** -rng.uniform(0, 2, (size, 1, 1)) * self._colour(size, 4)

        noisy = (rng.random(size) < 0.6) | (persons < 0) & (rng.random(size) < 0.8)
        level = np.where(persons < 0, 1, _level(voice) / (speech.mean(axis=1) + 0.01))
        background *= _column(level * noisy * self._gain(size, -25, -3) / _level(background))
        hiss = (hiss * _column(level * self._gain(size, -60, -12) / _level(hiss))).astype("f4")
        background += hiss * np.exp(self._scatter(voice.shape) - 0.32 / BINS)
        interference = np.sqrt(voice * background) * self._scatter(voice.shape)
        channel = self._channel(size)
        mixed = np.abs(voice + background + 1.5 * interference) * channel
        rounding = _column(self._gain(size, -70, -35)) * (WHITE / WHITE.mean()).astype("f4")
        mixed += mixed.mean(axis=2, keepdims=True) * (rounding * (channel > 1e-4))
        mixed[(persons < 0) & (rng.random(size) < 0.05), rng.integers(frames) :] = 0
        gated = rng.random(size) < 0.03
        mixed[gated] *= speech[gated, :, None]

        inputs = levelled(mixed) + _column(rng.normal(0, 0.1, size))
        for row in inputs[: size // 2]:
            first = rng.integers(BANDS)
            row[:, first : first + rng.integers(1, 9)] = row.mean()
        return torch.from_numpy(inputs), torch.from_numpy(speech), torch.from_numpy(persons)

    def _voices(self, size: int, frames: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        rng, corpus = self.rng, self.corpus
        voice = np.zeros((size, frames, BANDS), np.float16)
        speech = np.zeros((size, frames), np.float32)
        persons = np.full(size, -1)
        chosen = rng.choice(corpus.clips, round(size * (1 - WITHOUT_VOICE)), p=self.odds)
        for row, (first, length, person) in enumerate(chosen):
            count = min(length, frames if rng.random() < 0.8 else rng.integers(frames // 3, frames))
            source = slice(start := first + rng.integers(length - count + 1), start + count)
            target = slice(start := rng.choice([0, frames - count]), start + count)
            voice[row, target] = corpus.voices[source, int(rng.random() < 0.4)]
            speech[row, target] = corpus.speech[source]
            persons[row] = person
        return _energies(voice), speech, persons

    def _backgrounds(self, size: int, frames: int) -> np.ndarray:
        """Two of the backgrounds at once, some reversed, so that none is learnt by heart."""
        rng, corpus = self.rng, self.corpus
        sounds = np.empty((2 * size, frames, BANDS), np.float16)
        for row, (first, length) in enumerate(rng.choice(corpus.background_clips, 2 * size)):
            start = first + rng.integers(length - frames)
            sounds[row] = corpus.backgrounds[start : start + frames][:: rng.choice([1, 1, -1])]
        main, second = np.split(_energies(sounds), 2)
        return main + second * _column(self._gain(size, -30, 0))

    def _channel(self, size: int) -> np.ndarray:
        """Wide band, or the band of a telephone or a low-rate codec."""
        rng, shape = self.rng, (size, 1, 1)
        narrow = rng.random(shape) < 0.3
        low = np.where(narrow & (rng.random(shape) < 0.7), rng.uniform(150, 400, shape), 20)
        high = np.where(narrow, rng.uniform(3200, 4500, shape), rng.uniform(5500, 14000, shape))
        response = 1 / (1 + (low / HERTZ) ** 8) / (1 + (HERTZ / high) ** rng.uniform(8, 30, shape))
        resampled = narrow & (rng.random(shape) < 0.75)
        return (response / (1 + resampled * (HERTZ / 3850) ** 100)).astype(np.float32)

    def _colour(self, size: int, decibels: float) -> np.ndarray:
        curve = self.rng.normal(0, decibels, (size, 1, 8)) @ ripples(8, 0.7)
        return (10 ** (curve / 10)).astype(np.float32)

    def _gain(self, size: int, lowest: float, highest: float) -> np.ndarray:
        return 10 ** (self.rng.uniform(lowest, highest, size) / 10)

    def _scatter(self, shape: tuple[int, ...]) -> np.ndarray:
        """The chance variation that random phases give a band: less where it has more bins."""
        count = int(np.prod(shape))
        start = self.rng.integers(len(self.scatter) - count)
        return self.scatter[start : start + count].reshape(shape) / np.sqrt(BINS)


def _energies(amplitudes: np.ndarray) -> np.ndarray:
    return torch.from_numpy(amplitudes).float().square_().numpy()


def _level(bands: np.ndarray) -> np.ndarray:
    """Mean energy with the pre-emphasis mostly undone, as a signal-to-noise ratio counts it."""
    weights = BINS / (WHITE + 0.01 * BINS)
    return bands.mean(axis=1)[:, :LEVEL_BANDS] @ weights[:LEVEL_BANDS] + 1e-9


def _column(values: np.ndarray) -> np.ndarray:
    return values[:, None, None].astype(np.float32)
