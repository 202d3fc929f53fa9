"""Diagonal Gaussian mixtures: fitted, and then adapted and scored from statistics.

A speaker's GMM is the recording's UBM with its means moved towards that speaker's frames (MAP
adaptation, Reynolds et al. 2000). With each frame's components held fixed, the log likelihood is
linear in the frames' *statistics*, so scoring every cluster against every other is one product.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from diarkit.algorithms.statistics import pack, unpack
from diarkit.core.arrays import Doubles, Floats

FRAMES_PER_COMPONENT = 40
VARIANCE_FLOOR = 0.01
RELEVANCE = 8  # the frames that a component needs to move half way


@dataclass(frozen=True)
class Gmm:
    weights: Floats  # [components]
    means: Floats  # [components, d]
    variances: Floats  # [components, d]

    @classmethod
    def fit(cls, frames: Floats, components: int, rounds: int) -> Self:
        """A few rounds of EM on frames [n, d]. scikit-learn takes far longer just to import."""
        seeds = frames[_far_apart(frames.astype(np.float64), supported(len(frames), components))]
        gmm = cls(np.ones(len(seeds), np.float32), seeds, np.full_like(seeds, VARIANCE_FLOOR))
        powers = pack(np.c_[frames, np.square(frames, dtype=np.float64)], np.ones(len(frames)))
        for _ in range(rounds):
            counts, sums = unpack(gmm._posteriors(frames)[0] @ powers)
            means, squares = np.split(sums / counts[:, None], 2, axis=1)
            fitted = counts / len(frames), means, np.maximum(squares - means**2, 0) + VARIANCE_FLOOR
            gmm = cls(*(each.astype(np.float32) for each in fitted))
        return gmm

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


def supported(frames: int, components: int) -> int:
    """Too few frames get fewer components."""
    return max(1, min(frames // FRAMES_PER_COMPONENT, components))


def _far_apart(points: Doubles, count: int) -> list[int]:
    """Greedy k-means++ (Arthur and Vassilvitskii 2007): the best of a few draws, each time."""
    random, squares = np.random.RandomState(0), np.square(points).sum(axis=1)
    chosen, nearest = [], np.full(len(points), np.inf)
    drawn = (random.random(1) * len(points)).astype(int)
    for _ in range(count):
        distances = np.minimum(
            squares + squares[drawn, None] - 2 * points[drawn] @ points.T, nearest
        )
        best = distances.sum(axis=1).argmin()
        chosen.append(int(drawn[best]))
        nearest = distances[best].clip(0)
        odds = nearest.cumsum()
        drawn = np.searchsorted(odds, odds[-1] * random.random(2 + int(np.log(count))))
    return chosen


def gains(statistics: Floats | Doubles, models: Floats) -> Floats:
    """[n, models]: how much higher the log likelihood is under each model than before adapting."""
    return np.inner(statistics.reshape(len(statistics), -1), models.reshape(len(models), -1))


def paired_gains(statistics: Floats | Doubles, models: Floats) -> Floats:
    """[n]: as `gains`, for the statistics and the model in the same row."""
    return np.einsum("ncd,ncd->n", statistics, models)
