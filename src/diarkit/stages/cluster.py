"""Agglomerative clustering of segments, as full-covariance Gaussians, by BIC."""

import numpy as np

from diarkit.algorithms.agglomeration import Limits, agglomerate
from diarkit.algorithms.gaussian import bic_ratios, step_moments
from diarkit.algorithms.statistics import totals
from diarkit.config.settings import ClusterSettings
from diarkit.core.arrays import Floats
from diarkit.core.labels import Labels, relabel
from diarkit.features import Features


def cluster(
    labels: Labels, features: Features, settings: ClusterSettings, limits: Limits
) -> Labels:
    columns = slice(0 if settings.energy else 1, 1 + settings.cepstra)

    def moments(steps: slice) -> Floats:
        loud = features.loud[steps].astype(np.float32)
        return step_moments(features.cepstra[steps, :, columns], loud)

    clusters = agglomerate(totals(labels, moments), bic_ratios, settings.penalty, limits)
    return relabel(labels, clusters)
