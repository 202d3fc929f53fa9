"""Features made from a script of who talks, so that a stage can be tried alone."""

import numpy as np

from diarkit import Settings
from diarkit.core.arrays import unit
from diarkit.core.grid import STEP, STEP_SECONDS, to_steps
from diarkit.core.labels import NOBODY
from diarkit.features import Features
from diarkit.models.embedder import BuiltInEmbedder

DEFAULT = Settings.load()
BROADCAST = Settings.load(preset="bic-broadcast")


def script(*turns):
    """(speaker, seconds) pairs -> labels."""
    speakers, seconds = zip(*turns, strict=True)
    return np.repeat(speakers, [to_steps(each) for each in seconds])


def features_of(truth, **arrays):
    """Each speaker, and silence too, has a mean of its own in the MFCCs and in the embeddings."""
    rng, spoken = np.random.default_rng(0), truth != NOBODY
    cepstra = rng.normal(0, 0.8, (10, 20))[truth, None] + rng.normal(size=(len(truth), STEP, 20))
    syllables = rng.choice([0, -4], (len(truth), STEP), p=[0.8, 0.2])
    cepstra[..., 0] = np.where(spoken[:, None], syllables, -9) + 0.1 * cepstra[..., 0]
    embeddings = unit(rng.normal(size=(10, 128)))[truth] + rng.normal(0, 0.3, (len(truth), 128))
    arrays = {"speech": np.where(spoken, 8, -8), "embeddings": embeddings} | arrays
    arrays = {name: array.astype(np.float32) for name, array in arrays.items()}
    embedder = BuiltInEmbedder(arrays["embeddings"])
    return Features(len(truth) * STEP_SECONDS, embedder, cepstra.astype(np.float32), **arrays)


def same_partition(first, second):
    pairs = set(zip(first.tolist(), second.tolist(), strict=True))
    return len(pairs) == len(set(first.tolist())) == len(set(second.tolist()))
