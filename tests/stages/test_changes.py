import numpy as np
import pytest
from constructed import BROADCAST, DEFAULT, features_of, script
from msgspec.structs import replace

from diarkit.core.arrays import runs
from diarkit.core.grid import to_steps
from diarkit.core.labels import NOBODY
from diarkit.stages.changes import find_changes


def test_changes_are_found_where_the_speaker_changes():
    truth = script((0, 4), (1, 4), (0, 4))
    found = find_changes(0 * truth, features_of(truth), BROADCAST.changes)
    assert runs(found)[0] == pytest.approx(runs(truth)[0], abs=1)


def test_a_pause_ends_a_segment_and_stays_a_pause():
    truth = script((0, 4), (NOBODY, 2), (0, 4))
    found = find_changes(truth, features_of(truth), BROADCAST.changes)
    assert np.array_equal(found, script((0, 4), (NOBODY, 2), (1, 4)))


def test_fixed_segments_ignore_the_speakers():
    truth = script((0, 2), (1, 4))
    fixed = replace(DEFAULT.changes, method="fixed", window=1.2)
    found = find_changes(0 * truth, features_of(truth), fixed)
    assert np.bincount(found).tolist() == [to_steps(1.2)] * 5
