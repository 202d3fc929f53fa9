import numpy as np
import pytest
import soxr
from helpers import RATE, der, speech_of

import diarkit
from diarkit import Diarization
from diarkit.tasks.live import spool, tracking


def printed(samples, sizes=(RATE,), rate=RATE, **options):
    """Each turn, after how many seconds of input."""
    live, found, at = diarkit.Live(rate, offline=False, **options), [], 0
    while at < len(samples):
        for size in sizes:
            turns = live.feed(samples[at : (at := at + size)])
            found += [(at / rate, turn) for turn in turns]
    return found + [(len(samples) / rate, turn) for turn in live.flush()]


def turns(*arguments, **options):
    return [turn for _, turn in printed(*arguments, **options)]


@pytest.mark.parametrize(("latency", "rate"), [(2, RATE), (2, 8000), (0.5, 44100), (7, RATE)])
def test_each_moment_is_said_once_and_in_time(samples, reference, latency, rate):
    found = printed(soxr.resample(samples, RATE, rate), [rate // 50], rate, latency=latency)
    assert max(at - turn.start for at, turn in found) <= latency + 1e-6
    edges = [time for _, turn in found for time in (turn.start, turn.end)]
    assert edges == sorted(edges)
    result = Diarization("", (turn for _, turn in found))
    assert result.speakers == ["speaker_1", "speaker_2"] and der(reference, result) < 15


def test_the_cutting_of_the_input_changes_nothing(samples):
    sound = soxr.resample(samples[: 20 * RATE], RATE, 22050)[:, None] * [1, -0.8]
    sizes = [[len(sound)], [1, 0, 997], np.random.default_rng(0).integers(0, 50000, 9)]
    first, *others = (turns(sound, each, 22050) for each in sizes)
    assert first and all(other == first for other in others)


def test_the_whole_result_is_that_of_diarize(samples, preset):
    live = diarkit.Live(**preset)
    live.feed(samples[:-1234])
    assert live.finish() == live.finish() == diarkit.diarize(samples[:-1234], RATE, **preset)
    with pytest.raises(diarkit.DiarkitError, match="ended"):
        live.feed(samples)


def test_when_the_sound_cannot_be_kept_the_live_turns_are(samples, reference, monkeypatch):
    monkeypatch.setattr(spool, "MAX_HOURS", 0.001)
    live = diarkit.Live()
    with pytest.warns(diarkit.DiarkitWarning, match="live turns"):
        live.feed(samples)
    assert der(reference, live.finish()) < 10 and len(live.finish().turns) < 12


def test_people_keep_their_labels_through_silence_and_forgetting(samples, monkeypatch):
    monkeypatch.setattr(tracking, "MOST_OF_ONE", 8)
    found = turns(np.r_[samples, np.zeros(70 * RATE), samples])
    later = len(samples) / RATE + 70
    assert not [turn for turn in found if later - 69 < turn.start < later - 1]
    for at, speaker in {3: "speaker_1", 8: "speaker_2", 34: "speaker_2"}.items():
        assert [t.speaker for t in found if t.start <= later + at < t.end] == [speaker]


def test_one_person_stays_one_and_a_maximum_holds(samples, reference):
    alone = np.concatenate(speech_of(samples, reference, "guest"))
    for found in (turns(alone), turns(samples, max_speakers=1)):
        assert {turn.speaker for turn in found} == {"speaker_1"}


def test_enrolled_people_are_named(example, samples, reference, tmp_path):
    diarkit.enroll("Ada", example, voices=tmp_path / "v.json", turns=reference, speaker="host")
    found = turns(samples, voices=tmp_path / "v.json")
    assert {turn.speaker for turn in found if turn.start > 3} == {"Ada", "speaker_2"}


@pytest.mark.parametrize("count", [0, 1, 1300, RATE])
def test_next_to_no_input(samples, count):
    live = diarkit.Live()
    found = live.feed(samples[RATE : RATE + count]) + live.flush()
    assert all(turn.end <= count / RATE for turn in (*found, *live.finish().turns))
    assert bool(found) == (count == RATE)
