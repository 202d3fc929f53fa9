import numpy as np
import pytest

from diarkit import Diarization, Turn
from diarkit.core.intervals import covers, distance, speaker_spans, talk_time, time_within, union


@pytest.mark.parametrize("seed", range(20))
def test_agrees_with_sets_of_whole_seconds(seed):
    rng = np.random.default_rng(seed)
    starts = rng.integers(0, 60, seed)
    spans = np.column_stack([starts, starts + rng.integers(0, 6, seed)])
    seconds = {second for start, end in spans for second in range(start, end)}
    merged = union(spans)
    assert {second for start, end in merged.astype(int) for second in range(start, end)} == seconds
    assert (np.diff(merged.ravel()) > 0).all()
    assert covers(spans, range(70)).tolist() == [second in seconds for second in range(70)]
    windows = np.sort(rng.integers(0, 70, (20, 2)))
    assert time_within(spans, windows).tolist() == [
        len(seconds & set(range(*window))) for window in windows
    ]
    assert distance(spans, np.arange(70) + 0.5).tolist() == [
        max(min((abs(time - second) for second in seconds), default=np.inf) - 0.5, 0)
        for time in range(70)
    ]


def test_only_gaps_under_the_limit_are_bridged():
    assert union([(0, 1), (1.2, 2), (2.3, 3)], gap=0.3).tolist() == [[0, 2], [2.3, 3]]


def test_rounding_error_leaves_no_gap():
    assert union([(0, 0.3), (0.1 + 0.2, 1)]).tolist() == [[0, 1]]


def test_a_speaker_counts_once_and_in_order_of_appearance():
    turns = Diarization("f", [Turn(3, 4, "a"), Turn(0, 2, "z"), Turn(1, 5, "z")])
    assert list(speaker_spans(turns)) == ["z", "a"]
    assert talk_time(turns) == {"z": 5, "a": 1}
