"""How many people there are, and which parts of the speech are whose.

`voices` are the statistics of `centres`, one row per part, in order of time. Functions take and
return a group number for each part.
"""

from functools import partial

import numpy as np

from diarkit.frames import Doubles, Integers, runs
from diarkit.labels import pool
from diarkit.models.centres import VOICE, distances
from diarkit.models.merging import Costs, Limits, agglomerate
from diarkit.models.voices import unit
from diarkit.settings import VoiceSettings

DRIFT_TIME = 50  # seconds of speech in which a voice can drift half as far as it ever does
CROWD_ROUNDS = 3
LARGEST_CROWD = 20
PLAINLY_ONE = 0.7  # of one person's reach: such clusters merge even below a minimum count...
ALWAYS_KEPT = 2  # ...but not the last two, since callers can sound that much alike
FORCED_DRIFT = 0.02  # hardly any, so that a maximum count absorbs the smallest clusters first
STRAY_RATE = 0.3  # how often one person's clusters follow each other, against two people's
ENOUGH_EVIDENCE = 2.4


def find_people(
    voices: Doubles, clusters: Integers, settings: VoiceSettings, limits: Limits
) -> Integers:
    """Among many people, two similar voices are more likely chance, so less drift is allowed.

    The crowd is the perplexity of the people's talk times. It is found by merging a few times.
    """

    def merged(groups: Integers, costs: Costs, threshold: float, limits: Limits) -> Integers:
        return agglomerate(pool(voices, groups), costs, threshold, limits)[groups]

    seconds, crowd = voices[:, 0], 2.0
    for _ in range(CROWD_ROUNDS):
        drift = settings.merge / crowd**settings.crowding / (1 + DRIFT_TIME / seconds.sum())
        costs = partial(distances, drift=drift, noise=settings.noise)
        people = merged(clusters, costs, PLAINLY_ONE, Limits(min(limits.fewest, ALWAYS_KEPT)))
        people = merged(people, costs, 1, Limits(limits.fewest))
        shares = pool(seconds, people) / seconds.sum()
        crowd = min(np.exp(-shares @ np.log(shares)), LARGEST_CROWD)

    people = _reunite(voices, people, drift, settings, limits.fewest)
    if limits.most:
        people = merged(people, partial(distances, drift=FORCED_DRIFT, noise=1), 0, limits)
    return _with_odd_ones(voices, people, limits.fewest)


def _reunite(
    voices: Doubles, people: Integers, drift: float, settings: VoiceSettings, fewest: int
) -> Integers:
    """Two who both take many turns, but never after each other, may be one person who moved."""
    count, order = people.max() + 1, runs(people)[2]
    handovers = np.zeros((count, count))
    np.add.at(handovers, (order[:-1], order[1:]), 1)

    def costs(statistics: Doubles) -> Doubles:
        own, partners, members = np.split(statistics, [-2 * count, -count], axis=1)
        met = partners @ members.T
        turn_counts = met.sum(axis=1) - met.diagonal()
        expected = np.outer(turn_counts, turn_counts) / max(turn_counts.sum(), 1)
        # The log likelihood ratio of Poisson counts, for one person against two.
        evidence = (1 - STRAY_RATE) * expected + np.log(STRAY_RATE) * met
        extra = settings.reunion * (evidence > ENOUGH_EVIDENCE)
        return distances(own, drift + extra, settings.noise)

    statistics = np.c_[pool(voices, people), handovers + handovers.T, np.eye(count)]
    return agglomerate(statistics, costs, 1, Limits(fewest))[people]


def _with_odd_ones(voices: Doubles, people: Integers, fewest: int) -> Integers:
    """Whoever is still missing from a minimum count said little: take the parts that fit worst."""
    people, centres = people.copy(), unit(pool(voices[:, VOICE], people))
    fit = (unit(voices[:, VOICE]) * centres[people]).sum(axis=1)
    for part in np.argsort(fit):
        if people.max() + 1 >= fewest:
            break
        if np.count_nonzero(people == people[part]) > 1:
            people[part] = people.max() + 1
    return people
