import numpy as np
from constructed import BROADCAST, features_of, script

from diarkit.algorithms.gmm import Gmm
from diarkit.core.labels import NOBODY
from diarkit.stages.refine import refine


def test_long_silences_are_taken_out_and_short_ones_given_back():
    truth = script((0, 20), (NOBODY, 0.4), (0, 20), (NOBODY, 4), (0, 20))
    features = features_of(truth)
    silence = Gmm.fit(np.concatenate(features.gmm_frames(np.flatnonzero(truth == NOBODY))), 1, 8)
    found = refine(0 * truth, features, BROADCAST.refine, silence)
    assert np.array_equal(found, script((0, 40.4), (NOBODY, 4), (0, 20)))
