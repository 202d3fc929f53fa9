"""Merge clusters of the same speaker by likelihood difference (Tavarez et al., third stage).

Each cluster's GMM is trained on one part of its speech and tried on another. Two clusters merge
when each one's held-out speech is nearly as likely under the other's model as under its own:
both absolutely, and relative to what the remaining models lose.
"""

from functools import partial

import numpy as np

from diarkit.algorithms.agglomeration import Limits, agglomerate
from diarkit.algorithms.gmm import Gmm, gains
from diarkit.algorithms.statistics import totals, unpack
from diarkit.config.settings import FuseSettings
from diarkit.core.arrays import Doubles
from diarkit.core.grid import to_steps
from diarkit.core.labels import NOBODY, Labels, positions, relabel
from diarkit.features import Features

PART = to_steps(60)
GMM_FRAMES_PER_SECOND = 50


def fuse(labels: Labels, features: Features, settings: FuseSettings, limits: Limits) -> Labels:
    statistics = np.zeros((labels.max() + 1, 2, *features.gmm_statistics(slice(1)).shape[1:]))
    found = totals(_parts(labels), features.gmm_statistics)
    statistics.reshape(-1, *found.shape[1:])[: len(found)] = found
    costs = partial(_differences, ubm=features.ubm, settings=settings)
    return relabel(labels, agglomerate(statistics, costs, 1, limits))


def _parts(labels: Labels) -> Labels:
    """Cluster i's first minute is 2i and its last 2i + 1. A shorter cluster is cut in half."""
    before, lengths = positions(labels)
    after = lengths - 1 - before
    kept = (labels != NOBODY) & (np.minimum(before, after) < PART)
    return np.where(kept, 2 * labels + (before > after), NOBODY)


def _differences(statistics: Doubles, ubm: Gmm, settings: FuseSettings) -> Doubles:
    """[n, n]: the larger of the two differences, each as a share of its threshold."""
    first, second = statistics.swapaxes(0, 1)
    frames = unpack(statistics).counts.sum(axis=(1, 2))[:, None] + 1
    fit = (gains(first, ubm.adapted(second)) + gains(second, ubm.adapted(first))) / frames
    # An own model that does worse than the unadapted one is no yardstick.
    difference = fit.diagonal().clip(0)[:, None] - fit
    typical = np.maximum(difference.sum(axis=1, keepdims=True) / (len(fit) - 1), 1e-3)
    share = np.maximum(difference / settings.absolute, difference / typical / settings.relative)
    too_short = frames < settings.shortest * GMM_FRAMES_PER_SECOND
    return np.where(too_short | too_short.T, 1 + np.abs(share + share.T), (share + share.T) / 2)
