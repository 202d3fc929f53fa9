"""Merge and split clusters by voice, and so decide how many people there are.

A draft comes first: the built-in network merges what it is sure of, and resegmentation mends the
edges. That leaves few and pure turns, so a costly embedder need hear only a sample of each.
"""

import numpy as np

from diarkit.algorithms.agglomeration import Limits
from diarkit.algorithms.constraints import make_enough
from diarkit.algorithms.counting import count, merged, reassigned
from diarkit.algorithms.evidence import Segments, noise_of
from diarkit.algorithms.statistics import totals
from diarkit.config.settings import VoiceSettings
from diarkit.core.arrays import Doubles, Integers, blocks, unit
from diarkit.core.grid import STEP_SECONDS, to_steps
from diarkit.core.labels import (
    NOBODY,
    Labels,
    compact,
    owners,
    pieces,
    positions,
    relabel,
    sizes,
    turns,
)
from diarkit.features import Features
from diarkit.models.embedder import BuiltInVoices, VoiceModel

SEGMENT = 1.6  # seconds, as the built-in network was trained
REPLAY_COSINE = 0.88  # between built-in embeddings; different words hardly ever get this close
REPLAY_REACH = 5000  # segments, or about two hours


def draft(labels: Labels, features: Features, settings: VoiceSettings) -> Labels:
    parts = pieces(turns(labels), to_steps(SEGMENT))
    segments = embedded(parts, labels, BuiltInVoices(features.vectors), features)
    clusters = compact(owners(parts, labels))
    for threshold in (settings.draft_under / 2, settings.draft_under):
        clusters = reassigned(segments, merged(segments, clusters, threshold, Limits()))
    return relabel(parts, clusters)


def regroup(
    labels: Labels, features: Features, settings: VoiceSettings, limits: Limits
) -> tuple[Labels, int]:
    """The new labels, and 1 or -1 if one speaker more or fewer was a close call."""
    parts = turns(make_enough(pieces(turns(labels), to_steps(settings.spacing)), limits.fewest))
    samples = _sample(parts, features, to_steps(settings.sample))
    segments = embedded(samples, labels, features.voice_model, features)
    clusters = compact(owners(parts, labels))
    clusters, doubt = count(segments, clusters, settings.merge_under, settings.split_over, limits)
    return relabel(parts, clusters), doubt


def embedded(parts: Labels, labels: Labels, model: VoiceModel, features: Features) -> Segments:
    """Scraps of speech and masked voices sound alike whoever speaks, so they count for less."""
    embeddings, seconds = model.embed(parts), sizes(parts).astype(float) * STEP_SECONDS
    # The built-in network gives a short vector where it can make out little of a voice.
    lengths = totals(parts, lambda steps: np.linalg.norm(features.vectors[steps], axis=1)) + 1e-9
    clarity = np.minimum(lengths / seconds / (lengths.sum() / seconds.sum()), 1)
    replays = _replays(unit(totals(parts, features.vectors.__getitem__)))
    weights = np.clip(seconds * clarity**2 / SEGMENT, 0.01, 1) / replays
    noise = noise_of(embeddings, seconds, owners(parts, turns(labels)))
    return Segments(embeddings, weights * seconds, np.arange(len(seconds)), noise)


def _replays(embeddings: Doubles) -> Integers:
    """How often each segment is played. Hearing the same words again is no new evidence."""
    vectors, counts = embeddings.astype(np.float32), []
    for rows in blocks(len(vectors), 256):
        near = vectors[max(0, rows.start - REPLAY_REACH) : rows.stop + REPLAY_REACH]
        counts.append(np.count_nonzero(vectors[rows] @ near.T > REPLAY_COSINE, axis=1))
    return np.maximum(np.concatenate(counts), 1)


def _sample(parts: Labels, features: Features, longest: int) -> Labels:
    """The middle of each part, less any overlap unless that is most of it."""
    if features.overlap.size:
        alone = np.where(features.overlap < 0.5, parts, NOBODY)
        enough = 2 * np.bincount(alone + 1, minlength=parts.max() + 2)[1:] > sizes(parts)
        parts = np.where(enough[parts], alone, parts)
    before, lengths = positions(parts)
    return np.where(np.abs(2 * before + 0.5 - lengths) < longest, parts, NOBODY)
