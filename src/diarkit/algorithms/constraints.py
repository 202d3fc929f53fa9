"""Hold the labels to what is known: a minimum number of speakers, and who is not who."""

import numpy as np

from diarkit.core.arrays import Integers
from diarkit.core.grid import to_steps
from diarkit.core.labels import NOBODY, Labels, owners, sizes, speakers_in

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


def keep_apart(given: Labels, after: Labels, cannot_link: Integers) -> Labels:
    """Where a cannot-link pair of given speakers became one, the shorter gets their speech back."""
    lengths, successors = sizes(given), owners(given, after)
    for pair in cannot_link[(cannot_link < len(lengths)).all(axis=1)]:
        if NOBODY != successors[pair[0]] == successors[pair[1]]:
            shorter = pair[lengths[pair].argmin()]
            successors[shorter] = after.max() + 1
            after = np.where((given == shorter) & (after != NOBODY), successors[shorter], after)
    return after
