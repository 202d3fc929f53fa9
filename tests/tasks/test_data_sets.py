import json
from dataclasses import replace

import numpy as np
import pytest
import soundfile

import diarkit
from diarkit import Diarization, DiarkitError, Turn

RATE = 8000
TURNS = Diarization(
    "talk", [Turn(0, 4, "Ann", 0.9), Turn(3, 6, "speaker_2", 0.95), Turn(7, 7.5, "Ann", 0.4)]
)


@pytest.fixture
def audio(tmp_path):
    """Noise with two pauses."""
    samples = np.random.default_rng(0).integers(-9000, 9000, (20 * RATE, 2), np.int16)
    for pause in (4.5, 10):
        samples[int((pause - 0.15) * RATE) : int((pause + 0.15) * RATE)] = 0
    soundfile.write(tmp_path / "talk.wav", samples, RATE)
    return tmp_path / "talk.wav"


def listed(turns, audio, **options):
    manifest = audio.with_name("set") / "clips.jsonl"
    diarkit.split(
        turns, audio, manifest.with_name("clips"), manifest=manifest, per_turn=True, **options
    )
    entries = list(map(json.loads, manifest.read_text().splitlines()))
    for entry in entries:
        about = soundfile.info(manifest.parent / entry["audio_filepath"])
        assert about.duration == pytest.approx(entry["duration"])
    return [(entry["label"], entry["recording_start"], entry["duration"]) for entry in entries]


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"min_duration": 3}, [("Ann", 0, 4), ("talk/speaker_2", 3, 3)]),
        ({"no_overlap": True}, [("Ann", 0, 3), ("talk/speaker_2", 4, 2), ("Ann", 7, 0.5)]),
        ({"min_confidence": 0.92, "no_overlap": True}, [("talk/speaker_2", 4, 2)]),
    ],
)
def test_what_is_chosen(audio, options, expected):
    assert listed(TURNS, audio, **options) == expected


def test_long_turns_are_cut_at_pauses(audio):
    found = listed(Diarization("talk", [Turn(0, 16, "Ann")]), audio, max_duration=7)
    assert [start for _, start, _ in found] == pytest.approx([0, 4.5, 10], abs=0.06)


@pytest.mark.parametrize(("shortest", "longest"), [(0, 0.5), (1, 2), (2, 9), (3, 4), (4, 4)])
def test_limits_hold_and_lose_nothing_where_they_leave_room(audio, shortest, longest):
    given = Diarization("talk", [Turn(0.3, 19.7, "Ann")])
    lengths = [
        each[2] for each in listed(given, audio, min_duration=shortest, max_duration=longest)
    ]
    assert shortest - 1e-3 <= min(lengths) <= max(lengths) <= longest + 1e-3
    assert 19.4 - sum(lengths) < (shortest if longest < 2 * shortest else 1e-3)


def test_flac_holds_the_same_samples_and_replaces_earlier_clips(audio, tmp_path):
    before = [soundfile.read(path)[0] for path in diarkit.split(TURNS, audio, tmp_path / "out")]
    paths = diarkit.split(TURNS, audio, tmp_path / "out", format="flac", overwrite=True)
    assert sorted((tmp_path / "out").iterdir()) == sorted(paths)
    for path, samples in zip(paths, before, strict=True):
        assert soundfile.info(path).format == "FLAC"
        assert np.array_equal(soundfile.read(path)[0], samples)


def test_another_rate_in_mono(cli, audio, tmp_path):
    diarkit.write(TURNS, turns := tmp_path / "talk.rttm")
    result = cli("split", turns, audio, "-o", tmp_path / "out", "--rate", 16000, "--mono")
    about = soundfile.info(result.stdout.splitlines()[0])
    assert (about.samplerate, about.channels, about.duration) == (16000, 1, 4.5)


def test_a_manifest_keeps_the_clips_that_are_still_there(audio):
    listed(TURNS, audio)
    other = Diarization("other", [Turn(0, 1, "Cy")])
    assert len(listed(other, audio)) == 4
    assert listed(TURNS, audio, min_duration=4, overwrite=True) == [("Ann", 0, 4), ("Cy", 0, 1)]


def test_refusals(audio, tmp_path):
    unrated = Diarization("talk", [replace(turn, confidence=None) for turn in TURNS.turns])
    with pytest.raises(DiarkitError, match="no confidence"):
        listed(unrated, audio, min_confidence=0.5)
    with pytest.raises(DiarkitError, match="under the minimum"):
        listed(TURNS, audio, min_duration=3, max_duration=2)
    with pytest.raises(DiarkitError, match="also an input"):
        diarkit.split(TURNS, audio, tmp_path / "out", manifest=audio)
