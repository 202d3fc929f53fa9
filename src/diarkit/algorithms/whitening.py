"""Within-speaker whitening, from one recording."""

import numpy as np

from diarkit.core.arrays import Doubles

MOST_TRUST = 0.7


def whitening(changes: Doubles) -> Doubles:
    """[d, d]: damps the directions of `changes` [n, d], the more so the more of them there are."""
    variances, directions = np.linalg.eigh(changes.T @ changes)
    trust = MOST_TRUST * len(changes) ** 2 / (len(changes) ** 2 + len(variances) ** 2)
    return directions / np.sqrt(1 - trust + trust * variances / (variances.mean() + 1e-12))
