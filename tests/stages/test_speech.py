import numpy as np
import pytest
from constructed import BROADCAST, DEFAULT, features_of, script

from diarkit.core.labels import NOBODY
from diarkit.stages.speech import find_speech


@pytest.mark.parametrize("settings", [DEFAULT.speech, BROADCAST.speech], ids=["network", "energy"])
def test_short_pauses_are_speech_and_long_ones_are_not(settings):
    truth = script((NOBODY, 2), (0, 4), (NOBODY, 0.32), (1, 4), (NOBODY, 2), (0, 4))
    wanted = script((NOBODY, 2), (0, 8.32), (NOBODY, 2), (0, 4))
    assert (find_speech(features_of(truth), settings) != wanted).sum() <= 2


def test_a_doubtful_sound_is_speech_only_beside_a_sure_one():
    odds = script((2, 2), (8, 2), (-8, 2), (2, 2))
    found = find_speech(features_of(script((0, 8)), speech=odds), DEFAULT.speech)
    assert np.array_equal(found, script((0, 4), (NOBODY, 4)))
