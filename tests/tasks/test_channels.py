import numpy as np
import pytest
import soundfile

import diarkit
from diarkit.audio import Audio
from diarkit.tasks.channels import has_speaker_per_channel

RATE = 8000
TALKS = [[(1, 5), (11, 14), (21, 23)], [(6, 12), (16, 19.5)]]  # they overlap from 11 s to 12 s


def voice(spans, seed, rate=RATE):
    """Noise with the rhythm of syllables."""
    time = np.arange(25 * rate) / rate
    talking = sum((start <= time) & (time < end) for start, end in spans)
    rhythm = 0.1 + 0.07 * np.sin(2 * np.pi * (3 + seed) * time)
    return np.random.default_rng(seed).normal(size=len(time)) * talking * rhythm


def call(crosstalk=0.05, gains=1, delay=0.0, talks=TALKS, rate=RATE):
    voices = np.column_stack([voice(spans, seed, rate) for seed, spans in enumerate(talks)])
    others = np.roll(voices.sum(axis=1, keepdims=True) - voices, int(delay * rate), axis=0)
    hiss = np.random.default_rng(9).normal(0, 2e-4, voices.shape)
    return (voices + crosstalk * others + hiss) * gains


def assert_spans(diarization, talks, within=0.1):
    for number, spans in enumerate(talks, 1):
        found = [(t.start, t.end) for t in diarization.turns if t.speaker == f"speaker_{number}"]
        np.testing.assert_allclose(found, spans, atol=within)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"crosstalk": 0},
        {"crosstalk": 0.25},
        {"crosstalk": -0.1, "delay": 0.15},
        {"crosstalk": 0.1, "gains": [1, 0.03]},
        {"crosstalk": 0.1, "gains": [0.0001, 0.001]},
        {"rate": 22050},
        {"talks": [[(1, 22)], [(23, 24)]]},
        {"talks": [*TALKS, [(14.5, 15.5), (23.5, 24.5)]]},
    ],
    ids=str,
)
def test_overlap_is_kept_and_crosstalk_ignored(options):
    audio = Audio.from_samples(call(**options) + 0.01, options.get("rate", RATE))
    assert_spans(diarkit.diarize_channels(audio), options.get("talks", TALKS))


@pytest.mark.parametrize("gains", [[1, 1], [1, 0]])
def test_a_channel_whose_speaker_never_talks_gets_no_turns(gains):
    audio = Audio.from_samples(call(talks=[TALKS[0], []], gains=gains), RATE)
    with pytest.warns(diarkit.DiarkitWarning, match="no speech on channel 2"):
        assert_spans(diarkit.diarize_channels(audio), [TALKS[0], []])


@pytest.mark.parametrize("samples", [0, 10, 3 * RATE])
@pytest.mark.parametrize("level", [0, 0.1])
def test_silence_and_steady_noise_have_no_turns(samples, level):
    audio = Audio.from_samples(np.random.default_rng(0).normal(0, level, (samples, 2)), RATE)
    with pytest.warns(diarkit.DiarkitWarning, match="no speech"):
        assert diarkit.diarize_channels(audio).turns == ()
    assert not has_speaker_per_channel(audio)


def test_progress_rises_to_one():
    seen = []
    audio = Audio.from_samples(call(), RATE)
    diarkit.diarize_channels(audio, progress=lambda _, fraction: seen.append(fraction))
    assert seen == sorted(set(seen)) and len(seen) > 2 and seen[-1] == 1


def test_reference_of_the_example(cli, example, tmp_path):
    output = tmp_path / "call.rttm"
    assert cli("reference", example.with_name("call.flac"), "-o", output).exit_code == 0
    truth = diarkit.Diarization("call", diarkit.read(example.with_suffix(".rttm")).turns)
    assert diarkit.score(truth, output, collar=0.25).total.der < 1.5


@pytest.mark.parametrize(
    ("gains", "message"),
    [([1], "is mono"), ([1, 1], "same sound"), ([1, -1], "same sound"), ([1, 0.7], "same sound")],
)
def test_reference_refuses_audio_without_separate_channels(refusal, tmp_path, gains, message):
    soundfile.write(tmp_path / "a.wav", np.outer(call().sum(axis=1), gains), RATE)
    assert message in refusal("reference", tmp_path / "a.wav")


def test_reference_does_not_overwrite_its_input(refusal, tmp_path):
    path = tmp_path / "a.wav"
    soundfile.write(path, call(), RATE)
    assert "also an input" in refusal("reference", path, "-o", path, "--format", "rttm")


@pytest.mark.parametrize(
    ("mixing", "expected"),
    [
        ([[1, 0], [0, 1]], True),
        ([[1, 0], [0, 0.05]], True),
        ([[1], [1]], False),
        ([[1, 1], [1, 1]], False),
        ([[1, 0], [1, 0]], False),
        ([[1, -1], [1, -1]], False),
        ([[1, 0.5], [0.5, 1]], False),
    ],
)
def test_only_separate_channels_are_pointed_out(mixing, expected):
    assert has_speaker_per_channel(Audio.from_samples(call() @ mixing, RATE)) is expected


def test_pointing_out_reads_only_the_beginning():
    samples = np.tile(call(), (5, 1))
    samples[-1] = np.nan  # an error, if it were read
    assert has_speaker_per_channel(Audio.from_samples(samples, RATE))
