"""Detection of changes of speaker, scored as Moraru and Besacier do.

The OR reference has a change where one speaker alone gives way to another alone. The XOR reference
also has one on entering and on leaving overlap. A change across a gap lies at its midpoint.
"""

import numpy as np
from numpy.typing import ArrayLike

from diarkit.core.intervals import turn_spans
from diarkit.core.turns import Diarization, Seconds
from diarkit.scoring.results import Changes
from diarkit.scoring.timeline import Activity, Values, cut

OVERLAP = -1


def change_points(diarization: Diarization, *, xor: bool = False) -> Values:
    """The times at which the speaker changes, in order."""
    return changes_in(Activity(diarization, cut([turn_spans(diarization)])), xor)


def changes_in(activity: Activity, xor: bool) -> Values:
    who = np.full(len(activity.count), OVERLAP)
    who[activity.piece] = activity.speaker
    who[activity.count > 1] = OVERLAP
    pieces = np.flatnonzero(activity.count >= 1 if xor else activity.count == 1)
    before, after = pieces[:-1], pieces[1:]
    return ((activity.edges[before + 1] + activity.edges[after]) / 2)[who[before] != who[after]]


def match_changes(true: ArrayLike, found: ArrayLike, tolerance: Seconds = 0.5) -> Changes:
    """Pair times one to one. On a line, taking the earliest pair that fits gives the most pairs."""
    ours, theirs = np.sort(true).tolist(), np.sort(found).tolist()
    i = j = matched = 0
    while i < len(ours) and j < len(theirs):
        if abs(ours[i] - theirs[j]) <= tolerance + 1e-9:
            i, j, matched = i + 1, j + 1, matched + 1
        elif ours[i] < theirs[j]:
            i += 1
        else:
            j += 1
    return Changes(len(ours), len(theirs), matched)
