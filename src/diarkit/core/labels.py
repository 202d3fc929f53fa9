"""*Labels* are what stages pass around: for each step, a speaker's number or NOBODY.

Segments are labels too, with a number for each stretch of speech, in order of time.
"""

import numpy as np

from diarkit.core.arrays import Integers, Mask, runs

Labels = Integers

NOBODY = -1


def speakers_in(labels: Labels) -> Integers:
    return np.flatnonzero(sizes(labels))


def sizes(labels: Labels) -> Integers:
    """The number of steps that each label has."""
    return np.bincount(labels[labels != NOBODY])


def relabel(labels: Labels, new: Integers) -> Labels:
    """Label i becomes new[i], and NOBODY stays."""
    return np.r_[new, NOBODY][labels]


def compact(labels: Labels) -> Labels:
    """The same partition, numbered from 0 without holes."""
    return relabel(labels, np.cumsum(sizes(labels) > 0) - 1)


def segmented(labels: Labels, cuts: Mask | None = None) -> Labels:
    """A number of its own for each run of one speaker, and a new one at each step in `cuts`."""
    begins = np.diff(labels, prepend=NOBODY) != 0
    if cuts is not None:
        begins |= cuts
    spoken = labels != NOBODY
    return np.where(spoken, np.cumsum(begins & spoken) - 1, NOBODY)


def turns(labels: Labels) -> Labels:
    """Like `segmented`, but a turn goes on through pauses, until somebody else speaks."""
    return np.where(labels == NOBODY, NOBODY, segmented(nearest(labels)))


def subsegments(segments: Labels, longest: int) -> Labels:
    """Each segment cut into equal ones of at most `longest` steps."""
    counts = -(-sizes(segments) // longest)
    before, lengths = positions(segments)
    within = before * relabel(segments, counts) // np.maximum(lengths, 1)
    return np.where(
        segments == NOBODY, NOBODY, relabel(segments, counts.cumsum() - counts) + within
    )


def positions(labels: Labels) -> tuple[Integers, Integers]:
    """For each step, how many steps of its label come before it, and how many there are in all."""
    spoken, lengths = np.flatnonzero(labels != NOBODY), sizes(labels)
    before = np.zeros(len(labels), int)
    before[spoken[np.argsort(labels[spoken], kind="stable")]] = np.arange(len(spoken))
    return before - relabel(labels, lengths.cumsum() - lengths), relabel(labels, lengths)


def owners(segments: Labels, labels: Labels) -> Integers:
    """For each segment, the label that most of its steps have; NOBODY if none has one."""
    both = (segments != NOBODY) & (labels != NOBODY)
    width = labels.max(initial=0) + 1
    pairs, counts = np.unique(segments[both] * width + labels[both], return_counts=True)
    segment, label = np.divmod(pairs[np.argsort(counts, kind="stable")], width)
    found = np.full(segments.max(initial=NOBODY) + 1, NOBODY)
    found[segment] = label  # the commonest comes last
    return found


def bridge(labels: Labels, shortest: int) -> Labels:
    """Fill each pause of under `shortest` steps that has one speaker on both sides."""
    starts, ends, values = runs(labels)
    lengths = ends - starts
    inside = (values[1:-1] == NOBODY) & (lengths[1:-1] < shortest) & (values[:-2] == values[2:])
    values[1:-1][inside] = values[2:][inside]
    return values.repeat(lengths)


def nearest(labels: Labels) -> Labels:
    """Every step gets the label of the nearest step that has one."""
    known = np.flatnonzero(labels != NOBODY)
    if not len(known):
        return labels
    return labels[known[np.searchsorted((known[1:] + known[:-1]) / 2, np.arange(len(labels)))]]
