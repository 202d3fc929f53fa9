"""How far apart two clusters' voices are, given how much has been heard of each.

A cluster's *statistics* are sums over its pieces, weighted by their seconds, of: 1, the length of
the piece's turn, its time, its time squared, and its embedding.
"""

from dataclasses import dataclass

import numpy as np

from diarkit.frames import NOBODY, STEP_SECONDS, Doubles, Integers, Labels
from diarkit.labels import sizes

EVIDENCE_SPAN = 150  # seconds
EVIDENCE_TURNS = 3


def statistics_of(pieces: Labels, turns: Integers, embeddings: Doubles) -> Doubles:
    """[pieces, 4 + d], from the labels of the pieces, and each one's turn and embedding."""
    seconds, steps = sizes(pieces) * STEP_SECONDS, np.flatnonzero(pieces != NOBODY)
    times = np.bincount(pieces[steps], steps) / sizes(pieces) * STEP_SECONDS
    lengths = np.bincount(turns, seconds)[turns]
    return seconds[:, None] * np.c_[np.ones(len(seconds)), lengths, times, times**2, embeddings]


@dataclass(frozen=True)
class Reach:
    """How far apart, squared, two clusters of one person can lie."""

    drift: float  # for a change of mood or microphone
    noise: float  # and this much more, over the seconds of evidence for each
    piece: float  # the seconds in one embedding
    likeness: float  # the cosine between different pieces of a steady voice

    def shares(self, statistics: Doubles) -> Doubles:
        """[n, n]: the squared distances between centres, as shares of the reach."""
        seconds = statistics[:, 0]
        means = statistics / seconds[:, None]
        products = means[:, 4:] @ means[:, 4:].T
        lengths = products.diagonal()
        squared = np.add.outer(lengths, lengths) - 2 * products
        # Words cancel out in a mean, so a long centre is one piece, however often it was replayed.
        piece = np.minimum(self.piece, means[:, 1])
        varied = piece * (1 - self.likeness) / np.maximum(lengths - self.likeness, 1e-6)
        doubt = self.noise / np.minimum(varied, _nearby(seconds, *means[:, 1:4].T))
        return squared.clip(0) / (self.drift + np.add.outer(doubt, doubt))


def _nearby(seconds: Doubles, turn: Doubles, time: Doubles, time_squared: Doubles) -> Doubles:
    """The seconds in a few typical turns, or in a typical EVIDENCE_SPAN.

    Oddities such as laughs pile up over hours. Counted in full, they would become speakers.
    """
    span = np.sqrt(12 * (time_squared - time**2).clip(0))  # as if spread evenly
    within_span = seconds * EVIDENCE_SPAN / np.maximum(span, EVIDENCE_SPAN)
    return np.clip(EVIDENCE_TURNS * turn, within_span, seconds)
