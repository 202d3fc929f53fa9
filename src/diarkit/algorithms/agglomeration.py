"""Bottom-up clustering of anything that is described by statistics that add up."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import NamedTuple

import numpy as np

from diarkit.algorithms.statistics import pool
from diarkit.core.arrays import Doubles, Integers
from diarkit.runtime.parallel import in_parallel

Costs = Callable[[Doubles], Doubles]  # statistics [n, ...] -> symmetric costs of merging [n, n]

FIRST_BLOCK = 256


class Limits(NamedTuple):
    fewest: int = 1
    most: int | None = None
    local: bool = False  # merge only neighbours, and leave the rest to a later stage


def agglomerate(statistics: Doubles, costs: Costs, threshold: float, limits: Limits) -> Integers:
    """Each item's cluster. Merges cheaper than `threshold` are made, within the limits.

    Items come in order of time. Neighbours are merged first, in blocks that widen as the items
    thin out, so that the work is never quadratic in the number that came in.
    """
    clusters: Integers = np.arange(len(statistics))
    size = FIRST_BLOCK
    while len(statistics) > size:
        parts = np.array_split(statistics, -(-len(statistics) // size))
        share = -(-limits.fewest // len(parts)) * 2  # the minimum is met with room to choose
        within = partial(merge, costs=costs, threshold=threshold, fewest=share, most=None)
        merged = _side_by_side(in_parallel(within, parts))
        clusters, statistics, size = merged[clusters], pool(statistics, merged), 2 * size
        if limits.local:
            return clusters
    return merge(statistics, costs, threshold, limits.fewest, limits.most)[clusters]


def _side_by_side(clusterings: Iterable[Integers]) -> Integers:
    """Separate clusterings as one, numbered so that they share no cluster."""
    parts, count = [], 0
    for clusters in clusterings:
        parts.append(clusters + count)
        count += clusters.max() + 1
    return np.concatenate(parts)


def merge(
    statistics: Doubles, costs: Costs, threshold: float, fewest: int, most: int | None
) -> Integers:
    """Each round merges the cheapest of the pairs that are each other's nearest."""
    clusters = np.arange(len(statistics))
    statistics = statistics.copy()
    while (count := len(statistics)) > fewest:
        cost = costs(statistics)
        np.fill_diagonal(cost, np.inf)
        items, partners = np.arange(count), cost.argmin(axis=1)
        cheapest = cost[items, partners]
        pairs = np.flatnonzero((items < partners) & (partners[partners] == items))
        pairs = pairs[np.argsort(cheapest[pairs], kind="stable")]
        wanted, floor = int((cheapest[pairs] < threshold).sum()), fewest
        if not wanted and most is not None and count > most:
            wanted, floor = len(pairs), most
        if not wanted:
            break
        pairs = pairs[: min(wanted, 1 + (count - floor) // 6)]
        statistics[pairs] += statistics[partners[pairs]]
        statistics = np.delete(statistics, partners[pairs], axis=0)
        items[partners[pairs]] = pairs
        clusters = np.unique(items, return_inverse=True)[1][clusters]
    return clusters
