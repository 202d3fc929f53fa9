import numpy as np
import pytest

from diarkit import Diarization, Turn
from diarkit.core.intervals import speaker_spans
from diarkit.core.labels import NOBODY
from diarkit.core.timing import Timing


def timing_of(*turns):
    return Timing(250, 20.0, speaker_spans(Diarization("x", [Turn(*turn) for turn in turns])))


def result(timing, labels):
    return [(t.start, t.end, t.speaker) for t in timing.diarization("x", [labels]).turns]


@pytest.mark.parametrize("seed", range(30))
def test_untouched_turns_come_back_exactly(seed):
    rng = np.random.default_rng(seed)
    starts = rng.uniform(0, 17, 25)
    spans = np.c_[starts, starts + rng.exponential(0.5, 25).clip(0.002, 3)].round(3).tolist()
    given = Diarization("x", [Turn(*span, str(rng.choice(list("abcd")))) for span in spans])
    timing = Timing(250, 20.0, speaker_spans(given))
    found = speaker_spans(timing.diarization("x", [timing.labels]))
    assert {name: own.tolist() for name, own in found.items()} == {
        name: own.tolist() for name, own in speaker_spans(given).items()
    }


def test_merged_speakers_take_the_name_of_the_longest_also_in_overlap():
    timing = timing_of((1.013, 3, "brief"), (2.5, 5, "other"), (6, 15.007, "long"))
    merged = np.where(timing.labels == 2, 0, timing.labels)
    assert result(timing, merged) == [(1.013, 3, "long"), (2.5, 5, "other"), (6, 15.007, "long")]


def test_a_relabelled_turn_leaves_no_slivers():
    timing = timing_of((1.03, 2.01, "a"), (3, 9, "a"), (10, 12, "b"))
    labels = timing.labels.copy()
    labels[:30][labels[:30] != NOBODY] = 1
    assert result(timing, labels) == [(1.03, 2.01, "b"), (3, 9, "a"), (10, 12, "b")]


def test_a_speaker_who_is_split_off_gets_an_unused_name():
    timing = timing_of((0, 10, "speaker_1"))
    labels = timing.labels.copy()
    labels[100:125] = 1
    assert result(timing, labels) == [(0, 8, "speaker_1"), (8, 10, "speaker_2")]
