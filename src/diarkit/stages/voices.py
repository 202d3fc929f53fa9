"""Split and merge clusters by voice, and so decide how many people there are.

A draft comes first: the built-in model merges only what it is sure of, and resegmentation mends
the edges. That leaves few and pure turns, so a costly model need hear only a sample of each.
"""

from functools import partial

import numpy as np

from diarkit.features import Features
from diarkit.frames import NOBODY, STEP_SECONDS, Doubles, Integers, Labels, to_steps
from diarkit.labels import compact, owners, pieces, positions, relabel, sizes, turns
from diarkit.models.merging import Costs, agglomerate, pool
from diarkit.models.voices import BuiltInVoices, unit
from diarkit.settings import Count, ResegmentSettings, VoiceSettings
from diarkit.stages.counts import keep_enough
from diarkit.stages.resegment import resegment

DRAFT_PIECE = to_steps(1.6)  # what the built-in network was trained on
DRAFT_DOUBT = 3
FORCED_DOUBT = 50  # so that a maximum count is met by absorbing the smallest clusters first
MEAN_TRUSTED = 30  # seconds of speech at which the recording's mean counts for half


def regroup(
    labels: Labels,
    features: Features,
    settings: VoiceSettings,
    decoding: ResegmentSettings,
    count: Count,
) -> Labels:
    if settings.draft:
        labels = _draft(labels, features, settings.draft, decoding, count.fewest)
    parts = pieces(turns(labels), to_steps(settings.spacing))
    voices = _voices(parts, features, settings)

    clusters = owners(parts, labels)
    if settings.split:
        clusters = _split(voices, clusters, partial(_distances, settings.doubt), settings.split)
    costs = partial(_distances, settings.doubt, crowding=settings.crowding)
    clusters = agglomerate(pool(voices, clusters), costs, settings.merge, count.fewest)[clusters]
    if count.most:
        costs = partial(_distances, FORCED_DOUBT)
        clusters = agglomerate(pool(voices, clusters), costs, 0, *count)[clusters]
    return relabel(parts, clusters)


def _draft(
    labels: Labels, features: Features, threshold: float, decoding: ResegmentSettings, fewest: int
) -> Labels:
    parts = pieces(turns(labels), DRAFT_PIECE)
    voices = _statistics(parts, BuiltInVoices(features.vectors).embed(parts))
    costs = partial(_distances, DRAFT_DOUBT)
    clusters = agglomerate(pool(voices, owners(parts, labels)), costs, threshold, fewest)
    merged = relabel(labels, clusters)
    return compact(keep_enough(merged, resegment(merged, features, decoding), fewest))


def _voices(parts: Labels, features: Features, settings: VoiceSettings) -> Doubles:
    samples = _sample(parts, features, to_steps(settings.sample))
    embeddings = features.voice_model.embed(samples)
    if settings.blend:  # the built-in model hears more of the microphone, which helps on calls
        built_in = BuiltInVoices(features.vectors).embed(samples)
        embeddings = np.c_[embeddings * (1 - settings.blend) ** 0.5, built_in * settings.blend**0.5]
    seconds = sizes(samples) * STEP_SECONDS
    mean = seconds @ embeddings / (seconds.sum() + MEAN_TRUSTED)
    return _statistics(samples, unit(embeddings - settings.centring * mean))


def _sample(parts: Labels, features: Features, longest: int) -> Labels:
    """The middle of each part, less any overlap unless that is most of it."""
    if features.overlap.size:
        alone = np.where(features.overlap < 0.5, parts, NOBODY)
        enough = 2 * np.bincount(alone + 1, minlength=parts.max() + 2)[1:] > sizes(parts)
        parts = np.where(enough[parts], alone, parts)
    before, lengths = positions(parts)
    return np.where(np.abs(2 * before + 0.5 - lengths) < longest, parts, NOBODY)


def _statistics(samples: Labels, embeddings: Doubles) -> Doubles:
    """[samples, 1 + d]: the seconds heard, then the embedding weighted by them."""
    seconds = sizes(samples)[:, None] * STEP_SECONDS
    return np.c_[seconds, seconds * embeddings]


def _distances(doubt: float, statistics: Doubles, crowding: float = 0) -> Doubles:
    """[n, n] squared distances between centres, discounted where little speech leaves doubt.

    With many people about, two similar voices are more likely chance, so distances grow with the
    effective number of clusters (the perplexity of their talk time) to the power `crowding`.
    """
    seconds = statistics[:, 0]
    centres = statistics[:, 1:] / seconds[:, None]
    products = centres @ centres.T
    distances = np.add.outer(products.diagonal(), products.diagonal()) - 2 * products
    shares = seconds / seconds.sum()
    crowd = np.exp(-crowding * shares @ np.log(shares))
    return crowd * distances.clip(0) / (1 + doubt * np.add.outer(1 / seconds, 1 / seconds))


def _split(voices: Doubles, clusters: Integers, costs: Costs, threshold: float) -> Integers:
    """Each cluster's parts are clustered afresh, among themselves."""
    result, count = np.empty_like(clusters), 0
    for cluster in np.unique(clusters):
        members = np.flatnonzero(clusters == cluster)
        result[members] = count + agglomerate(voices[members], costs, threshold)
        count = result[members].max() + 1
    return result
