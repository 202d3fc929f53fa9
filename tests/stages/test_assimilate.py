import numpy as np
from constructed import BROADCAST, features_of, script

from diarkit.stages.assimilate import assimilate

GIVEN = script((1, 20), (0, 20), (1, 0.8), (0, 20))


def test_a_short_segment_in_the_previous_speakers_voice_goes_to_them():
    truth = script((1, 20), (0, 40.8))
    assert np.array_equal(assimilate(GIVEN, features_of(truth), BROADCAST.assimilate), truth)


def test_a_true_interjection_stays():
    assert np.array_equal(assimilate(GIVEN, features_of(GIVEN), BROADCAST.assimilate), GIVEN)
