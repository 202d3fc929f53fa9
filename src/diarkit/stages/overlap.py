"""Where the segmentation model hears two people, say who the second is.

The model follows up to three local speakers through each window. Each is whoever holds the floor
when that one speaks alone. Failing that, the second speaker is the nearest other one in time.
"""

import numpy as np

from diarkit.config.settings import OverlapSettings
from diarkit.core.arrays import runs
from diarkit.core.labels import NOBODY, Labels, nearest, owners
from diarkit.features import Features
from diarkit.models.pretrained import WINDOW


def find_overlap(labels: Labels, features: Features, settings: OverlapSettings) -> Labels:
    crowded = (features.overlap > settings.threshold) & (labels != NOBODY)
    offsets = features.local_speakers.shape[1] * (np.arange(len(labels)) // WINDOW)[:, None]
    first, second = (offsets + np.argsort(-features.local_speakers, axis=1)[:, :2]).T
    alone = np.where(crowded | (features.local_speakers.max(axis=1) < 0.5), NOBODY, labels)
    people = np.r_[owners(first, alone), [NOBODY] * features.local_speakers.shape[1]]

    result = _nearest_other(labels)
    for local in (first, second):
        result = np.where(
            (people[local] != NOBODY) & (people[local] != labels), people[local], result
        )
    return np.where(crowded, result, NOBODY)


def _nearest_other(labels: Labels) -> Labels:
    """The speaker of the turn before or after, whichever is nearer; NOBODY in a monologue."""
    starts, ends, speakers = runs(nearest(labels))
    before, after = np.r_[NOBODY, speakers[:-1]], np.r_[speakers[1:], NOBODY]
    before[0], after[-1] = after[0], before[-1]
    middles = (starts + ends) // 2
    return np.c_[before, after].ravel().repeat(np.c_[middles - starts, ends - middles].ravel())
