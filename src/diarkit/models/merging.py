"""Bottom-up clustering of anything that is described by statistics that add up."""

from collections.abc import Callable

import numpy as np

from diarkit.frames import Doubles, Integers, blocks

Costs = Callable[[Doubles], Doubles]  # statistics [n, ...] -> symmetric costs of merging [n, n]

FIRST_BLOCK = 256


def agglomerate(
    statistics: Doubles, costs: Costs, threshold: float, fewest: int = 1, most: int | None = None
) -> Integers:
    """Each item's cluster. Merges cheaper than `threshold` are made, within the counts given.

    Items come in order of time. Neighbours are merged first, in blocks that widen as the items
    thin out, so that the work is never quadratic in the number that came in.
    """
    clusters = np.arange(len(statistics))
    size = FIRST_BLOCK
    while len(statistics) > size:
        merged, count = np.empty(len(statistics), int), 0
        for block in blocks(len(statistics), size):
            share = -(-fewest * (block.stop - block.start) // len(statistics))
            merged[block] = count + _merge(statistics[block], costs, threshold, 2 * share, None)
            count = merged[block].max() + 1
        clusters, statistics, size = merged[clusters], pool(statistics, merged), 2 * size
    return _merge(statistics, costs, threshold, fewest, most)[clusters]


def pool(statistics: Doubles, clusters: Integers) -> Doubles:
    """The summed statistics of each cluster."""
    pooled = np.zeros((clusters.max(initial=-1) + 1, *statistics.shape[1:]))
    np.add.at(pooled, clusters, statistics)
    return pooled


def _merge(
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
