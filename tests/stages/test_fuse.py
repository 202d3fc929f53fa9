from constructed import BROADCAST, features_of, same_partition, script
from msgspec.structs import replace

from diarkit.algorithms.agglomeration import Limits
from diarkit.core.labels import segmented
from diarkit.stages.fuse import fuse

TRUTH = script((0, 40), (1, 40), (0, 40), (2, 40))


def test_two_clusters_of_one_speaker_are_fused_and_no_others():
    found = fuse(segmented(TRUTH), features_of(TRUTH), BROADCAST.fuse, Limits())
    assert same_partition(found, TRUTH)


def test_clusters_with_too_little_speech_are_left_alone():
    wary = replace(BROADCAST.fuse, shortest=60)
    assert fuse(segmented(TRUTH), features_of(TRUTH), wary, Limits()).max() + 1 == 4
