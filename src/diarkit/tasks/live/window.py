"""The features of the last minute, kept up to date as samples arrive."""

import numpy as np

from diarkit.config.settings import Settings
from diarkit.core.arrays import Floats
from diarkit.core.grid import RATE, to_steps
from diarkit.features import Features
from diarkit.features.analysis import MARGIN, STEP_SAMPLES, Arrays, Chunk, measure
from diarkit.models.catalogue import Models
from diarkit.models.embedder import BuiltInEmbedder

HISTORY = to_steps(60)  # by which levels are judged


class Window:
    def __init__(self, settings: Settings, models: Models) -> None:
        self._settings, self._models = settings, models
        self._samples: Floats = np.zeros(0, np.float32)  # a margin, and then what is not settled
        self._margin = 0
        self._settled: Arrays = {}
        self.steps = 0  # that are settled

    def add(self, samples: Floats) -> None:
        self._samples = np.concatenate([self._samples, samples])

    def settle(self, until: int) -> tuple[Features, slice] | None:
        """The features up to now, and which of them are newly settled: those before step `until`.

        The steps after those are measured again next time, when more is known of what follows.
        """
        count = min(until - self.steps, -((self._margin - len(self._samples)) // STEP_SAMPLES))
        if count <= 0:
            return None
        chunk = Chunk(self._samples, slice(self._margin, len(self._samples)))
        new = measure(self._settings, self._models, True, chunk)[1]
        arrays = {name: np.r_[self._settled.get(name, own[:0]), own] for name, own in new.items()}
        first = len(arrays["speech"]) - len(new["speech"])
        self._settled = {name: own[: first + count][-HISTORY:] for name, own in arrays.items()}

        reached = self._margin + count * STEP_SAMPLES
        self._margin, self.steps = min(reached, MARGIN), self.steps + count
        self._samples = self._samples[reached - self._margin :]
        seconds = len(arrays["speech"]) * STEP_SAMPLES / RATE
        features = Features(seconds, BuiltInEmbedder(arrays["embeddings"]), **arrays)
        return features, slice(first, first + count)
