from itertools import product

import numpy as np
import pytest

from diarkit.algorithms.viterbi import viterbi


@pytest.mark.parametrize("seed", range(25))
def test_finds_the_best_of_all_paths(seed):
    rng = np.random.default_rng(seed)
    steps = rng.integers(1, 8)
    scores = rng.normal(size=(steps, 3)).astype(np.float32)
    costs = rng.choice([0, 0.5, 2], steps).astype(np.float32)

    def value(path):
        return scores[np.arange(steps), path].sum() - costs[1:] @ (np.diff(path) != 0)

    best = max(map(value, product(range(3), repeat=steps)))
    assert value(viterbi(scores, costs)) == pytest.approx(best, abs=1e-5)
