"""How far apart two clusters' voices are, given how much has been heard of each.

A cluster's *statistics* are sums over its pieces, weighted by their seconds, of: 1, how often
the piece is played, the length of its turn, its time, its time squared, and its embedding.
"""

import numpy as np

from diarkit.frames import NOBODY, STEP_SECONDS, Doubles, Integers, Labels, blocks
from diarkit.labels import sizes

VOICE = slice(5, None)  # the columns of the embedding
EVIDENCE_SPAN = 150  # seconds
EVIDENCE_TURNS = 3
REPLAY_COSINE = 0.88  # between built-in embeddings; different words hardly ever get this close
REPLAY_REACH = 5000  # pieces, or about two hours


def statistics_of(
    pieces: Labels, turns: Integers, embeddings: Doubles, copies: Integers
) -> Doubles:
    """[pieces, 5 + d], from the pieces' labels, and each one's turn, embedding and `copies`."""
    seconds, steps = sizes(pieces) * STEP_SECONDS, np.flatnonzero(pieces != NOBODY)
    times = np.bincount(pieces[steps], steps) / sizes(pieces) * STEP_SECONDS
    lengths = np.bincount(turns, seconds)[turns]
    values = np.c_[np.ones(len(seconds)), copies, lengths, times, times**2, embeddings]
    return (seconds / copies)[:, None] * values


def copies_of(embeddings: Doubles) -> Integers:
    """How often each piece is played. Hearing the same words again is no new evidence."""
    vectors, counts = embeddings.astype(np.float32), []
    for rows in blocks(len(vectors), 256):
        near = vectors[max(0, rows.start - REPLAY_REACH) : rows.stop + REPLAY_REACH]
        counts.append(np.count_nonzero(vectors[rows] @ near.T > REPLAY_COSINE, axis=1))
    return np.maximum(np.concatenate(counts), 1)


def distances(statistics: Doubles, drift: float | Doubles, noise: float) -> Doubles:
    """[n, n]: squared distances between centres, over what one person's clusters could reach.

    That reach is `drift`, for a change of mood or microphone, plus `noise` over the seconds of
    evidence for each cluster.
    """
    seconds = statistics[:, 0]
    means = statistics / seconds[:, None]
    products = means[:, VOICE] @ means[:, VOICE].T
    squared = np.add.outer(products.diagonal(), products.diagonal()) - 2 * products
    doubt = noise / _evidence(seconds, *means[:, 1 : VOICE.start].T)
    return squared.clip(0) / (drift + np.add.outer(doubt, doubt))


def _evidence(
    seconds: Doubles, copies: Doubles, turn: Doubles, time: Doubles, time_squared: Doubles
) -> Doubles:
    """The seconds in a few typical turns, or in a typical EVIDENCE_SPAN.

    Oddities such as laughs pile up over hours. Counted in full, they would become speakers.
    """
    span = np.sqrt(12 * (time_squared - time**2).clip(0))  # as if spread evenly
    within_span = seconds * copies * EVIDENCE_SPAN / np.maximum(span, EVIDENCE_SPAN)
    return np.minimum(seconds, np.maximum(EVIDENCE_TURNS * turn, within_span))
