"""What the `voices` stage asks of a voice model, and the built-in model's answer."""

from dataclasses import dataclass
from typing import Protocol

from diarkit.algorithms.statistics import totals
from diarkit.core.arrays import Doubles, Floats, unit
from diarkit.core.labels import Labels


class VoiceModel(Protocol):
    def embed(self, pieces: Labels) -> Doubles:
        """[pieces, d]: a unit vector for each piece of speech. Pieces are numbered in order."""


@dataclass(frozen=True)
class BuiltInVoices:
    vectors: Floats  # [steps, d]

    def embed(self, pieces: Labels) -> Doubles:
        return unit(totals(pieces, self.vectors.__getitem__))
