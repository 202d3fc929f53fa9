"""Operations on labels, one per step, that several stages share."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_array

from diarkit.frames import NOBODY, Doubles, Integers, Labels, Mask, blocks, runs
from diarkit.parallel import in_parallel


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


def segments(labels: Labels, cuts: Mask | None = None) -> Labels:
    """A number of its own for each run of one speaker, and a new one at each step in `cuts`."""
    begins = np.diff(labels, prepend=NOBODY) != 0
    if cuts is not None:
        begins |= cuts
    spoken = labels != NOBODY
    return np.where(spoken, np.cumsum(begins & spoken) - 1, NOBODY)


def turns(labels: Labels) -> Labels:
    """Like `segments`, but a turn goes on through pauses, until somebody else speaks."""
    return np.where(labels == NOBODY, NOBODY, segments(nearest(labels)))


def pieces(parts: Labels, longest: int) -> Labels:
    """Parts that are numbered in order of time, each cut into equal pieces of at most `longest`."""
    counts = -(-sizes(parts) // longest)
    before, lengths = positions(parts)
    within = before * relabel(parts, counts) // np.maximum(lengths, 1)
    return np.where(parts == NOBODY, NOBODY, relabel(parts, counts.cumsum() - counts) + within)


def positions(labels: Labels) -> tuple[Integers, Integers]:
    """For each step, how many steps of its label come before it, and how many there are in all."""
    spoken, lengths = np.flatnonzero(labels != NOBODY), sizes(labels)
    before = np.zeros(len(labels), int)
    before[spoken[np.argsort(labels[spoken], kind="stable")]] = np.arange(len(spoken))
    return before - relabel(labels, lengths.cumsum() - lengths), relabel(labels, lengths)


def owners(parts: Labels, labels: Labels) -> Integers:
    """For each part, the label that most of its steps have; NOBODY if none has one."""
    both = (parts != NOBODY) & (labels != NOBODY)
    width = labels.max(initial=0) + 1
    pairs, counts = np.unique(parts[both] * width + labels[both], return_counts=True)
    part, label = np.divmod(pairs[np.argsort(counts, kind="stable")], width)
    found = np.full(parts.max(initial=NOBODY) + 1, NOBODY)
    found[part] = label  # the commonest comes last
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


def totals(labels: Labels, values: Callable[[slice], NDArray[Any]]) -> Doubles:
    """[labels, ...]: the sum over each label's steps of `values`, asked for a block at a time."""

    def within(block: slice) -> tuple[Integers, NDArray[Any]]:
        present, dense = np.unique(labels[block], return_inverse=True)
        return present, pool(values(block), dense)

    sums = np.zeros((labels.max(initial=NOBODY) + 2, *values(slice(0, 1)).shape[1:]))
    for present, part in in_parallel(within, blocks(len(labels))):
        sums[present] += part
    return sums[:-1]  # without NOBODY's row


def pool(rows: NDArray[Any], groups: Integers) -> NDArray[Any]:
    """The sum of the rows in each group."""
    members = csc_array((np.ones(len(groups), rows.dtype), groups, np.arange(len(groups) + 1)))
    return (members @ rows.reshape(len(rows), -1)).reshape(-1, *rows.shape[1:])
