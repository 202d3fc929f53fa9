"""The evidence that two clusters of segments are two people and not one: a sum of four logarithms.

- Distance: the cosine distance between their centres, less what estimation variance adds.
- Separation (d'): the gap between them, over their own spread along it.
- Size: any few seconds of one person can sound odd, the more so the more there are to pick from.
- Turn-taking: people who both talk a lot follow each other; one person's two microphones do not.
"""

from dataclasses import dataclass

import numpy as np

from diarkit.algorithms.statistics import pack, pool, totals, unpack
from diarkit.core.arrays import Doubles, Integers, unit

PRIOR_SECONDS = 10  # the weight of these two usual values, beside what a recording shows
USUAL_COSINE = 0.6  # between neighbours in one turn
USUAL_VARIANCE = 0.008  # along the gap between two clusters
USUAL_SEPARATION = 4.5
LITTLE, PLENTY = 20, 300  # seconds; beyond these, the amount of speech changes nothing
USUAL_TURN, TURN_TAKING = 10, 0.3  # seconds, and the weight of that evidence


@dataclass(frozen=True)
class EmbeddedSegments:
    """Short stretches of speech, in order of time."""

    embeddings: Doubles  # [segments, d], of length one
    seconds: Doubles  # that each one counts for
    places: Integers  # in the whole recording's order
    estimation_variance: float  # of the embedding of one second, over the speaker's own square

    def __getitem__(self, chosen: Integers) -> "EmbeddedSegments":
        return EmbeddedSegments(
            self.embeddings[chosen],
            self.seconds[chosen],
            self.places[chosen],
            self.estimation_variance,
        )

    def statistics(self, clusters: Integers) -> Doubles:
        """Of each cluster, counted in seconds."""
        return pool(pack(self.embeddings, self.seconds), clusters)


def estimation_variance(embeddings: Doubles, seconds: Doubles, turns: Integers) -> float:
    """Neighbours in one turn are one person, so whatever they do not share is error."""
    first = np.flatnonzero(np.diff(turns) == 0)
    cosines = np.r_[(embeddings[first] * embeddings[first + 1]).sum(axis=1), USUAL_COSINE]
    lengths = np.sqrt(seconds[first] * seconds[first + 1])
    shared = np.clip(np.average(cosines, weights=np.r_[lengths, PRIOR_SECONDS]), 0.05, 0.98)
    usual = lengths if len(lengths) else seconds
    return float(np.average(usual, weights=usual) * (1 - shared) / shared)


def distances(statistics: Doubles, estimation_variance: float) -> Doubles:
    """[n, n]: the cosine distances between the speakers themselves."""
    seconds, sums = unpack(statistics)
    speakers = unit(sums) * np.sqrt(1 + estimation_variance / seconds)[:, None]
    return np.maximum(1 - speakers @ speakers.T, 0.01)


def evidence_of_sums(
    statistics: Doubles,
    estimation_variance: float,
    threshold: float,
    separation: Doubles | float = USUAL_SEPARATION,
) -> Doubles:
    """[n, n]: without turn-taking, from `EmbeddedSegments.statistics`."""
    seconds = unpack(statistics).counts
    odd = 2 * np.sqrt(np.maximum.outer(seconds, seconds).clip(LITTLE, PLENTY))
    oddness = 1 + odd * np.add.outer(1 / seconds, 1 / seconds)
    # Separation makes up for smallness, but not for distance: two microphones are well apart too.
    clearness = np.minimum(separation / USUAL_SEPARATION / oddness, 1)
    return np.log(clearness * distances(statistics, estimation_variance) / (threshold or 1e-9))


def evidence(segments: EmbeddedSegments, clusters: Integers, threshold: float) -> Doubles:
    """[n, n]: over zero for two people, who are at the very least `threshold` apart."""
    statistics = segments.statistics(clusters)
    seconds = unpack(statistics).counts
    expected = np.minimum.outer(seconds, seconds).clip(max=PLENTY) / USUAL_TURN
    taken = (1 + handovers(segments, clusters)) / (1 + expected)
    separation = _separations(segments, clusters, statistics)
    by_voice = evidence_of_sums(statistics, segments.estimation_variance, threshold, separation)
    return by_voice + TURN_TAKING * np.log(taken.clip(max=1))


def handovers(segments: EmbeddedSegments, clusters: Integers) -> Doubles:
    """[n, n]: how often either of two clusters follows the other."""
    counts = np.zeros((clusters.max() + 1,) * 2)
    np.add.at(counts, (clusters[:-1], clusters[1:]), np.diff(segments.places) == 1)
    return counts + counts.T


def _separations(segments: EmbeddedSegments, clusters: Integers, statistics: Doubles) -> Doubles:
    counts, sums = unpack(statistics)
    seconds, centres = counts[:, None], unit(sums)

    def moments(rows: slice) -> Doubles:
        """Of how much nearer each segment is to its own centre than to each of the others."""
        cosines = segments.embeddings[rows] @ centres.T
        lead = np.take_along_axis(cosines, clusters[rows, None], axis=1) - cosines
        return segments.seconds[rows, None, None] * np.stack([lead, lead**2], axis=1)

    leads, squares = totals(clusters, moments).swapaxes(0, 1)
    prior = PRIOR_SECONDS * USUAL_VARIANCE * (1 - centres @ centres.T).clip(0.01)
    scatter = squares - leads**2 / seconds
    variance = (scatter + scatter.T + prior) / (seconds + seconds.T + PRIOR_SECONDS)
    # A segment is nearer to its own centre just for being part of it.
    error = segments.estimation_variance
    lead = leads / seconds - error / np.sqrt(seconds * (seconds + error)) / 2
    return np.maximum((lead + lead.T) / np.sqrt(variance), 1)
