"""The training folder, decoded whole into tensors on one device."""

import csv
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import soundfile
import torch

RATE, HOP = 16000, 160
SHORTEST_BACKGROUND = 8 * RATE


@dataclass(frozen=True)
class Clips:
    """Stretches of one long signal, counted in frames of 10 ms."""

    frames: torch.Tensor  # [frames, HOP], 16-bit samples
    first: torch.Tensor
    length: torch.Tensor
    cumulative_odds: torch.Tensor

    def choose(self, count: int) -> torch.Tensor:
        chance = torch.rand(count, device=self.frames.device)
        return torch.searchsorted(self.cumulative_odds, chance).clamp(max=len(self.first) - 1)


@dataclass(frozen=True)
class Corpus:
    voices: Clips
    speaker: torch.Tensor  # of each clip
    speech: torch.Tensor  # whether each frame holds speech
    backgrounds: Clips

    @property
    def speakers(self) -> int:
        return int(self.speaker.max()) + 1


def load_corpus(folder: Path, device: str) -> Corpus:
    with (folder / "voices.tsv").open() as table:
        rows = list(csv.DictReader(table, delimiter="\t"))
    names = sorted({row["file"] for row in rows})
    signals = _read_all(folder / name for name in names)
    counts = [len(signal) // HOP for signal in signals]
    offsets = dict(zip(names, np.cumsum([0, *counts[:-1]]), strict=True))
    first = np.array([offsets[row["file"]] + int(row["start_sample"]) // HOP for row in rows])
    length = np.array([(int(row["end_sample"]) - int(row["start_sample"])) // HOP for row in rows])
    speaker = np.unique([row["speaker"] for row in rows], return_inverse=True)[1]
    # People with more speech come up more: they teach what stays when the words change.
    odds = length * np.bincount(speaker, length)[speaker] ** -0.35
    with np.load(folder / "speech.npz") as bits:
        speech = [np.unpackbits(bits[n], count=c) for n, c in zip(names, counts, strict=True)]
    return Corpus(
        _clips(signals, first, length, odds, device),
        torch.tensor(speaker, device=device),
        torch.from_numpy(np.concatenate(speech)).to(device),
        _backgrounds(folder, device),
    )


def _backgrounds(folder: Path, device: str) -> Clips:
    sounds = _read_all(
        path for kind in ("music", "noise") for path in sorted(folder.glob(f"{kind}/*"))
    )
    sounds = [np.tile(sound, -(-SHORTEST_BACKGROUND // len(sound))) for sound in sounds]
    length = np.array([len(sound) // HOP for sound in sounds])
    return _clips(sounds, np.cumsum(length) - length, length, length**0.3, device)


def _clips(
    signals: list[np.ndarray], first: np.ndarray, length: np.ndarray, odds: np.ndarray, device: str
) -> Clips:
    cumulative = (np.cumsum(odds) / np.sum(odds)).astype(np.float32)
    arrays = np.concatenate(signals).reshape(-1, HOP), first, length, cumulative
    return Clips(*(torch.from_numpy(array).to(device) for array in arrays))


def _read_all(paths: Iterable[Path]) -> list[np.ndarray]:
    with ThreadPoolExecutor() as pool:
        return list(pool.map(_read, paths))


def _read(path: Path) -> np.ndarray:
    samples, rate = soundfile.read(path, dtype="int16")
    if rate != RATE or samples.ndim != 1:
        raise SystemExit(f"{path}: training audio must be 16 kHz mono")
    return np.pad(samples, (0, -len(samples) % HOP))
