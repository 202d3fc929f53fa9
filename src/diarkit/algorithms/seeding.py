"""Clusters, decided again from *seeds*: segments whose speakers are known.

Each known speaker claims the clusters that their seeds point to. Where several claim one, seeded
k-means (Basu et al. 2002) shares it out. A cluster that nobody claims is somebody else.
"""

from dataclasses import replace

import numpy as np

from diarkit.algorithms.agglomeration import Limits
from diarkit.algorithms.counting import splits
from diarkit.algorithms.evidence import EmbeddedSegments, distances, evidence, handovers
from diarkit.algorithms.whitening import whitening
from diarkit.core.arrays import Doubles, Integers, Mask, unit
from diarkit.core.labels import NOBODY, compact

SECOND_CLAIM = 3  # the seconds of seeds that it takes
CONVERSATION = 8  # handovers
MOST = 2 / 3  # of the speech; if the known speakers have this much, they are probably everybody
NEARNESS = 0.7  # of the usual distance between known speakers
SIZE_PRIOR = 0.02  # seconds of cosine, for each factor of e in a speaker's talk
ROUNDS = 5


def seeded(
    segments: EmbeddedSegments,
    clusters: Integers,
    seeds: Integers,
    threshold: float,
    limits: Limits,
) -> Integers:
    """Each segment's speaker. Those of `seeds`, which is NOBODY elsewhere, keep their numbers."""
    claims = _claims(segments, clusters, seeds)
    known, strangers = len(claims), np.diag(~claims.any(axis=0))
    speakers = _shared_out(segments, seeds, np.c_[claims.T, strangers][clusters])

    if known > 1 and segments.seconds[speakers < known].sum() > MOST * segments.seconds.sum():
        apart = distances(segments.statistics(speakers)[:known], segments.estimation_variance)
        usual = np.median(np.sort(apart)[:, 1])
        threshold = np.clip(NEARNESS * usual, threshold, 2 * threshold)
    while (count := speakers.max() + 1) > known:
        costs = evidence(segments, speakers, threshold)
        costs[np.triu_indices(count)] = costs[:known] = np.inf
        too_many = count > (limits.most or count)
        if not too_many:
            costs[:, known:] = np.inf  # the known speakers say nothing new about two strangers
        if not too_many and (costs.min() > 0 or count <= limits.fewest):
            break
        gone, kept = np.unravel_index(costs.argmin(), costs.shape)
        speakers = compact(np.where(speakers == gone, kept, speakers))
    return _at_least(limits.fewest, segments, speakers, seeds, threshold)


def _claims(segments: EmbeddedSegments, clusters: Integers, seeds: Integers) -> Mask:
    """[known speakers, clusters]: the one with most of their seeds, and any clearly theirs."""
    given = np.flatnonzero(seeds != NOBODY)
    held = np.zeros((seeds.max() + 1, clusters.max() + 1))
    np.add.at(held, (seeds[given], clusters[given]), segments.seconds[given])
    homes = held.argmax(axis=1)
    claims = homes[:, None] == np.arange(held.shape[1])

    rest = replace(segments, seconds=np.where(seeds == NOBODY, segments.seconds, 1e-3))
    centres, turn_taking = rest.statistics(clusters), handovers(segments, clusters)
    everybody = segments.seconds[np.isin(clusters, homes)].sum() > MOST * segments.seconds.sum()
    for speaker, cluster in np.argwhere((held >= SECOND_CLAIM) & ~claims):
        own = segments.statistics(((seeds == speaker) & (clusters == cluster)).astype(int))[1]
        compared = np.stack([own, centres[cluster], centres[homes[speaker]]])
        _, here, at_home = distances(compared, segments.estimation_variance)[0]
        # One mistaken turn must not make one person of two who talk with each other.
        partner = cluster not in homes and turn_taking[cluster, homes[speaker]] >= CONVERSATION
        claims[speaker, cluster] = 2 * here < at_home and (everybody or not partner)
    return claims


def _shared_out(segments: EmbeddedSegments, seeds: Integers, allowed: Mask) -> Integers:
    """`allowed` [segments, speakers] says who may have each segment that is not a seed."""
    allowed = np.where(
        seeds[:, None] == NOBODY, allowed, seeds[:, None] == np.arange(len(allowed.T))
    )
    embeddings = unit(segments.embeddings @ whitening(np.diff(segments.embeddings, axis=0)))
    weighted = embeddings * segments.seconds[:, None]
    members = allowed & (allowed.sum(axis=1, keepdims=True) == 1)
    prior: Doubles | float = 0
    for _ in range(ROUNDS):
        scores = weighted @ unit(members.T @ weighted).T + prior
        speakers = np.where(allowed, scores, -np.inf).argmax(axis=1)
        members = speakers[:, None] == np.arange(len(allowed.T))
        prior = SIZE_PRIOR * np.log(segments.seconds @ members + 1e-3)
    return compact(speakers)


def _at_least(
    fewest: int, segments: EmbeddedSegments, speakers: Integers, seeds: Integers, threshold: float
) -> Integers:
    """Split off strangers, who are the halves with fewer seeds."""
    while (count := speakers.max() + 1) < fewest:
        found = [s for c in range(count) for s in splits(segments, speakers == c, threshold)]
        if not found:
            break
        leaving = max(found, key=lambda split: split.rank(fewest)).leaving
        staying = np.setdiff1d(np.flatnonzero(speakers == speakers[leaving[0]]), leaving)
        strange = min(leaving, staying, key=lambda half: (seeds[half] != NOBODY).sum())
        if not len(strange := strange[seeds[strange] == NOBODY]):
            break
        speakers[strange] = count
    return speakers
