from collections import Counter

import numpy as np
import pytest

from diarkit.core import labels as ops
from diarkit.core.arrays import BLOCK, runs
from diarkit.core.labels import NOBODY


@pytest.fixture(params=range(8))
def labels(request):
    rng = np.random.default_rng(request.param)
    return rng.choice([NOBODY, 0, 1, 4], BLOCK // 4).repeat(rng.integers(1, 20, BLOCK // 4))


def test_subsegments_are_short_even_and_of_one_turn(labels):
    turns = ops.turns(labels)
    pieces = ops.subsegments(turns, 7)
    lengths, owners = ops.sizes(pieces), ops.owners(pieces, turns)
    assert np.array_equal(ops.relabel(pieces, owners), turns)
    assert lengths.min() > 0 and lengths.max() <= 7
    assert all(np.ptp(lengths[owners == turn]) <= 1 for turn in np.unique(owners))


def test_owners_are_the_commonest_labels(labels):
    parts = np.arange(len(labels)) // 50
    for part, owner in enumerate(ops.owners(parts, labels)):
        counts = Counter(labels[(parts == part) & (labels != NOBODY)])
        assert counts[owner] == max(counts.values(), default=0)


def test_nearest_copies_from_the_least_distance(labels):
    labels = labels[:300]
    known = np.flatnonzero(labels != NOBODY)
    distances = np.abs(np.arange(len(labels))[:, None] - known)
    assert np.array_equal(ops.nearest(labels), labels[known[distances.argmin(axis=1)]])


def test_bridge_fills_only_short_pauses_of_one_speaker():
    labels = np.array([-1, 0, -1, 0, -1, 1, -1, -1, 1, -1])
    assert ops.bridge(labels, 2).tolist() == [-1, 0, 0, 0, -1, 1, -1, -1, 1, -1]


def test_runs_rebuild_their_input(labels):
    starts, ends, values = runs(labels)
    assert np.array_equal(values.repeat(ends - starts), labels)
    assert (np.diff(values) != 0).all()
