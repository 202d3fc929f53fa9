"""Merge and split clusters by their embeddings, and so decide how many people there are.

Settings and options call this stage, with its draft, `voices`.
"""

import numpy as np

from diarkit.algorithms.agglomeration import Limits
from diarkit.algorithms.constraints import make_enough
from diarkit.algorithms.counting import count
from diarkit.algorithms.seeding import seeded
from diarkit.config.settings import SpeakerClusteringSettings
from diarkit.core.grid import to_steps
from diarkit.core.labels import (
    NOBODY,
    Labels,
    compact,
    nearest,
    owners,
    positions,
    relabel,
    sizes,
    subsegments,
    turns,
)
from diarkit.features import Features
from diarkit.features.segments import embedded


def cluster_speakers(
    labels: Labels,
    features: Features,
    settings: SpeakerClusteringSettings,
    limits: Limits,
    known: Labels | None = None,
) -> tuple[Labels, int]:
    """The new labels, and 1 or -1 if one speaker more or fewer was a close call.

    The speakers in `known` keep their steps and their numbers.
    """
    floors = labels
    if known is not None:
        floors = np.where(known == NOBODY, labels, labels.max() + 1 + known)
        labels = np.where(floors == NOBODY, NOBODY, nearest(labels))
    segments = subsegments(turns(floors), to_steps(settings.spacing))
    segments = turns(make_enough(segments, limits.fewest))
    excerpts = _excerpts(segments, features, to_steps(settings.excerpt))
    heard = embedded(excerpts, labels, features.embedder, features)
    clusters = compact(owners(segments, labels))
    clusters, doubt = count(heard, clusters, settings.merge_under, settings.split_over, limits)
    if known is not None:
        clusters = seeded(heard, clusters, owners(segments, known), settings.merge_under, limits)
        doubt = 0  # which was about the count without them
    return relabel(segments, clusters), doubt


def _excerpts(segments: Labels, features: Features, longest: int) -> Labels:
    """The middle of each segment, less any overlap unless that is most of it."""
    if features.overlap.size:
        alone = np.where(features.overlap < 0.5, segments, NOBODY)
        enough = 2 * np.bincount(alone + 1, minlength=segments.max() + 2)[1:] > sizes(segments)
        segments = np.where(enough[segments], alone, segments)
    before, lengths = positions(segments)
    return np.where(np.abs(2 * before + 0.5 - lengths) < longest, segments, NOBODY)
