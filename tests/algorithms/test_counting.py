"""Counting, on made-up embeddings whose speakers are known."""

from collections import namedtuple

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from diarkit.algorithms.agglomeration import Limits
from diarkit.algorithms.counting import count
from diarkit.algorithms.evidence import EmbeddedSegments, estimation_variance
from diarkit.core.arrays import unit

Count = namedtuple("Count", "clusters doubt")


def segmented(truth, distance=0.6, seed=0):
    """EmbeddedSegments of 1.6 s, half voice and half noise, of people who are `distance` apart."""
    rng = np.random.default_rng(seed)
    voices = unit(rng.normal(size=(max(truth) + 2, 64)))
    voices = (1 - distance) ** 0.5 * voices[-1] + distance**0.5 * voices
    embeddings = unit(voices[truth] + unit(rng.normal(size=(len(truth), 64))))
    seconds = np.full(len(truth), 1.6)
    noise = estimation_variance(embeddings, seconds, np.cumsum(np.diff(truth, prepend=0) != 0))
    return EmbeddedSegments(embeddings, seconds, np.arange(len(truth)), noise)


def talk(people, turns):
    return np.arange(turns).repeat(5) % people


def counted(heard, start, limits=(1, None)):
    return Count(*count(heard, np.array(start), 0.15, 0.15, Limits(*limits)))


@pytest.mark.parametrize("people", [1, 2, 5])
@pytest.mark.parametrize("turns", [20, 2000])
@pytest.mark.parametrize("start", ["one cluster", "a cluster for each turn"])
def test_the_count_depends_on_neither_the_length_nor_the_start(people, turns, start):
    truth = talk(people, turns)
    clusters = 0 * truth if start == "one cluster" else np.arange(len(truth)) // 5
    found = counted(segmented(truth), clusters)
    assert found.clusters.max() + 1 == people and found.doubt == 0
    assert adjusted_rand_score(truth, found.clusters) > 0.9


def test_ten_seconds_in_an_hour_are_somebody():
    truth = np.zeros(2250, int)
    truth[1000:1006] = 1
    found = counted(segmented(truth), np.arange(len(truth)) // 2)
    assert adjusted_rand_score(truth, found.clusters) == 1


def test_a_given_count_finds_two_similar_people_and_not_a_cough():
    truth = talk(2, 60)
    heard = segmented(truth, distance=0.12)
    heard.embeddings[7] = unit(np.random.default_rng(1).normal(size=64))
    assert not counted(heard, 0 * truth).clusters.any()
    assert adjusted_rand_score(truth, counted(heard, 0 * truth, (2, 2)).clusters) > 0.5


def test_a_given_count_does_not_halve_somebody_when_the_other_says_little():
    truth = np.r_[np.zeros(60, int), 1, 1, np.zeros(60, int)]
    found = counted(segmented(truth, distance=0.7), 0 * truth, (2, 2))
    assert adjusted_rand_score(truth, found.clusters) == 1


@pytest.mark.parametrize("seed", range(5))
def test_the_right_count_changes_nothing(seed):
    truth = talk(3, 30)
    heard, start = segmented(truth, seed=seed), np.arange(len(truth)) // 5
    np.testing.assert_array_equal(
        counted(heard, start, (3, 3)).clusters, counted(heard, start).clusters
    )


def test_the_count_is_in_doubt_around_the_distance_at_which_it_changes():
    truth = talk(2, 60)
    found = (counted(segmented(truth, d), truth) for d in np.arange(0.05, 0.7, 0.01))
    assert list(dict.fromkeys((f.clusters.max() + 1, f.doubt) for f in found)) == [
        (1, 0),
        (1, 1),
        (2, -1),
        (2, 0),
    ]
