"""`diarkit.diarize`, in every preset, on audio as people have it."""

import warnings
from functools import cache

import numpy as np
import pytest
import soundfile
from audio_variants import VARIANTS
from helpers import RATE, der, music, speech_of

import diarkit
from diarkit import DiarkitError, DiarkitWarning
from diarkit.core.intervals import turn_spans, union


def test_finds_the_two_speakers_of_the_example(example, reference, preset):
    found = diarkit.diarize(example, **preset)
    assert found.recording == "conversation"
    assert found.speakers == ["speaker_1", "speaker_2"]
    assert der(reference, found) < 5


def test_samples_give_what_their_file_gives_on_any_number_of_threads(example, samples):
    assert diarkit.diarize(samples, RATE).turns == diarkit.diarize(example).turns
    long = np.tile(samples, 4)
    assert diarkit.diarize(long, RATE, threads=1) == diarkit.diarize(long, RATE, threads=3)


@cache
def clean_result(example, **options):
    return diarkit.diarize(example, **options)


@pytest.mark.parametrize("form", VARIANTS)
def test_every_form_gives_the_speakers_of_the_clean_file(form, example, samples, tmp_path, preset):
    with warnings.catch_warnings(action="ignore", category=DiarkitWarning):
        found = diarkit.diarize(VARIANTS[form](samples, tmp_path), **preset)
    if preset["preset"].startswith("bic"):
        assert found.turns
    else:
        assert len(found.speakers) == 2
        assert der(clean_result(example, **preset), found) < 4


@pytest.mark.filterwarnings("ignore:.*too little speech")
@pytest.mark.parametrize("length", [0, 1, 159, 1281, RATE, 70 * RATE])
@pytest.mark.parametrize("level", [0, 1e-3])
def test_silence_and_steady_hiss_have_no_speakers(length, level, preset):
    sound = np.random.default_rng(0).normal(0, level, length)
    assert diarkit.diarize(sound, RATE, **preset).turns == ()


def test_music_alone_has_no_speakers_and_beside_speech_is_left_out(samples, modern_preset):
    assert diarkit.diarize(music(20), RATE, **modern_preset).turns == ()
    found = diarkit.diarize(np.r_[music(10), samples], RATE, **modern_preset)
    assert len(found.speakers) == 2 and found.turns[0].start > 10


@pytest.mark.filterwarnings("ignore:.*too little speech")
@pytest.mark.parametrize(("start", "end"), [(0.3, 1.1), (0.6, 1.0), (1.0, 2.0037)])
def test_a_word_or_a_second_is_one_speaker_inside_the_audio(samples, start, end, preset):
    clip = samples[int(start * RATE) : int(end * RATE)]
    found = diarkit.diarize(clip, RATE, **preset)
    assert len(found.speakers) == 1 or preset["preset"] == "bic-call"
    assert found.turns
    assert all(0 <= turn.start < turn.end <= len(clip) / RATE for turn in found.turns)


def test_a_far_quieter_speaker_is_still_heard(samples, reference, modern_preset):
    uneven = samples.copy()
    for turn in reference.turns[1::2]:
        uneven[int(turn.start * RATE) : int(turn.end * RATE)] /= 30
    assert der(reference, diarkit.diarize(uneven, RATE, **modern_preset)) < 5


@pytest.mark.parametrize("speaker", ["host", "guest"])
def test_a_monologue_has_one_speaker(samples, reference, speaker):
    alone = np.concatenate(speech_of(samples, reference, speaker))
    assert len(diarkit.diarize(alone, RATE).speakers) == 1


def test_one_short_turn_in_an_hour_is_found(samples, reference):
    host, guest = (speech_of(samples, reference, name) for name in ("host", "guest"))
    half = np.resize(np.concatenate(host), 1800 * RATE)
    found = diarkit.diarize(np.r_[half, np.concatenate(guest)[: 8 * RATE], half], RATE)
    others = [turn for turn in found.turns if turn.speaker != "speaker_1"]
    assert {turn.speaker for turn in others} == {"speaker_2"}
    assert (others[0].start, others[-1].end) == pytest.approx((1800, 1808), abs=0.5)


