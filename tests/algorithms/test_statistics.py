import numpy as np
import pytest

from diarkit.algorithms.statistics import pack, totals, unpack
from diarkit.core.arrays import BLOCK


@pytest.mark.parametrize("seed", range(3))
def test_totals_are_weighted_sums_by_label(seed):
    rng, count = np.random.default_rng(seed), 2 * BLOCK + 7
    labels, rows, weights = (
        rng.integers(-1, 5, count),
        rng.normal(size=(count, 3)),
        rng.random(count),
    )
    counts, sums = unpack(totals(labels, lambda steps: pack(rows[steps], weights[steps])))
    for label in range(5):
        own = labels == label
        assert counts[label] == pytest.approx(weights[own].sum())
        assert sums[label] == pytest.approx(weights[own] @ rows[own])
