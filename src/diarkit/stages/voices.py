"""Split and merge clusters by voice, and so decide how many people there are.

A draft comes first: the built-in model merges only what it is sure of, and resegmentation mends
the edges. That leaves few and pure turns, so a costly model need hear only a sample of each.
"""

from functools import partial

import numpy as np

from diarkit.features import Features
from diarkit.frames import NOBODY, STEP_SECONDS, Doubles, Integers, Labels, runs, to_steps
from diarkit.labels import compact, owners, pieces, pool, positions, relabel, sizes, turns
from diarkit.models.centres import VOICE, copies_of, distances, statistics_of
from diarkit.models.merging import Costs, Limits, agglomerate, side_by_side
from diarkit.models.voices import BuiltInVoices, unit
from diarkit.settings import ResegmentSettings, VoiceSettings
from diarkit.stages.counts import keep_enough
from diarkit.stages.resegment import resegment

DRAFT_PIECE = 1.6  # seconds, as the built-in network was trained
DRAFT_NOISE = 3  # times the drift
FORCED_DRIFT = 0.02  # hardly any, so that a maximum count absorbs the smallest clusters first
DRIFT_TIME = 50  # seconds of speech in which a voice can drift half as far as it ever does
PLAINLY_ONE = 0.7  # of the reach: such clusters merge even below a minimum count...
FLOOR = 2  # ...but never the last two, since callers can sound that much alike
CROWD_ROUNDS = 3
LARGEST_CROWD = 20
STRAY_RATE = 0.3  # how often one person's clusters follow each other, against two people's
ENOUGH_EVIDENCE = 2.4
MEAN_TRUSTED = 30  # seconds of speech at which the recording's mean counts for half


def regroup(
    labels: Labels,
    features: Features,
    settings: VoiceSettings,
    decoding: ResegmentSettings,
    limits: Limits,
) -> Labels:
    if settings.draft:
        labels = _draft(labels, features, settings.draft, decoding, min(limits.fewest, FLOOR))
    parts = pieces(turns(labels), to_steps(settings.spacing))
    samples = _sample(parts, features, to_steps(settings.sample))
    built_in = BuiltInVoices(features.vectors).embed(samples)
    embeddings = _embeddings(samples, built_in, features, settings)
    voices = statistics_of(samples, owners(parts, turns(labels)), embeddings, copies_of(built_in))

    clusters = owners(parts, labels)
    if settings.split:
        costs = partial(distances, drift=settings.split, noise=settings.noise)
        clusters = _split(voices, clusters, costs)
    people = _merge(voices, clusters, settings, limits)
    return relabel(parts, _with_odd_ones(voices, people, limits.fewest))


def _merge(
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
        people = merged(clusters, costs, PLAINLY_ONE, Limits(min(limits.fewest, FLOOR)))
        people = merged(people, costs, 1, Limits(limits.fewest))
        shares = pool(seconds, people) / seconds.sum()
        crowd = min(np.exp(-shares @ np.log(shares)), LARGEST_CROWD)

    people = _reunite(voices, people, drift, settings, limits.fewest)
    if limits.most:
        people = merged(people, partial(distances, drift=FORCED_DRIFT, noise=1), 0, limits)
    return people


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


def _draft(
    labels: Labels, features: Features, drift: float, decoding: ResegmentSettings, fewest: int
) -> Labels:
    parts = pieces(turns(labels), to_steps(DRAFT_PIECE))
    embeddings = BuiltInVoices(features.vectors).embed(parts)
    voices = statistics_of(parts, owners(parts, turns(labels)), embeddings, copies_of(embeddings))
    costs = partial(distances, drift=drift, noise=DRAFT_NOISE * drift)
    clusters = agglomerate(
        pool(voices, owners(parts, labels)), costs, 1, Limits(fewest, local=True)
    )
    merged = relabel(labels, clusters)
    return compact(keep_enough(merged, resegment(merged, features, decoding), fewest))


def _embeddings(
    samples: Labels, built_in: Doubles, features: Features, settings: VoiceSettings
) -> Doubles:
    embeddings = features.voice_model.embed(samples)
    if settings.blend:  # the built-in model hears more of the microphone, which helps on calls
        embeddings = np.c_[embeddings * (1 - settings.blend) ** 0.5, built_in * settings.blend**0.5]
    seconds = sizes(samples) * STEP_SECONDS
    mean = seconds @ embeddings / (seconds.sum() + MEAN_TRUSTED)
    return unit(embeddings - settings.centring * mean)


def _sample(parts: Labels, features: Features, longest: int) -> Labels:
    """The middle of each part, less any overlap unless that is most of it."""
    if features.overlap.size:
        alone = np.where(features.overlap < 0.5, parts, NOBODY)
        enough = 2 * np.bincount(alone + 1, minlength=parts.max() + 2)[1:] > sizes(parts)
        parts = np.where(enough[parts], alone, parts)
    before, lengths = positions(parts)
    return np.where(np.abs(2 * before + 0.5 - lengths) < longest, parts, NOBODY)


def _split(voices: Doubles, clusters: Integers, costs: Costs) -> Integers:
    """Each cluster's parts are clustered afresh, among themselves."""
    order = np.argsort(clusters, kind="stable")
    each = np.split(voices[order], np.flatnonzero(np.diff(clusters[order])) + 1)
    return side_by_side(agglomerate(own, costs, 1, Limits()) for own in each)[np.argsort(order)]
