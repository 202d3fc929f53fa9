"""One embedding for each speaker: of a recording, or enrolled."""

import io
from dataclasses import replace

import numpy as np
import soundfile

from diarkit.algorithms.statistics import pool
from diarkit.config.settings import Settings
from diarkit.core.arrays import Doubles, unit
from diarkit.core.grid import to_steps
from diarkit.core.labels import (
    NOBODY,
    Labels,
    compact,
    owners,
    positions,
    relabel,
    sizes,
    subsegments,
    turns,
)
from diarkit.errors import DiarkitError
from diarkit.features import Features
from diarkit.features.analysis import analyse
from diarkit.models.catalogue import Models

LONGEST_SEGMENT = to_steps(3.2)
MOST_SEGMENTS = 12  # heard of each speaker


def speaker_embeddings(labels: Labels, features: Features) -> Doubles:
    """[speakers, d]: each from segments spread evenly over that speaker's speech."""
    segments = subsegments(turns(labels), LONGEST_SEGMENT)
    speakers = owners(segments, labels)
    before, count = positions(speakers)
    chosen = before * MOST_SEGMENTS % count < MOST_SEGMENTS
    heard = compact(relabel(segments, np.where(chosen, np.arange(len(chosen)), NOBODY)))
    return unit(pool(features.embedder.embed(heard) * sizes(heard)[:, None], speakers[chosen]))


def enrolled_embedding(
    name: str, clips: list[bytes], settings: Settings, models: Models
) -> Doubles:
    try:
        sounds = [soundfile.read(io.BytesIO(clip), dtype="float32")[0].ravel() for clip in clips]
    except soundfile.SoundFileError:
        sounds = []
    if not sum(map(len, sounds)):
        raise DiarkitError(f"the enrolled speech of {name} is damaged; enroll again with --replace")
    # The clips are all speech, so the segmentation model has nothing to add.
    features = analyse(sounds, settings, replace(models, segmentation=None), naming=True)
    return speaker_embeddings(np.zeros(len(features), int), features)[0]
