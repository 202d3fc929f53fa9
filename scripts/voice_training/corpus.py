"""A training manifest, decoded whole into tensors on one device."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import manifests
import numpy as np
import torch
from voice_training.clips import clips_of, frames_of

from diarkit.core.grid import to_frames

SHORTEST_BACKGROUND = to_frames(8)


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


def load_corpus(manifest: Path, device: str) -> Corpus:
    """Recordings without turns are the backgrounds: music and noise."""
    recordings = manifests.read(manifest)
    with ThreadPoolExecutor() as pool:
        clips = [c for own in pool.map(clips_of, (r for r in recordings if r.rttm)) for c in own]
        sounds = list(pool.map(frames_of, (r.audio for r in recordings if not r.rttm)))
    if not (clips and sounds):
        raise SystemExit(f"{manifest}: needs recordings with turns, and music or noise without")

    length = np.array([len(clip.frames) for clip in clips])
    speaker = np.unique([clip.speaker for clip in clips], return_inverse=True)[1]
    # People with more speech come up more: they teach what stays when the words change.
    odds = length * np.bincount(speaker, length)[speaker] ** -0.35
    sounds = [np.tile(sound, (-(-SHORTEST_BACKGROUND // len(sound)), 1)) for sound in sounds]
    return Corpus(
        _joined([clip.frames for clip in clips], odds, device),
        torch.tensor(speaker, device=device),
        torch.from_numpy(np.concatenate([clip.speech for clip in clips])).to(device),
        _joined(sounds, np.array([len(sound) ** 0.3 for sound in sounds]), device),
    )


def _joined(clips: list[np.ndarray], odds: np.ndarray, device: str) -> Clips:
    length = np.array([len(clip) for clip in clips])
    cumulative = (np.cumsum(odds) / np.sum(odds)).astype(np.float32)
    arrays = np.concatenate(clips), np.cumsum(length) - length, length, cumulative
    return Clips(*(torch.from_numpy(array).to(device) for array in arrays))
