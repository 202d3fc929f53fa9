import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from diarkit.algorithms.agglomeration import FIRST_BLOCK, Limits, agglomerate


def distances(statistics):
    centres = statistics[:, 1:] / statistics[:, :1]
    return np.abs(centres - centres.T)


def points(count, groups, seed=0):
    rng = np.random.default_rng(seed)
    truth = rng.integers(groups, size=count)
    return np.c_[np.ones(count), 10 * truth + rng.normal(0, 0.3, count)], truth


@pytest.mark.parametrize("count", [1, 40, 5 * FIRST_BLOCK])
def test_finds_separate_groups_however_many_blocks_they_span(count):
    statistics, truth = points(count, 6)
    assert adjusted_rand_score(truth, agglomerate(statistics, distances, 4, Limits())) == 1


@pytest.mark.parametrize("count", [40, 3 * FIRST_BLOCK])
@pytest.mark.parametrize(("fewest", "most", "found"), [(1, 3, 3), (9, None, 9), (2, 8, 6)])
def test_counts_hold(count, fewest, most, found):
    clusters = agglomerate(points(count, 6)[0], distances, 4, Limits(fewest, most))
    assert set(clusters) == set(range(found))


def test_never_compares_everything_with_everything():
    asked = []
    agglomerate(
        points(20 * FIRST_BLOCK, 6)[0], lambda s: asked.append(len(s)) or distances(s), 4, Limits()
    )
    assert max(asked) <= 2 * FIRST_BLOCK
