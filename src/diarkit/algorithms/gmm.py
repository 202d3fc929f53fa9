"""Diagonal Gaussian mixtures: fitted by scikit-learn, adapted and scored from statistics.

A speaker's GMM is the recording's UBM with its means moved towards that speaker's frames (MAP
adaptation, Reynolds et al. 2000). With each frame's components held fixed, the log likelihood is
linear in the frames' *statistics*, so scoring every cluster against every other is one product.
"""

import warnings
from dataclasses import dataclass
from typing import Self

import numpy as np

from diarkit.algorithms.statistics import pack, unpack
from diarkit.core.arrays import Doubles, Floats

FRAMES_PER_COMPONENT = 40
RELEVANCE = 8  # the frames that a component needs to move half way


@dataclass(frozen=True)
class Gmm:
    weights: Floats  # [components]
    means: Floats  # [components, d]
    variances: Floats  # [components, d]

    @classmethod
    def fit(cls, frames: Floats, components: int, rounds: int) -> Self:
        """From frames [n, d], at least two. Too few frames get fewer components."""
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.mixture import GaussianMixture

        model = GaussianMixture(
            int(np.clip(len(frames) // FRAMES_PER_COMPONENT, 1, components)),
            covariance_type="diag",
            reg_covar=0.01,
            max_iter=rounds,
            init_params="k-means++",
            random_state=0,
        )
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            model.fit(frames.astype(np.float64))
        return cls(
            *(a.astype(np.float32) for a in (model.weights_, model.means_, model.covariances_))
        )

    def log_likelihoods(self, frames: Floats) -> Floats:
        """[..., d] -> [...]."""
        return self._posteriors(frames)[1].reshape(frames.shape[:-1])

    def statistics(self, frames: Floats, weights: Floats) -> Floats:
        """Frames [steps, n, d] and weights [steps, n] -> [steps, components, (count, d sums)]."""
        shares = self._posteriors(frames)[0].T.reshape(*weights.shape, -1)
        return np.ascontiguousarray(shares.mT) @ pack(frames, weights)

    def adapted(self, statistics: Doubles) -> Floats:
        """A speaker model for each of statistics [n, components, 1 + d], to use with `gains`."""
        counts, sums = unpack(statistics)
        shifts = (sums - counts[..., None] * self.means) / (counts[..., None] + RELEVANCE)
        slopes = shifts / self.variances
        offsets = -(slopes * (self.means + shifts / 2)).sum(axis=-1, keepdims=True)
        return np.concatenate([offsets, slopes], axis=-1, dtype=np.float32)

    def _posteriors(self, frames: Floats) -> tuple[Floats, Floats]:
        """Each component's share of each frame [components, n], and log likelihoods [n]."""
        frames = frames.reshape(-1, frames.shape[-1])
        precisions = 1 / self.variances
        constants = np.log(2 * np.pi * self.variances) + self.means**2 * precisions
        joint = (self.means * precisions) @ frames.T - (precisions / 2) @ np.square(frames).T
        joint += (np.log(self.weights) - constants.sum(axis=1) / 2)[:, None]
        peak = joint.max(axis=0)
        joint -= peak
        shares = np.exp(np.maximum(joint, -30, out=joint), out=joint)  # denormals are slow
        total = shares.sum(axis=0)
        return shares / total, peak + np.log(total)


def gains(statistics: Floats | Doubles, models: Floats) -> Floats:
    """[n, models]: how much higher the log likelihood is under each model than before adapting."""
    return np.inner(statistics.reshape(len(statistics), -1), models.reshape(len(models), -1))


def paired_gains(statistics: Floats | Doubles, models: Floats) -> Floats:
    """[n]: as `gains`, for the statistics and the model in the same row."""
    return np.einsum("ncd,ncd->n", statistics, models)
