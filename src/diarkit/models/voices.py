"""What the `voices` stage asks of a voice model, and the built-in model's answer."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from diarkit.frames import Doubles, Floats, Labels
from diarkit.labels import totals


class VoiceModel(Protocol):
    def embed(self, pieces: Labels) -> Doubles:
        """[pieces, d]: a unit vector for each piece of speech. Pieces are numbered in order."""


@dataclass(frozen=True)
class BuiltInVoices:
    vectors: Floats  # [steps, d]

    def embed(self, pieces: Labels) -> Doubles:
        return unit(totals(pieces, self.vectors.__getitem__))


def unit(vectors: Doubles) -> Doubles:
    return vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-12)
