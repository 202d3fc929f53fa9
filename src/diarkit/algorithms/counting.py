"""How many people there are, and which segments are whose: merge and split as the evidence says.

Functions take and return a cluster number for each segment.
"""

from functools import partial
from typing import NamedTuple

import numpy as np

from diarkit.algorithms.agglomeration import Limits, agglomerate, merge
from diarkit.algorithms.evidence import EmbeddedSegments, evidence, evidence_of_sums
from diarkit.algorithms.statistics import pool, unpack
from diarkit.core.arrays import Doubles, Integers, Mask, blocks, unit
from diarkit.core.labels import compact
from diarkit.runtime.parallel import in_parallel

PLAIN = -1.0  # evidence under which two clusters are plainly one person
CLOSE_CALL = 0.2
FAIR_SHARE = 0.15  # the weight of a prior: somebody who is known to be there talks a fair share
ROUNDS = 3


class Split(NamedTuple):
    evidence: float
    share: float  # of all the speech, in the smaller part
    leaving: Integers

    def rank(self, people: int) -> float:
        """To meet a minimum. Rather than halve a plain voice, it takes off as little as it can."""
        plain = self.evidence < PLAIN
        return (
            -100 - self.share
            if plain
            else self.evidence + FAIR_SHARE * np.log(min(self.share * people, 1))
        )


def merged(
    segments: EmbeddedSegments, clusters: Integers, threshold: float, limits: Limits
) -> Integers:
    """The plain cases go first, by their sums alone, so that hours of segments stay cheap."""
    plain = partial(
        evidence_of_sums, estimation_variance=segments.estimation_variance, threshold=threshold
    )
    sums = segments.statistics(clusters)
    clusters = agglomerate(sums, plain, PLAIN, Limits(limits.fewest))[clusters]

    def costs(members: Doubles) -> Doubles:
        return evidence(segments, members.argmax(axis=0)[clusters], threshold)

    return merge(np.eye(clusters.max() + 1), costs, 0, limits.fewest, limits.most)[clusters]


def reassigned(segments: EmbeddedSegments, clusters: Integers) -> Integers:
    """k-means: each segment goes to the nearest centre."""
    for _ in range(ROUNDS):
        centres = unit(unpack(segments.statistics(clusters)).sums).T
        cosines = (segments.embeddings[rows] @ centres for rows in blocks(len(clusters)))
        clusters = compact(np.concatenate([each.argmax(axis=1) for each in cosines]))
    return clusters


def count(
    segments: EmbeddedSegments,
    clusters: Integers,
    merge_under: float,
    split_over: float,
    limits: Limits,
) -> tuple[Integers, int]:
    """The clusters, and 1 or -1 if one more or one fewer was a close call.

    The limits come in last, so a count that would have been found anyway changes nothing.
    """
    split_over = max(split_over, merge_under)  # or what is split would be merged again
    clusters = merged(segments, clusters, merge_under, Limits())
    members = (clusters == cluster for cluster in range(clusters.max() + 1))
    options = dict(enumerate(in_parallel(partial(splits, segments, threshold=split_over), members)))
    while choices := [split for each in options.values() for split in each]:
        best = max(choices, key=lambda split: split.evidence)
        if best.evidence <= 0:
            if len(options) >= limits.fewest:
                break
            best = max(choices, key=lambda split: split.rank(limits.fewest))
        changed = clusters[best.leaving[0]], len(options)
        clusters[best.leaving] = len(options)
        options |= {c: splits(segments, clusters == c, split_over) for c in changed}
    clusters = merged(segments, clusters, merge_under, limits)

    pairs = evidence(segments, clusters, merge_under)[np.triu_indices(clusters.max() + 1, 1)]
    more = -max((split.evidence for split in choices), default=-np.inf)
    margins = {0: CLOSE_CALL, -1: pairs.min(initial=np.inf), 1: more}
    return clusters, min(margins, key=margins.__getitem__)


def recounted(
    segments: EmbeddedSegments,
    clusters: Integers,
    suspects: Integers,
    merge_under: float,
    split_over: float,
    most: int | None,
) -> Integers:
    """`count`, where only the `suspects` have new segments."""
    clusters = clusters.copy()
    for suspect in suspects:
        found = splits(segments, clusters == suspect, split_over)
        if found and (best := max(found, key=lambda split: split.evidence)).evidence > 0:
            clusters[best.leaving] = clusters.max() + 1
    return merged(segments, clusters, merge_under, Limits(most=most))


def splits(segments: EmbeddedSegments, inside: Mask, threshold: float) -> list[Split]:
    """Into two people who both talk a lot, and to set apart somebody who says little."""
    members = np.flatnonzero(inside)
    own, found = segments[members], []
    spread = own.embeddings - np.average(own.embeddings, 0, own.seconds)
    spread *= np.sqrt(own.seconds)[:, None]
    lagged = spread[1:].T @ spread[:-1]  # what neighbours in time share is mostly the speaker
    sides = spread @ np.linalg.eigh(lagged + lagged.T)[1][:, -1] > 0
    oddest = np.arange(len(members)) == np.square(spread).sum(axis=1).argmax()
    for guess in (sides, oddest):
        if (halves := reassigned(own, compact(guess.astype(int)))).any():
            share = pool(own.seconds, halves).min() / segments.seconds.sum()
            found.append(Split(evidence(own, halves, threshold)[0, 1], share, members[halves == 1]))
    return found