@pytest.mark.parametrize(
    ("name", "people"),
    [("field/ntu_saisiyat_life", 2), ("field/ntu_amis_talking", 2), ("story/ntu_amis_custom", 1)],
)
def test_people_behind_one_field_recorder_are_counted_at_any_level(shared_data, name, people):
    sound, rate = soundfile.read(shared_data / "real" / f"{name}.opus", dtype="float32")
    found = diarkit.diarize(sound, rate)
    assert len(found.speakers) == people == len(diarkit.diarize(sound / 50, rate).speakers)
    assert diarkit.diarize(sound, rate, num_speakers=people) == found


def test_a_call_repeated_for_two_hours_still_has_two_speakers(shared_data):
    call, rate = soundfile.read(shared_data / "real" / "call" / "aws_auto40.flac", dtype="float32")
    assert len(diarkit.diarize(np.resize(call, 7200 * rate), rate).speakers) == 2


def test_a_short_call_looped_for_two_hours_still_has_two_speakers(example):
    sides, rate = soundfile.read(example.with_name("call.flac"), dtype="float32")
    assert len(diarkit.diarize(np.resize(sides.sum(axis=1), 7200 * rate), rate).speakers) == 2


@pytest.mark.parametrize(
    ("counts", "expected"),
    [
        ({"num_speakers": 1}, 1),
        ({"num_speakers": 5}, 5),
        ({"num_speakers": 40}, 40),
        ({"min_speakers": 3}, 3),
        ({"max_speakers": 1}, 1),
        ({"min_speakers": 2, "max_speakers": 6}, 2),
    ],
)
def test_counts_hold_in_the_output(example, preset, counts, expected):
    assert len(diarkit.diarize(example, **preset, **counts).speakers) == expected


def test_too_little_speech_for_the_count_is_a_warning(samples):
    with pytest.warns(DiarkitWarning, match="too little speech for 9 speakers"):
        assert diarkit.diarize(samples[: 2 * RATE], RATE, num_speakers=9).turns


@pytest.mark.parametrize("changes", [{"method": "fixed"}, {"voiced_only": True}])
def test_other_ways_to_segment(example, reference, changes):
    found = diarkit.diarize(example, preset="bic-call", config={"changes": changes})
    assert der(reference, found) < 5


def test_given_speech_is_covered_exactly(example, preset):
    found = diarkit.diarize(example, speech=[(0.123, 5.5), (6.001, 10.25), (36, 99)], **preset)
    covered = union(turn_spans(found))
    assert covered[:2].tolist() == [[0.123, 5.5], [6.001, 10.25]]
    assert covered[2, 0] == 36 and 37 < covered[2, 1] < 38


def test_progress_rises_to_one_and_each_stage_can_be_observed(example):
    fractions, stages = [], {}
    found = diarkit.diarize(
        example, progress=lambda _, done: fractions.append(done), observe=stages.__setitem__
    )
    assert fractions == sorted(fractions) and fractions[-1] == 1
    assert " ".join(stages) == "speech changes cluster refine voices resegment"
    assert stages["resegment"] == found


def test_numbers_may_be_numpys(samples):
    numbers = {"num_speakers": np.int64(3), "max_speakers": np.uint8(4), "threads": np.int32(2)}
    config = {"speech": {"shortest_pause": np.float32(0.5)}}
    for rate in (np.int16(RATE), np.float32(RATE), np.array(RATE)):
        assert len(diarkit.diarize(samples, rate, config=config, **numbers).speakers) == 3


def test_mistakes_in_calls_are_named(samples):
    with pytest.raises(DiarkitError, match="rate"):
        diarkit.diarize(samples)
    with pytest.raises(TypeError, match="n_speakers"):
        diarkit.diarize(samples, RATE, n_speakers=2)
