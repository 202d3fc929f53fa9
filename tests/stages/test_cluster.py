import pytest
from constructed import DEFAULT, features_of, same_partition, script

from diarkit.algorithms.agglomeration import Limits
from diarkit.core.labels import NOBODY, segmented
from diarkit.stages.cluster import cluster

TRUTH = script(*[(0, 8), (1, 8), (NOBODY, 1), (2, 8)] * 3)


def test_the_segments_of_each_speaker_come_together():
    found = cluster(segmented(TRUTH), features_of(TRUTH), DEFAULT.cluster, Limits())
    assert same_partition(found, TRUTH)


@pytest.mark.parametrize("count", [2, 5])
def test_a_known_count_overrules_the_criterion(count):
    found = cluster(segmented(TRUTH), features_of(TRUTH), DEFAULT.cluster, Limits(count, count))
    assert found.max() + 1 == count
