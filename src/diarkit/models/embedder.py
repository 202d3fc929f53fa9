"""What speaker clustering asks of a voice model, and the built-in network's answer."""

from dataclasses import dataclass
from typing import Protocol

from diarkit.algorithms.statistics import totals
from diarkit.core.arrays import Doubles, Floats, unit
from diarkit.core.labels import Labels


class Embedder(Protocol):
    def embed(self, segments: Labels) -> Doubles:
        """[segments, d]: a speaker embedding of length one for each."""

    def recall(self, speakers: Labels) -> Doubles:
        """The same for whole speakers, at little cost: from the segments embedded so far."""


@dataclass(frozen=True)
class BuiltInEmbedder:
    embeddings: Floats  # [steps, d]

    def embed(self, segments: Labels) -> Doubles:
        return unit(totals(segments, self.embeddings.__getitem__))

    def recall(self, speakers: Labels) -> Doubles:
        return self.embed(speakers)
