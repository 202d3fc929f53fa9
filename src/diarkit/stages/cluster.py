"""Agglomerative clustering of segments, as full-covariance Gaussians, by BIC."""

import numpy as np

from diarkit.features import Features
from diarkit.frames import Floats, Labels
from diarkit.labels import relabel, totals
from diarkit.models.gaussian import bic_ratios, step_moments
from diarkit.models.merging import Limits, agglomerate
from diarkit.settings import ClusterSettings


def cluster(
    labels: Labels, features: Features, settings: ClusterSettings, limits: Limits
) -> Labels:
    columns = slice(0 if settings.energy else 1, 1 + settings.cepstra)

    def moments(steps: slice) -> Floats:
        loud = features.loud[steps].astype(np.float32)
        return step_moments(features.cepstra[steps, :, columns], loud)

    clusters = agglomerate(totals(labels, moments), bic_ratios, settings.penalty, limits)
    return relabel(labels, clusters)
