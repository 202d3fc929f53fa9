from constructed import DEFAULT, features_of, same_partition, script

from diarkit.stages.draft import draft


def test_the_draft_merges_each_speakers_clusters_and_mends_an_impure_one():
    truth = script(*[(0, 16), (1, 16)] * 3, (0, 1.6))
    given = script((0, 16), (1, 16), (2, 16), (3, 16), (4, 16), (5, 17.6))
    assert same_partition(draft(given, features_of(truth), DEFAULT.voices), truth)
