"""Segments as evidence of who speaks: an embedding for each, and how much it counts."""

from dataclasses import replace

import numpy as np

from diarkit.algorithms.evidence import EmbeddedSegments, estimation_variance
from diarkit.algorithms.statistics import totals
from diarkit.core.arrays import Doubles, Integers, blocks
from diarkit.core.grid import STEP_SECONDS
from diarkit.core.labels import Labels, owners, sizes, turns
from diarkit.features import Features
from diarkit.models.embedder import BuiltInEmbedder, Embedder

SEGMENT = 1.6  # seconds, as the built-in network was trained
REPLAY_COSINE = 0.88  # between built-in embeddings; different words hardly ever get this close
REPLAY_REACH = 5000  # segments, or about two hours


def embedded(
    segments: Labels, labels: Labels, embedder: Embedder, features: Features
) -> EmbeddedSegments:
    seconds = sizes(segments).astype(float) * STEP_SECONDS
    norms = totals(segments, lambda steps: np.linalg.norm(features.embeddings[steps], axis=1))
    heard = weighted(embedder.embed(segments), seconds, norms, owners(segments, turns(labels)))
    replays = _replays(BuiltInEmbedder(features.embeddings).embed(segments))
    return replace(heard, seconds=heard.seconds / replays)


def weighted(
    embeddings: Doubles, seconds: Doubles, norms: Doubles, turns: Integers
) -> EmbeddedSegments:
    """Scraps of speech and masked voices sound alike whoever speaks, so they count for less.

    `norms` sums the lengths of the steps' built-in embeddings, which are short where the network
    can make out little of a voice.
    """
    norms = norms + 1e-9
    clarity = np.minimum(norms / seconds / (norms.sum() / seconds.sum()), 1)
    weights = np.clip(seconds * clarity**2 / SEGMENT, 0.01, 1)
    variance = estimation_variance(embeddings, seconds, turns)
    return EmbeddedSegments(embeddings, weights * seconds, np.arange(len(seconds)), variance)


def _replays(embeddings: Doubles) -> Integers:
    """How often each segment is played. Hearing the same words again is no new evidence."""
    singles, counts = embeddings.astype(np.float32), []
    for rows in blocks(len(singles), 256):
        near = singles[max(0, rows.start - REPLAY_REACH) : rows.stop + REPLAY_REACH]
        counts.append(np.count_nonzero(singles[rows] @ near.T > REPLAY_COSINE, axis=1))
    return np.maximum(np.concatenate(counts), 1)
