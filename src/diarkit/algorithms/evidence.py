"""The evidence that two clusters of segments are two people and not one: a sum of four logarithms.

- Distance: the cosine distance between their centres, less what this recording's noise adds.
- Separation (d'): the gap between them, over their own spread along it.
- Size: any few seconds of one person can sound odd, the more so the more there are to pick from.
- Turn-taking: people who both talk a lot follow each other; one person's two microphones do not.
"""

from dataclasses import dataclass

import numpy as np

from diarkit.algorithms.statistics import pool, totals
from diarkit.core.arrays import Doubles, Integers, unit

PRIOR_SECONDS = 10  # the weight of these two usual values, beside what a recording shows
USUAL_COSINE = 0.6  # between neighbours in one turn
USUAL_VARIANCE = 0.008  # along the gap between two clusters
USUAL_SEPARATION = 4.5
LITTLE, PLENTY = 20, 300  # seconds; beyond these, the amount of speech changes nothing
USUAL_TURN, TURN_TAKING = 10, 0.3  # seconds, and the weight of that evidence


@dataclass(frozen=True)
class Segments:
    """Short stretches of speech, in order of time."""

    embeddings: Doubles  # [segments, d], of length one
    seconds: Doubles  # that each one counts for
    places: Integers  # in the whole recording's order
    noise: float  # the seconds in which an embedding is as much noise as voice

    def __getitem__(self, chosen: Integers) -> "Segments":
        return Segments(
            self.embeddings[chosen], self.seconds[chosen], self.places[chosen], self.noise
        )

    def statistics(self, clusters: Integers) -> Doubles:
        """[clusters, 1 + d], which add up: seconds, and the sum of embeddings by seconds."""
        return pool(np.c_[self.seconds, self.seconds[:, None] * self.embeddings], clusters)


def noise_of(embeddings: Doubles, seconds: Doubles, turns: Integers) -> float:
    """Neighbours in one turn are one person, so whatever they do not share is noise."""
    first = np.flatnonzero(np.diff(turns) == 0)
    cosines = np.r_[(embeddings[first] * embeddings[first + 1]).sum(axis=1), USUAL_COSINE]
    lengths = np.sqrt(seconds[first] * seconds[first + 1])
    shared = np.clip(np.average(cosines, weights=np.r_[lengths, PRIOR_SECONDS]), 0.05, 0.98)
    usual = lengths if len(lengths) else seconds
    return float(np.average(usual, weights=usual) * (1 - shared) / shared)


def distances(statistics: Doubles, noise: float) -> Doubles:
    """[n, n]: the cosine distances between the voices themselves."""
    seconds, centres = statistics[:, 0], unit(statistics[:, 1:])
    voices = centres * np.sqrt(1 + noise / seconds)[:, None]
    return np.maximum(1 - voices @ voices.T, 0.01)


def evidence_of_sums(
    statistics: Doubles,
    noise: float,
    threshold: float,
    separation: Doubles | float = USUAL_SEPARATION,
) -> Doubles:
    """[n, n]: without turn-taking, from `Segments.statistics`."""
    seconds = statistics[:, 0]
    odd = 2 * np.sqrt(np.maximum.outer(seconds, seconds).clip(LITTLE, PLENTY))
    oddness = 1 + odd * np.add.outer(1 / seconds, 1 / seconds)
    # Separation makes up for smallness, but not for distance: two microphones are well apart too.
    clearness = np.minimum(separation / USUAL_SEPARATION / oddness, 1)
    return np.log(clearness * distances(statistics, noise) / threshold)


def evidence(segments: Segments, clusters: Integers, threshold: float) -> Doubles:
    """[n, n]: over zero for two people, who are at the very least `threshold` apart."""
    statistics = segments.statistics(clusters)
    seconds, handovers = statistics[:, 0], np.zeros((len(statistics), len(statistics)))
    np.add.at(handovers, (clusters[:-1], clusters[1:]), np.diff(segments.places) == 1)
    expected = np.minimum.outer(seconds, seconds).clip(max=PLENTY) / USUAL_TURN
    taken = (1 + handovers + handovers.T) / (1 + expected)
    separation = _separations(segments, clusters, statistics)
    by_voice = evidence_of_sums(statistics, segments.noise, threshold, separation)
    return by_voice + TURN_TAKING * np.log(taken.clip(max=1))


def _separations(segments: Segments, clusters: Integers, statistics: Doubles) -> Doubles:
    seconds, centres = statistics[:, :1], unit(statistics[:, 1:])

    def moments(rows: slice) -> Doubles:
        """Of how much nearer each segment is to its own centre than to each of the others."""
        cosines = segments.embeddings[rows] @ centres.T
        lead = np.take_along_axis(cosines, clusters[rows, None], axis=1) - cosines
        return segments.seconds[rows, None, None] * np.stack([lead, lead**2], axis=1)

    sums, squares = totals(clusters, moments).swapaxes(0, 1)
    prior = PRIOR_SECONDS * USUAL_VARIANCE * (1 - centres @ centres.T).clip(0.01)
    scatter = squares - sums**2 / seconds
    variance = (scatter + scatter.T + prior) / (seconds + seconds.T + PRIOR_SECONDS)
    # A segment is nearer to its own centre just for being part of it.
    lead = sums / seconds - segments.noise / np.sqrt(seconds * (seconds + segments.noise)) / 2
    return np.maximum((lead + lead.T) / np.sqrt(variance), 1)
