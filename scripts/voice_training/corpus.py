"""Turn the training folder into mel bands: each voice at several speeds, dry and in a room."""

import csv
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

import numpy as np
import soundfile
import soxr
from scipy import ndimage, signal

from diarkit.frames import HOP, RATE
from diarkit.spectra import mel_bands, power_spectra

SPEEDS = (0.84, 0.92, 1.0, 1.09, 1.18)  # a voice played faster or slower counts as another person
BACKGROUND_SPEEDS = (0.6, 0.8, 1.0, 1.25, 1.6)
LONGEST_CLIP = 12 * RATE


@dataclass(frozen=True)
class Corpus:
    """Bands are stored as float16 square roots of energies, to fit in memory."""

    voices: np.ndarray  # [frames, dry or reverberant, bands]
    speech: np.ndarray  # [frames]
    clips: np.ndarray  # [clips, (first frame, frames, person)]
    backgrounds: np.ndarray  # [frames, bands]
    background_clips: np.ndarray  # [clips, (first frame, frames)]


def load_corpus(folder: Path, cache: Path, seed: int) -> Corpus:
    paths = {name: cache / f"{name}.npy" for name in Corpus.__annotations__}
    if not all(path.exists() for path in paths.values()):
        cache.mkdir(parents=True, exist_ok=True)
        rng = np.random.default_rng(seed)
        arrays = (*_voices(folder, rng), *_backgrounds(folder, rng))
        for path, array in zip(paths.values(), arrays, strict=True):
            np.save(path, array)
    return Corpus(**{name: np.load(path, mmap_mode="r") for name, path in paths.items()})


def _voices(folder: Path, rng: np.random.Generator) -> tuple[np.ndarray, ...]:
    rooms = [_read(path) for path in sorted((folder / "rir").iterdir())]
    with (folder / "voices.tsv").open() as table:
        rows = list(csv.DictReader(table, delimiter="\t"))
    people: dict[tuple[str, float], int] = {}
    bands, speech, persons = [], [], []
    for file, utterances in groupby(rows, lambda row: row["file"]):
        samples = _read(folder / file)
        for row in utterances:
            utterance = samples[int(row["start_sample"]) : int(row["end_sample"])]
            for clip in np.array_split(utterance, len(utterance) // LONGEST_CLIP + 1):
                for speed in SPEEDS:
                    dry = soxr.resample(clip, RATE * speed, RATE)
                    wet = signal.fftconvolve(dry, _room(rooms, rng))[: len(dry)]
                    bands.append(np.stack([_amplitudes(dry), _amplitudes(wet)], axis=1))
                    speech.append(_speech(dry))
                    persons.append(people.setdefault((row["speaker"], speed), len(people)))
    return np.concatenate(bands), np.concatenate(speech), np.c_[_spans(bands), persons]


def _backgrounds(folder: Path, rng: np.random.Generator) -> tuple[np.ndarray, ...]:
    paths = sorted([*(folder / "music").iterdir(), *(folder / "noise").iterdir()])
    sounds = [np.resize(sound, max(len(sound), 8 * RATE)) for sound in map(_read, paths)]
    sounds += [make(rng) for make in (_tones, _tones, _knocks, _knocks, _knocks)]
    bands = [
        _amplitudes(soxr.resample(sound, RATE * speed, RATE))
        for sound in sounds
        for speed in BACKGROUND_SPEEDS
    ]
    return np.concatenate(bands), _spans(bands)


def _read(path: Path) -> np.ndarray:
    samples, rate = soundfile.read(path, dtype="float32")
    return soxr.resample(samples, rate, RATE)


def _amplitudes(samples: np.ndarray) -> np.ndarray:
    samples = samples / (samples.std() + 1e-9)
    return np.sqrt(mel_bands(power_spectra(samples.astype(np.float32)))).astype(np.float16)


def _spans(clips: list[np.ndarray]) -> np.ndarray:
    lengths = np.array([len(clip) for clip in clips])
    return np.c_[lengths.cumsum() - lengths, lengths]


def _speech(samples: np.ndarray) -> np.ndarray:
    """Label the frames of a clean clip by energy, with pauses under 0.25 s counted as speech."""
    hops = samples[: len(samples) // HOP * HOP].reshape(-1, HOP)
    decibels = 10 * np.log10(hops.var(axis=1) + 1e-10)
    floor, peak = np.percentile(decibels, [5, 95])
    loud = np.pad(decibels > max(floor + 0.3 * (peak - floor), peak - 32), 25)
    bridged = ndimage.binary_closing(ndimage.binary_opening(loud, np.ones(3)), np.ones(25))
    return bridged[25:-25]


def _room(measured: list[np.ndarray], rng: np.random.Generator) -> np.ndarray:
    """A direct sound, then a measured or synthetic tail from 14 dB under it to 3 dB over."""
    time = np.arange(RATE // 2) / RATE
    if rng.random() < 0.2:
        response = measured[rng.integers(len(measured))]
        tail = np.resize(response[np.abs(response).argmax() + 40 :], len(time))
        tail = tail * np.exp(-time * rng.uniform(2, 12))
    else:
        echoes = rng.normal(size=len(time)) * (rng.random(len(time)) < 0.03 + 10 * time)
        tail = echoes * np.exp(-6.9 * time / rng.uniform(0.15, 0.9))
        tail = signal.lfilter([1], [1, -rng.uniform(0, 0.5)], tail)
    tail *= 10 ** (rng.uniform(-14, 3) / 20) / np.linalg.norm(tail)
    return np.r_[1, np.zeros(rng.integers(20, 120)), tail].astype(np.float32)


def _tones(rng: np.random.Generator) -> np.ndarray:
    """Beeps, chords and dialling tones, which the recorded backgrounds lack."""
    notes = []
    for _ in range(200):
        time = np.arange(int(RATE * rng.uniform(0.08, 1.2))) / RATE
        pitches = np.exp(rng.uniform(np.log(90), np.log(1800), rng.integers(1, 4)))
        harmonics = np.arange(1, rng.choice([2, 2, 5, 12]))
        partials = np.sin(2 * np.pi * np.multiply.outer(np.outer(time, pitches), harmonics))
        audible = np.outer(pitches, harmonics) < RATE / 2
        note = (partials * audible / harmonics).sum(axis=(1, 2))
        notes += [note * np.exp(-time * rng.choice([0, 5])), np.zeros(rng.choice([0, RATE // 4]))]
    return np.concatenate(notes)


def _knocks(rng: np.random.Generator) -> np.ndarray:
    """Bursts of filtered noise: keys, paper, thumps and breaths."""
    bursts = []
    for _ in range(300):
        length = int(RATE * np.exp(rng.uniform(np.log(0.02), np.log(0.8))))
        low = np.exp(rng.uniform(np.log(30), np.log(2500)))
        band = signal.butter(1, [low, min(7900, low * rng.uniform(1.5, 20))], "bandpass", fs=RATE)
        shape = np.hanning(length) if rng.random() < 0.3 else np.exp(-np.linspace(0, 6, length))
        burst = signal.lfilter(*band, rng.normal(size=length)) * shape * rng.lognormal(0, 0.7)
        bursts += [burst, np.zeros(int(RATE * rng.exponential(0.3)))]
    return np.concatenate(bursts)
