"""What the stages know of a recording: arrays with one row per step."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from diarkit.algorithms.gmm import Gmm
from diarkit.core.arrays import Floats, Integers, Mask, sliding_max
from diarkit.core.grid import STEP
from diarkit.core.turns import Seconds
from diarkit.models.embedder import Embedder

DECIBEL = np.log(10) / 10  # in the units of log energy
DIGITAL_SILENCE = -40
LEAST_CONTRAST = 6 * DECIBEL  # steady noise or hum has less between its loud and quiet frames
DYNAMIC_RANGE = 32 * DECIBEL
PEAK_RANGE = 15 * DECIBEL
PEAK_REACH = 6  # steps
DELTAS = 8
COMPONENTS = 16
FITTING_STEPS = 1500
FITTING_ROUNDS = 8


def nothing() -> Floats:
    return np.zeros(0, np.float32)


@dataclass(frozen=True)
class Features:
    """Arrays that the settings do not call for are empty."""

    duration: Seconds
    embedder: Embedder
    cepstra: Floats  # [steps, frames, log energy and MFCCs]
    voicing: Floats = field(default_factory=nothing)  # [steps, frames]
    # [steps]: a network's log odds that somebody speaks
    speech: Floats = field(default_factory=nothing)
    embeddings: Floats = field(default_factory=nothing)  # [steps, d]: of the built-in network
    overlap: Floats = field(default_factory=nothing)  # [steps]: the chance that two people speak
    # [steps, 3]: how surely each local speaker of the segmentation model's window talks
    local_speakers: Floats = field(default_factory=nothing)

    def __len__(self) -> int:
        return len(self.cepstra)

    @property
    def log_energy(self) -> Floats:
        return self.cepstra[..., 0]

    @property
    def mfccs(self) -> Floats:
        return self.cepstra[..., 1:]

    @cached_property
    def loud(self) -> Mask:
        """[steps, frames]: the frames with enough energy to say anything about a voice."""
        return loud_frames(self.log_energy)

    @cached_property
    def peaks(self) -> Floats:
        """[steps]: the highest log energy in the second around each step."""
        return sliding_max(self.log_energy.max(axis=1), PEAK_REACH)

    @cached_property
    def prominent(self) -> Mask:
        """[steps, frames]: loud frames near a local peak, which background noise alters least."""
        return self.loud & (self.log_energy > self.peaks[:, None] - PEAK_RANGE)

    @cached_property
    def ubm(self) -> Gmm:
        """The universal background model: a GMM of all the speech, to adapt to each speaker."""
        loudness = self.loud.mean(axis=1)
        if self.speech.size:
            loudness += self.speech > 0
        steps = np.flatnonzero(loudness >= loudness.max() - 0.25)
        frames = self.gmm_frames(steps[:: 1 + len(steps) // FITTING_STEPS])
        return Gmm.fit(np.concatenate(frames), COMPONENTS, FITTING_ROUNDS)

    def gmm_frames(self, steps: slice | Integers) -> Floats:
        """[steps, 4, d]: every other frame's MFCCs, with the change over 40 ms of the lowest."""
        cepstra = self.cepstra[steps]
        deltas = cepstra[:, STEP // 2 :, :DELTAS] - cepstra[:, : STEP // 2, :DELTAS]
        return np.concatenate([self.mfccs[steps, ::2], deltas], axis=2)

    def gmm_statistics(self, steps: slice) -> Floats:
        """Each step's statistics under `ubm`, from its prominent frames."""
        weights = self.prominent[steps, ::2].astype(np.float32)
        return self.ubm.statistics(self.gmm_frames(steps), weights)


def loud_frames(energy: Floats) -> Mask:
    """Frames well over the recording's noise floor, and not far under its speech."""
    audible = energy[energy > DIGITAL_SILENCE]
    if not len(audible):
        return np.zeros(energy.shape, bool)
    floor, peak = np.percentile(audible, [5, 95])
    return energy > max(floor + max(0.3 * (peak - floor), LEAST_CONTRAST), peak - DYNAMIC_RANGE)
