import pytest
from constructed import DEFAULT, features_of, same_partition, script

from diarkit.algorithms.agglomeration import Limits
from diarkit.core.labels import NOBODY, segmented
from diarkit.stages.speaker_clustering import cluster_speakers

TRUTH = script(*[(0, 8), (1, 8), (NOBODY, 1), (2, 8)] * 5)


@pytest.mark.parametrize("given", [segmented(TRUTH), TRUTH.clip(max=0)], ids=["many", "one"])
def test_the_speakers_are_found_from_too_many_clusters_or_too_few(given):
    found, doubt = cluster_speakers(given, features_of(TRUTH), DEFAULT.voices, Limits())
    assert same_partition(found, TRUTH) and doubt == 0


@pytest.mark.parametrize("count", [1, 2, 4])
def test_a_given_count_is_met(count):
    found, _ = cluster_speakers(TRUTH, features_of(TRUTH), DEFAULT.voices, Limits(count, count))
    assert found.max() + 1 == count
