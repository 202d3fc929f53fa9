"""Single Gaussians from sufficient statistics, and the Bayesian information criterion (BIC).

The *moments* of frames x are the sum of [1, x] [1, x]^T: count, sums and products in one matrix.
"""

from typing import NamedTuple, Self

import numpy as np

from diarkit.algorithms.statistics import pack, unpack
from diarkit.core.arrays import Doubles, Floats, Integers

VARIANCE_FLOOR = 1e-3  # digital silence and pure tones have none
PRIOR_FRAMES = 4  # of unit variance, for segments with fewer frames than dimensions
SHORTLIST = 4


class Gaussians(NamedTuple):
    counts: Doubles  # [n]
    means: Doubles  # [n, d, 1]
    covariances: Doubles  # [n, d, d]

    @classmethod
    def fit(cls, moments: Doubles) -> Self:
        counts, sums, products = moments[:, :1, :1], moments[:, 1:, :1], moments[:, 1:, 1:]
        means = sums / np.maximum(counts, 1)
        scatter = products - sums * means.mT
        scatter += np.eye(sums.shape[1]) * (PRIOR_FRAMES + VARIANCE_FLOOR * counts)
        return cls(counts.ravel(), means, scatter / (counts + PRIOR_FRAMES))

    def costs(self) -> Doubles:
        """Minus the log likelihood of each one's own frames, up to a constant."""
        roots = np.linalg.cholesky(self.covariances).diagonal(axis1=1, axis2=2)
        return self.counts * np.log(roots).sum(axis=1)


def step_moments(frames: Floats, weights: Floats) -> Floats:
    """frames [steps, n, d] and their 0 or 1 weights [steps, n] -> [steps, 1 + d, 1 + d]."""
    extended = pack(frames, weights)
    return np.ascontiguousarray(extended.mT) @ extended


def diagonal_cost(statistics: Doubles) -> Doubles:
    """Of frames and then their squares -> minus the log likelihood, up to a constant."""
    counts, sums = unpack(statistics)
    means, squares = np.split(sums / np.maximum(counts[..., None], 1), 2, axis=-1)
    variances = np.maximum(squares - means**2, VARIANCE_FLOOR)
    return counts / 2 * np.log(variances).sum(axis=-1)


def bic_ratios(moments: Doubles) -> Doubles:
    """[n, n]: the likelihood lost by merging two Gaussians, over BIC's penalty for keeping both.

    Delta BIC (Chen and Gopalakrishnan 1998) is negative where this is under the penalty weight.
    Only each cluster's nearest few are worked out; the rest are infinite.
    """
    apart = Gaussians.fit(moments)
    first, second = _shortlist(apart)
    merged, alone = Gaussians.fit(moments[first] + moments[second]), apart.costs()
    lost = merged.costs() - alone[first] - alone[second]
    dimensions = apart.means.shape[1]
    penalty = dimensions * (dimensions + 3) / 4 * np.log(merged.counts + 2)
    ratios = np.full((len(moments), len(moments)), np.inf)
    ratios[first, second] = ratios[second, first] = lost / penalty
    return ratios


def _shortlist(gaussians: Gaussians) -> tuple[Integers, ...]:
    """Pairs ranked by size-weighted symmetric divergence, which is one matrix product."""
    frames, means, covariances = gaussians.counts.clip(1), gaussians.means, gaussians.covariances
    count, dimensions = covariances.shape[:2]
    precisions = np.linalg.inv(covariances)
    pulls = precisions @ means
    squares = covariances + means * means.mT
    distances = precisions.reshape(count, -1) @ squares.reshape(count, -1).T
    distances += (pulls * means).sum(axis=1) - 2 * pulls[..., 0] @ means[..., 0].T - dimensions
    losses = np.log1p((distances + distances.T) / dimensions) / np.add.outer(1 / frames, 1 / frames)
    np.fill_diagonal(losses, np.inf)
    width = min(SHORTLIST, count - 1)
    chosen = np.zeros((count, count), bool)
    np.put_along_axis(chosen, losses.argpartition(width - 1)[:, :width], True, axis=1)
    return np.nonzero(np.triu(chosen | chosen.T))
