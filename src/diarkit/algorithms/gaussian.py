"""Single Gaussians from sufficient statistics, and the Bayesian information criterion (BIC).

The *moments* of frames x are the sum of [1, x] [1, x]^T: count, sums and products in one matrix.
"""

import numpy as np

from diarkit.core.arrays import Doubles, Floats, Integers

VARIANCE_FLOOR = 1e-3  # digital silence and pure tones have none
PRIOR_FRAMES = 4  # of unit variance, for segments with fewer frames than dimensions
SHORTLIST = 4


def step_moments(frames: Floats, weights: Floats) -> Floats:
    """frames [steps, n, d] and their 0 or 1 weights [steps, n] -> [steps, 1 + d, 1 + d]."""
    extended = np.concatenate([weights[..., None], frames * weights[..., None]], axis=2)
    return np.ascontiguousarray(extended.mT) @ extended


def diagonal_cost(sums: Doubles) -> Doubles:
    """[..., (count, d sums, d sums of squares)] -> minus the log likelihood, up to a constant."""
    count = np.maximum(sums[..., :1], 1)
    means, squares = np.split(sums[..., 1:] / count, 2, axis=-1)
    variances = np.maximum(squares - means**2, VARIANCE_FLOOR)
    return sums[..., 0] / 2 * np.log(variances).sum(axis=-1)


def bic_ratios(moments: Doubles) -> Doubles:
    """[n, n]: the likelihood lost by merging two Gaussians, over BIC's penalty for keeping both.

    Delta BIC (Chen and Gopalakrishnan 1998) is negative where this is under the penalty weight.
    Only each cluster's nearest few are worked out; the rest are infinite.
    """
    counts, covariances = moments[:, 0, 0], _covariances(moments)
    first, second = _shortlist(moments, covariances)
    alone = _full_cost(counts, covariances)
    both = moments[first] + moments[second]
    lost = _full_cost(both[:, 0, 0], _covariances(both)) - alone[first] - alone[second]
    dimensions = moments.shape[1] - 1
    penalty = dimensions * (dimensions + 3) / 4 * np.log(both[:, 0, 0] + 2)
    ratios = np.full((len(moments), len(moments)), np.inf)
    ratios[first, second] = ratios[second, first] = lost / penalty
    return ratios


def _covariances(moments: Doubles) -> Doubles:
    counts, sums = moments[:, :1, :1], moments[:, 1:, :1]
    scatter = moments[:, 1:, 1:] - sums * (sums.mT / np.maximum(counts, 1))
    scatter += np.eye(sums.shape[1]) * (PRIOR_FRAMES + VARIANCE_FLOOR * counts)
    return scatter / (counts + PRIOR_FRAMES)


def _full_cost(counts: Doubles, covariances: Doubles) -> Doubles:
    return counts * np.log(np.linalg.cholesky(covariances).diagonal(axis1=1, axis2=2)).sum(axis=1)


def _shortlist(moments: Doubles, covariances: Doubles) -> tuple[Integers, ...]:
    """Pairs ranked by size-weighted symmetric divergence, which is one matrix product."""
    count, dimensions = covariances.shape[:2]
    frames = np.maximum(moments[:, 0, 0], 1)
    means = moments[:, 1:, :1] / frames[:, None, None]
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
