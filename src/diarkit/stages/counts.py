"""Hold the labels to a minimum number of speakers."""

import numpy as np

from diarkit.frames import NOBODY, Labels, to_steps
from diarkit.labels import sizes, speakers_in

SHORTEST_SPEAKER = to_steps(0.5)


def make_enough(labels: Labels, fewest: int) -> Labels:
    """Halve the largest group until there are `fewest`, or the halves would be too short."""
    labels = labels.copy()
    while 0 < len(lengths := sizes(labels)) < fewest and lengths.max() >= 2 * SHORTEST_SPEAKER:
        steps = np.flatnonzero(labels == lengths.argmax())
        labels[steps[len(steps) // 2 :]] = len(lengths)
    return labels


def keep_enough(before: Labels, after: Labels, fewest: int) -> Labels:
    """Where a stage left too few speakers, give the longest of those it lost their speech back.

    A lone speaker is not brought back: no speech at all is a fair answer.
    """
    for _ in range(fewest if fewest > 1 else 0):
        present = speakers_in(after)
        lost = sizes(np.where(np.isin(before, present), NOBODY, before))
        if len(present) >= fewest or not lost.any():
            break
        after = np.where(before == lost.argmax(), before, after)
    return after
