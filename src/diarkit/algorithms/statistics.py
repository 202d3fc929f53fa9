"""Sufficient statistics: a count and sums, kept in one array so that merging is adding."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_array

from diarkit.core.arrays import Doubles, Integers, blocks
from diarkit.core.labels import NOBODY, Labels
from diarkit.runtime.parallel import in_parallel


class Statistics(NamedTuple):
    counts: NDArray[Any]  # [...]
    sums: NDArray[Any]  # [..., d]


def pack(rows: NDArray[Any], weights: NDArray[Any]) -> NDArray[Any]:
    """[..., 1 + d]: the statistics of each of rows [..., d] alone."""
    return np.concatenate([weights[..., None], rows * weights[..., None]], axis=-1)


def unpack(statistics: NDArray[Any]) -> Statistics:
    return Statistics(statistics[..., 0], statistics[..., 1:])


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
