import numpy as np
from constructed import DEFAULT, features_of, script

from diarkit.core.labels import NOBODY
from diarkit.stages.overlap import find_overlap

LABELS = script((2, 2), (1, 2), (0, 6))
OVERLAP = script((0, 6), (1, 2), (0, 2))


def second_speaker(labels, local_speakers):
    features = features_of(labels, overlap=OVERLAP, local_speakers=local_speakers)
    return find_overlap(labels, features, DEFAULT.overlap)


def test_the_second_speaker_is_whoever_the_local_speaker_is_elsewhere():
    local_speakers = np.eye(3)[LABELS] + np.outer(OVERLAP, [0, 0, 0.9])
    assert np.array_equal(second_speaker(LABELS, local_speakers), np.where(OVERLAP, 2, NOBODY))


def test_failing_that_it_is_the_nearest_other_speaker():
    found = second_speaker(LABELS, np.zeros((len(LABELS), 3)))
    assert np.array_equal(found, np.where(OVERLAP, 1, NOBODY))


def test_nobody_talks_over_a_monologue():
    assert (second_speaker(0 * LABELS, np.eye(3)[LABELS]) == NOBODY).all()
