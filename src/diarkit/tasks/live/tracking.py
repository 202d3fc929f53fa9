"""Who is talking now, from a bounded memory of segments.

It is `voices` and `resegment` on the move. Viterbi gives the newest steps to the clusters so far.
When they fit badly, and now and then anyway, the clusters that got them are counted again.
"""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from diarkit.algorithms.counting import recounted
from diarkit.algorithms.evidence import EmbeddedSegments
from diarkit.algorithms.statistics import pool, unpack
from diarkit.algorithms.viterbi import viterbi
from diarkit.config.settings import Settings
from diarkit.core.arrays import Doubles, Floats, Integers, unit
from diarkit.core.grid import STEP_SECONDS, to_steps
from diarkit.core.labels import NOBODY, Labels, compact, positions
from diarkit.features import Features
from diarkit.features.segments import SEGMENT, weighted
from diarkit.models.network import EMBEDDING
from diarkit.stages.resegment import discriminants, switch_costs
from diarkit.stages.speech import find_speech

MOST_OF_ONE, MOST_SEGMENTS, MOST_CLUSTERS = 100, 600, 60
SURPRISING = 0.85  # a cosine with the cluster's centre, had the segments no estimation variance
ROUTINE = to_steps(7)  # between counts when nothing is surprising
MERGE_SHARE = 0.75  # of the threshold, since a newcomer has said far less than `run` gets to hear

SEGMENT_FIELDS = [
    ("sum", float, EMBEDDING),  # of its steps' embeddings
    ("norms", float),  # and of their lengths
    ("steps", int),
    ("place", int),  # in the order of time
    ("cluster", int),
    ("label", int),  # that it was shown under
]
Segments = NDArray[Any]


