"""Interval arithmetic on exact seconds. *Spans* are an [n, 2] array of starts and ends."""

from collections import defaultdict

import numpy as np
from numpy.typing import ArrayLike, NDArray

from diarkit.core.turns import Diarization, Seconds

Spans = NDArray[np.float64]


def as_spans(pairs: ArrayLike) -> Spans:
    return np.asarray(pairs, np.float64).reshape(-1, 2)


def union(spans: ArrayLike, gap: Seconds = 0.0) -> Spans:
    """The same time as sorted spans that do not touch. Gaps shorter than `gap` are bridged."""
    spans = as_spans(spans)
    spans = spans[spans[:, 1] > spans[:, 0]]
    if not len(spans):
        return spans
    starts, ends = spans[np.argsort(spans[:, 0])].T
    ends = np.maximum.accumulate(ends)
    pauses = np.round(starts[1:] - ends[:-1], 9)  # so that 0.1 + 0.2 touches 0.3
    apart = (pauses > 0) & (pauses >= gap)
    return np.column_stack([starts[np.r_[True, apart]], ends[np.r_[apart, True]]])


def covers(spans: ArrayLike, times: ArrayLike) -> NDArray[np.bool_]:
    """Whether each time lies in a span, its start included and its end not."""
    return np.searchsorted(union(spans).ravel(), np.asarray(times), "right") % 2 == 1


def difference(spans: ArrayLike, holes: ArrayLike) -> Spans:
    """The time in `spans` that is not in `holes`."""
    edges = np.union1d(as_spans(spans), as_spans(holes))
    starts, ends = edges[:-1], edges[1:]
    return union(np.c_[starts, ends][covers(spans, starts) & ~covers(holes, starts)])


def time_within(spans: ArrayLike, windows: ArrayLike) -> NDArray[np.float64]:
    """How many seconds of each window the spans cover."""
    spans, windows = union(spans), as_spans(windows)
    if not len(spans):
        return np.zeros(len(windows))
    so_far = np.r_[0, np.cumsum(np.diff(spans))].repeat(2)[1:-1]  # covered time at each edge
    return np.diff(np.interp(windows, spans.ravel(), so_far)).ravel()


def distance(spans: ArrayLike, times: ArrayLike) -> NDArray[np.float64]:
    """How far each time is from the nearest span."""
    edges, times = np.r_[-np.inf, union(spans).ravel(), np.inf], np.asarray(times, np.float64)
    after = np.searchsorted(edges, times, "right")
    return np.where(after % 2, np.minimum(times - edges[after - 1], edges[after] - times), 0.0)


def turn_spans(diarization: Diarization) -> Spans:
    """One span per turn, as written."""
    return as_spans([(turn.start, turn.end) for turn in diarization.turns])


def speaker_spans(diarization: Diarization) -> dict[str, Spans]:
    """When each speaker talks, in order of first appearance. A speaker counts once."""
    pairs = defaultdict(list)
    for turn in diarization.turns:
        pairs[turn.speaker].append((turn.start, turn.end))
    return {speaker: union(spans) for speaker, spans in pairs.items()}


def overlapped(diarization: Diarization) -> Spans:
    """When two or more speakers talk."""
    starts, ends = np.vstack([as_spans([]), *speaker_spans(diarization).values()]).T
    # More have started than the one who is next to stop.
    return union(np.c_[np.sort(starts)[1:], np.sort(ends)[:-1]])


def talk_time(diarization: Diarization) -> dict[str, Seconds]:
    return {name: float(np.diff(spans).sum()) for name, spans in speaker_spans(diarization).items()}
