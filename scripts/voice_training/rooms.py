"""Simulated recordings: a few training speakers in one room, behind one recorder."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import manifests
import numpy as np
from scipy import signal
from voice_training.clips import clips_of, frames_of

from diarkit.core.grid import HOP, RATE, STEP

PEOPLE = 4
LEAST_SECONDS, MOST_SECONDS = 12, 20  # of each


def recordings(manifest: Path, seed: int) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Samples, and who has each step. Everybody with enough speech is in one recording."""
    listed, rng = manifests.read(manifest), np.random.default_rng(seed)
    voices = _voices([each for each in listed if each.rttm])
    noises = [frames_of(each.audio).ravel() for each in listed if not each.rttm]
    order = rng.permutation(len(voices))
    for group in order[: len(order) // PEOPLE * PEOPLE].reshape(-1, PEOPLE):
        ringing, echo = rng.uniform(0.15, 0.8), rng.uniform(-25, 3)
        heard = [_in_room(voices[person], ringing, echo, rng) for person in group]
        sound = np.concatenate(heard)
        noise = np.resize(noises[rng.integers(len(noises))], len(sound))
        sound += noise / noise.std() * 10 ** (rng.uniform(-40, -10) / 20)
        band = [rng.uniform(50, 300), rng.choice([3400, 5500, 7800, 7800])]
        sound = signal.sosfilt(signal.butter(5, band, "bandpass", fs=RATE, output="sos"), sound)
        steps = [len(own) // (STEP * HOP) for own in heard]
        yield (0.05 * sound).astype(np.float32), np.arange(PEOPLE).repeat(steps)


def _in_room(
    samples: np.ndarray, ringing: float, echo: float, rng: np.random.Generator
) -> np.ndarray:
    tail = rng.normal(size=RATE // 2) * np.exp(-6.9 * np.arange(RATE // 2) / RATE / ringing)
    response = np.r_[1, np.zeros(40), tail / np.linalg.norm(tail) * 10 ** (echo / 20)]
    heard = signal.oaconvolve(samples, response)[: len(samples)]
    return heard / heard.std() * 10 ** (rng.normal(0, 2) / 20)


def _voices(listed: list[manifests.Recording]) -> list[np.ndarray]:
    clips = defaultdict(list)
    for recording in listed:
        for clip in clips_of(recording):
            clips[clip.speaker].append(clip.frames.ravel())
    voices = (np.concatenate(own)[: MOST_SECONDS * RATE] for own in clips.values())
    whole_steps = (own[: len(own) - len(own) % (STEP * HOP)] for own in voices)
    return [own for own in whole_steps if len(own) >= LEAST_SECONDS * RATE]