class Tracker:
    """Clusters change as the evidence comes. A label goes with the segments shown as it."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._memory: Segments = np.zeros(0, SEGMENT_FIELDS)
        self._open: Labels = np.zeros(0, int)  # what was shown since the last remembered segment
        self._label_count = self._uncounted = 0
        self.embeddings: dict[int, Doubles] = {}  # of the labels that were last decided

    def decide(self, features: Features, final: slice) -> Labels:
        """Labels for the `final` steps, which follow the last call's. Later steps help."""
        start, shown = final.start - len(self._open), np.full(len(features), NOBODY)
        shown[start : final.start] = self._open
        speech = find_speech(features, self._settings.speech)
        spoken = start + np.flatnonzero(speech[start:] != NOBODY)
        self._open, self.embeddings = shown[:0], {}
        self._uncounted += final.stop - final.start
        if not (spoken < final.stop).any():
            return shown[final]

        vectors, kept = features.embeddings[spoken], len(self._memory)
        costs = switch_costs(spoken, features, self._settings.resegment)

        def followed(speakers: Segments) -> Segments:
            """The memory, and then the newest speech as it is shared among those speakers."""
            path = _decoded(vectors, costs, speakers, kept) if kept else np.zeros(len(spoken), int)
            return np.r_[speakers[:kept], self._segmented(vectors, spoken, path)]

        segments = followed(self._memory)
        if kept and (clusters := self._counted(segments)) is not None:
            segments["cluster"] = clusters
            segments = followed(segments)

        newest = segments[kept:]  # a view
        ends = newest["steps"].cumsum()
        firsts, middles = spoken[ends - newest["steps"]], spoken[ends - 1 - newest["steps"] // 2]
        due = (spoken >= final.start) & (spoken < final.stop)
        path = newest["cluster"].repeat(newest["steps"])[due]
        newest["label"] = shown[firsts]  # as far as they were shown before
        shown[spoken[due]] = self._labelled(segments, path)[path]
        newest["label"] = shown[middles]

        closed = np.count_nonzero(spoken[ends - 1] < final.stop)
        self._memory = _bounded(segments[: kept + closed])
        self._open = shown[min([*firsts[closed:], final.stop]) : final.stop]
        return shown[final]

    def _segmented(self, vectors: Floats, spoken: Integers, path: Integers) -> Segments:
        stretches = np.cumsum(np.r_[0, (np.diff(path) != 0) | (np.diff(spoken) > 1)])
        firsts = np.flatnonzero(positions(stretches)[0] % to_steps(SEGMENT) == 0)
        segments = np.zeros(len(firsts), SEGMENT_FIELDS)
        segments["sum"] = np.add.reduceat(vectors, firsts)
        segments["norms"] = np.add.reduceat(np.linalg.norm(vectors, axis=1), firsts)
        segments["steps"] = np.diff(firsts, append=len(path))
        segments["place"] = self._memory["place"].max(initial=0) + 1 + np.arange(len(firsts))
        segments["cluster"] = path[firsts]
        return segments

    def _counted(self, segments: Segments) -> Integers | None:
        """New clusters, if it is time to look."""
        heard, clusters = _as_evidence(segments), segments["cluster"]
        recent = slice(len(self._memory) - 1, None)
        centres = unit(unpack(heard.statistics(clusters)).sums)[clusters[recent]]
        cosines = (heard.embeddings[recent] * centres).sum(axis=1)
        seconds = segments["steps"][recent] * STEP_SECONDS
        cosines *= np.sqrt(1 + heard.estimation_variance / seconds)
        fit = np.average(cosines, weights=heard.seconds[recent])
        if fit > SURPRISING and self._uncounted < ROUTINE:
            return None
        self._uncounted, voices, most = 0, self._settings.voices, self._settings.speakers.max
        thresholds = MERGE_SHARE * voices.merge_under, max(voices.split_over, voices.merge_under)
        return recounted(heard, clusters, np.unique(clusters[recent]), *thresholds, most)

    def _labelled(self, segments: Segments, needed: Integers) -> Integers:
        """Each cluster's label: what most of it was shown under, unless another has more."""
        clusters = segments["cluster"]
        used, columns = np.unique(segments["label"], return_inverse=True)
        steps = np.zeros((clusters.max() + 1, len(used)))
        np.add.at(steps, (clusters, columns), segments["steps"] * (segments["label"] != NOBODY))
        labels = np.full(len(steps), NOBODY)
        while steps.any():
            cluster, column = np.unravel_index(steps.argmax(), steps.shape)
            labels[cluster] = used[column]
            steps[cluster] = steps[:, column] = 0
        for cluster in dict.fromkeys(needed.tolist()):
            if labels[cluster] == NOBODY:
                labels[cluster] = self._new_label(labels)
            sums = segments["sum"][clusters == cluster]
            self.embeddings[labels[cluster]] = unit(sums.sum(axis=0))
        return labels

    def _new_label(self, taken: Integers) -> int:
        if self._label_count == self._settings.speakers.max:  # then one of them is free again
            return int(np.setdiff1d(range(self._label_count), taken)[0])
        self._label_count += 1
        return self._label_count - 1


def _decoded(vectors: Floats, costs: Floats, segments: Segments, kept: int) -> Integers:
    clusters = segments["cluster"]
    sums, steps = (pool(segments[field], clusters) for field in ("sum", "steps"))
    shared, directions = discriminants(sums, steps, np.eye(EMBEDDING))
    scores = np.inner(vectors - shared, directions)
    scores[0, clusters[kept - 1]] += costs[0]
    return viterbi(scores, costs)


def _as_evidence(segments: Segments) -> EmbeddedSegments:
    follows = (np.diff(segments["cluster"]) == 0) & (np.diff(segments["place"]) == 1)
    seconds, turns = segments["steps"] * STEP_SECONDS, np.cumsum(np.r_[0, ~follows])
    heard = weighted(unit(segments["sum"]), seconds, segments["norms"], turns)
    return replace(heard, places=segments["place"])


def _bounded(segments: Segments) -> Segments:
    """Forget the oldest of whoever has most, and of very many people, who was heard longest ago."""
    while len(segments):
        clusters = segments["cluster"] = compact(segments["cluster"])
        counts = np.bincount(clusters)
        if len(counts) > MOST_CLUSTERS:
            since = np.unique(clusters[::-1], return_index=True)[1]
            segments = segments[clusters != since.argmax()]
        elif counts.max() > MOST_OF_ONE or len(segments) > MOST_SEGMENTS:
            segments = np.delete(segments, np.argmax(clusters == counts.argmax()))
        else:
            break
    return segments
