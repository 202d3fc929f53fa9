"""One recording, cut into *pieces* within which nothing changes on either side.

Every measure is then a weighted sum over pieces, exact and with no frame grid. The order of work
is that of NIST's md-eval: speakers are mapped on all the evaluated time, and only then are
collars and overlap taken out.
"""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from diarkit.core.intervals import Spans, as_spans, covers, speaker_spans, turn_spans, union
from diarkit.core.turns import Diarization, Seconds
from diarkit.scoring.assignment import best_pairs

Values = NDArray[np.float64]
Counts = NDArray[np.intp]
Mask = NDArray[np.bool_]


def cut(spans: Iterable[Spans]) -> Values:
    """The edges of the pieces that these spans cut time into."""
    return np.unique(np.concatenate([as_spans([]), *spans]).round(9))


class Activity:
    """Who talks in each piece. Only the (piece, speaker) pairs are kept: speakers may be many."""

    def __init__(self, diarization: Diarization, edges: Values) -> None:
        self.edges = edges
        self.names = diarization.speakers
        self.pieces_of = [self._pieces(spans) for spans in speaker_spans(diarization).values()]
        self.piece = np.concatenate([np.empty(0, np.intp), *self.pieces_of])
        self.speaker = np.repeat(np.arange(len(self.names)), [len(p) for p in self.pieces_of])
        self.count = np.bincount(self.piece, minlength=len(edges[1:]))

    def total(self, weights: Values) -> Values:
        """[speakers]: the sum of the weights of each speaker's pieces."""
        return np.bincount(self.speaker, weights[self.piece], len(self.names)).astype(np.float64)

    def _pieces(self, spans: Spans) -> Counts:
        first, last = np.searchsorted(self.edges, spans.round(9)).T
        sizes = last - first
        return np.arange(sizes.sum()) + np.repeat(last - sizes.cumsum(), sizes)


class Timeline:
    def __init__(
        self,
        reference: Diarization,
        hypothesis: Diarization,
        collar: Seconds = 0.0,
        skip_overlap: bool = False,
        regions: ArrayLike | None = None,
        excluded: ArrayLike = (),
    ) -> None:
        written = turn_spans(reference)  # not merged: turns that abut keep their collars
        collars = written.reshape(-1, 1) + np.array([-collar, collar])
        self.regions = as_spans((0, np.inf) if regions is None else regions)
        self.excluded = as_spans(excluded)
        bounds = [] if regions is None else [self.regions]
        self.edges = cut([written, turn_spans(hypothesis), collars, self.excluded, *bounds])
        self.reference = Activity(reference, self.edges)
        self.hypothesis = Activity(hypothesis, self.edges)

        # The seconds of each piece that count: for mapping speakers, and for DER.
        middles = (self.edges[:-1] + self.edges[1:]) / 2
        self.evaluated = np.diff(self.edges) * self.evaluates(middles)
        skipped = covers(collars, middles) | (skip_overlap & (self.reference.count > 1))
        self.scored = self.evaluated * ~skipped

        self.shared = self.together(self.evaluated)
        self.pairs = best_pairs(self.shared)

    def evaluates(self, times: Values) -> Mask:
        return covers(self.regions, times) & ~covers(self.excluded, times)

    def together(self, weights: Values) -> Values:
        """[reference speakers, hypothesis speakers]: the weight of the pieces that they share."""
        shared = np.zeros((len(self.reference.names), len(self.hypothesis.names)))
        for row, pieces in zip(shared, self.reference.pieces_of, strict=True):
            own = np.zeros_like(weights)
            own[pieces] = weights[pieces]
            row[:] = self.hypothesis.total(own)
        return shared

    def errors(self) -> tuple[Counts, Counts, Counts]:
        """How many speakers are missed, false and confused in each piece."""
        right = np.zeros_like(self.reference.count)
        for ours, theirs in self.pairs:
            both = self.reference.pieces_of[ours], self.hypothesis.pieces_of[theirs]
            right[np.intersect1d(*both, assume_unique=True)] += 1
        matched = np.minimum(self.reference.count, self.hypothesis.count)
        return self.reference.count - matched, self.hypothesis.count - matched, matched - right

    def spans(self, counts: Counts) -> Spans:
        """The scored time in which a count is not zero."""
        return union(np.column_stack([self.edges[:-1], self.edges[1:]])[counts * self.scored > 0])
