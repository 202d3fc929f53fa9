"""How far apart two clusters' voices are, given how much has been heard of each.

A cluster's *statistics* are sums over its pieces, weighted by their seconds, of: 1, the length of
the piece's turn, its time, its time squared, and its embedding.
"""

import numpy as np

from diarkit.frames import NOBODY, STEP_SECONDS, Doubles, Integers, Labels
from diarkit.labels import sizes

EVIDENCE_SPAN = 300  # seconds
EVIDENCE_TURNS = 3
DRIFT_TIME = 15  # seconds of speech in which a voice can drift half as far as it ever does


def statistics_of(pieces: Labels, turns: Integers, embeddings: Doubles) -> Doubles:
    """[pieces, 4 + d], from the labels of the pieces, and each one's turn and embedding."""
    seconds, steps = sizes(pieces) * STEP_SECONDS, np.flatnonzero(pieces != NOBODY)
    times = np.bincount(pieces[steps], steps) / sizes(pieces) * STEP_SECONDS
    lengths = np.bincount(turns, seconds)[turns]
    return seconds[:, None] * np.c_[np.ones(len(seconds)), lengths, times, times**2, embeddings]


def distances(statistics: Doubles, drift: float, noise: float, crowding: float = 0) -> Doubles:
    """[n, n]: squared distances between centres, over what one person's clusters could reach.

    That reach is `drift`, for a change of mood or microphone, plus `noise` over the seconds heard
    of each cluster. With many people about, two similar voices are more likely chance, so the
    drift is divided by the effective number of clusters (the perplexity of their talk time) to
    the power `crowding`.
    """
    seconds = statistics[:, 0]
    means = statistics / seconds[:, None]
    products = means[:, 4:] @ means[:, 4:].T
    squared = np.add.outer(products.diagonal(), products.diagonal()) - 2 * products

    shares = seconds / seconds.sum()
    drift *= np.exp(crowding * shares @ np.log(shares)) / (1 + DRIFT_TIME / seconds.sum())
    doubt = noise / _evidence(seconds, *means[:, 1:4].T)
    return squared.clip(0) / (drift + np.add.outer(doubt, doubt))


def _evidence(seconds: Doubles, turn: Doubles, time: Doubles, time_squared: Doubles) -> Doubles:
    """The seconds that count: a few typical turns, or the speech in a typical EVIDENCE_SPAN.

    Oddities such as laughs pile up over hours. Counted in full, they would become speakers.
    """
    span = np.sqrt(12 * (time_squared - time**2).clip(0))  # as if spread evenly
    nearby = seconds * EVIDENCE_SPAN / np.maximum(span, EVIDENCE_SPAN)
    return np.clip(EVIDENCE_TURNS * turn, nearby, seconds)
