"""Split and merge clusters by voice, and so decide how many people there are.

A draft comes first: the built-in model merges only what it is sure of, and resegmentation mends
the edges. That leaves few and pure turns, so a costly model need hear only a sample of each.
"""

from functools import partial

import numpy as np

from diarkit.features import Features
from diarkit.frames import NOBODY, STEP_SECONDS, Doubles, Integers, Labels, to_steps
from diarkit.labels import compact, owners, pieces, pool, positions, relabel, sizes, turns
from diarkit.models.centres import copies_of, distances, statistics_of
from diarkit.models.merging import Costs, Limits, agglomerate, side_by_side
from diarkit.models.people import ALWAYS_KEPT, find_people
from diarkit.models.voices import BuiltInVoices, unit
from diarkit.settings import ResegmentSettings, Settings, VoiceSettings
from diarkit.stages.constraints import keep_enough
from diarkit.stages.resegment import resegment

DRAFT_PIECE = 1.6  # seconds, as the built-in network was trained
DRAFT_NOISE = 3  # times the drift
MEAN_TRUSTED = 30  # seconds of speech at which the recording's mean counts for half


def regroup(labels: Labels, features: Features, everything: Settings, limits: Limits) -> Labels:
    settings = everything.voices
    if settings.draft:
        fewest = min(limits.fewest, ALWAYS_KEPT)
        labels = _draft(labels, features, settings.draft, everything.resegment, fewest)
    parts = pieces(turns(labels), to_steps(settings.spacing))
    samples = _sample(parts, features, to_steps(settings.sample))
    built_in = BuiltInVoices(features.vectors).embed(samples)
    embeddings = _embeddings(samples, built_in, features, settings)
    voices = statistics_of(samples, owners(parts, turns(labels)), embeddings, copies_of(built_in))

    clusters = owners(parts, labels)
    if settings.split:
        costs = partial(distances, drift=settings.split, noise=settings.noise)
        clusters = _split(voices, clusters, costs)
    return relabel(parts, find_people(voices, clusters, settings, limits))


def _draft(
    labels: Labels, features: Features, drift: float, decoding: ResegmentSettings, fewest: int
) -> Labels:
    parts = pieces(turns(labels), to_steps(DRAFT_PIECE))
    embeddings = BuiltInVoices(features.vectors).embed(parts)
    voices = statistics_of(parts, owners(parts, turns(labels)), embeddings, copies_of(embeddings))
    costs = partial(distances, drift=drift, noise=DRAFT_NOISE * drift)
    clusters = pool(voices, owners(parts, labels))
    merged = relabel(labels, agglomerate(clusters, costs, 1, Limits(fewest, local=True)))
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
