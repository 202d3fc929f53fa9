import numpy as np
from constructed import DEFAULT, features_of, script
from msgspec.structs import replace

from diarkit.core.labels import NOBODY
from diarkit.stages.resegment import resegment

TRUTH = script((0, 20), (1, 20), (NOBODY, 2), (0, 10), (1, 2), (0, 10))
GIVEN = script((0, 18), (1, 22), (NOBODY, 2), (0, 22))


def test_a_boundary_is_moved_and_a_short_turn_recovered():
    found = resegment(GIVEN, features_of(TRUTH), DEFAULT.resegment)
    assert (found != TRUTH).sum() <= 2


def test_a_strong_prior_keeps_the_input_labels():
    strong = replace(DEFAULT.resegment, label_prior=100)
    assert np.array_equal(resegment(GIVEN, features_of(TRUTH), strong), GIVEN)
