"""Every form of audio gives the same signal, at the same times."""

import pickle

import numpy as np
import pytest
import soundfile
import soxr
from audio_variants import RATE, VARIANTS, encode

from diarkit import DiarkitWarning
from diarkit.audio import Audio

pytestmark = pytest.mark.filterwarnings("error::diarkit.DiarkitWarning")

TIME = np.arange(9 * RATE) / RATE
SIGNAL = 0.3 * np.sin(2 * np.pi * TIME * (400 + 100 * TIME)) * np.sin(np.pi * TIME / 1.5) ** 2
UNDECLARED_DELAY = {"mp3 no header": 0.03, "mp3 joined": 0.08}  # the encoder's, in seconds


def mono(path):
    return np.concatenate(list(Audio.open(path).mono()))


def assert_same(samples, expected=SIGNAL, delay=0.0):
    """Each swell of the signal matches in shape, no more than `delay` late."""
    assert len(samples) >= len(expected) - 1
    for start in range(RATE // 4, len(expected) - RATE, RATE * 3 // 2):
        swell = expected[start : start + RATE]
        window = samples[start : start + RATE + int(delay * RATE)]
        lag = np.correlate(window, swell).argmax()
        assert np.corrcoef(window[lag : lag + RATE], swell)[0, 1] > 0.9


@pytest.mark.parametrize("name", VARIANTS)
def test_each_form_gives_the_signal(name, tmp_path):
    samples = mono(VARIANTS[name](SIGNAL, tmp_path))
    assert samples.dtype == np.float32
    assert_same(samples, delay=UNDECLARED_DELAY.get(name, 0))
    assert len(samples) < len(SIGNAL) + 0.15 * RATE or name == "digital silence"


@pytest.mark.parametrize("name", ["16 bit", "rf64", "sphere", "flac", "ogg opus", "mp3", "webm"])
def test_a_truncated_file_gives_what_is_there(name, tmp_path):
    path = VARIANTS[name](SIGNAL, tmp_path)
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 2 // 3])
    with pytest.warns(DiarkitWarning, match="truncated") as caught:
        samples = mono(path)
    assert len(caught) == 1 and len(samples) < 7 * RATE
    assert_same(samples, SIGNAL[: 9 * RATE // 2])


def test_damage_in_the_middle_does_not_shift_what_follows(tmp_path):
    path = VARIANTS["flac"](SIGNAL, tmp_path)
    data = bytearray(path.read_bytes())
    data[len(data) // 2 : len(data) // 2 + 200] = bytes(200)
    path.write_bytes(data)
    with pytest.warns(DiarkitWarning, match="damaged"):
        assert_same(mono(path)[6 * RATE :], SIGNAL[6 * RATE :])


@pytest.mark.parametrize("size", [0, 1000, 2**31 - 4096, 2**32 - 37])
def test_a_wav_is_read_to_its_end_whatever_its_header_says(size, tmp_path):
    path = VARIANTS["16 bit"](SIGNAL, tmp_path)
    expected, data = mono(path), bytearray(path.read_bytes())
    data[4:8], data[40:44] = (size + 36).to_bytes(4, "little"), size.to_bytes(4, "little")
    path.write_bytes(data)
    np.testing.assert_array_equal(mono(path), expected)


@pytest.mark.parametrize(("suffix", "codec"), [("mp4", "aac"), ("mkv", "flac"), ("ts", "mp2")])
def test_late_sound_keeps_the_time_of_its_longer_video(suffix, codec, tmp_path):
    path = encode(tmp_path / f"late.{suffix}", SIGNAL, codec, 48000, video=16, delay=5)
    samples = mono(path)
    assert np.abs(samples[: 5 * RATE]).max() < 0.001
    assert_same(samples[int(4.98 * RATE) :], delay=0.04)


def test_joined_files_may_differ_in_rate_and_channels(tmp_path):
    path = tmp_path / "joined.mp3"
    stereo = encode(path, np.c_[SIGNAL, SIGNAL], "mp3", 44100).read_bytes()
    path.write_bytes(stereo + encode(path, SIGNAL, "mp3", 22050).read_bytes())
    assert_same(mono(path), np.r_[SIGNAL, SIGNAL], delay=0.2)


@pytest.mark.parametrize("channels", [2, 8])
def test_both_decoders_agree(channels, tmp_path):
    samples = np.random.default_rng(0).uniform(-1, 1, (5 * 8000, channels))
    path = tmp_path / "a.raw"  # a name that soundfile declines
    soundfile.write(tmp_path / "a.wav", samples, 8000)
    expected = soundfile.read(tmp_path / "a.wav")[0]
    np.testing.assert_array_equal(np.vstack([*Audio.open(tmp_path / "a.wav").blocks()]), expected)
    (tmp_path / "a.wav").rename(path)
    np.testing.assert_array_equal(np.vstack([*Audio.open(path).blocks()]), expected)


@pytest.mark.parametrize("rate", [8000, 22050, 44100])
def test_streaming_equals_resampling_at_once(rate):
    samples = np.random.default_rng(0).normal(0, 0.1, (30 * rate, 2)).astype(np.float32)
    streamed = np.concatenate(list(Audio.from_samples(samples, rate).mono()))
    np.testing.assert_allclose(streamed, soxr.resample(samples.mean(axis=1), rate, RATE), atol=1e-5)


def test_phase_that_turns_part_way_is_followed_without_a_click():
    tone = np.cos(2 * np.pi * 50 * np.arange(16 * RATE) / RATE)
    fading = np.clip((8 - np.arange(16 * RATE) / RATE) * 100, -1, 1)  # crosses 0 between blocks
    samples = np.c_[tone, 0.8 * tone * fading] + 0.1
    mixed = np.concatenate(list(Audio.from_samples(samples, RATE).mono()))
    assert np.abs(np.diff(mixed)).max() < 0.03
    assert mixed[9 * RATE :].std() == pytest.approx(mixed[: 7 * RATE].std(), rel=0.01)


@pytest.mark.parametrize(
    "samples",
    [
        [-1.0, 0.0, 0.5],
        np.array([-32768, 0, 16384], np.int16),
        np.array([[-(2**31)], [0], [2**30]], np.int32),
        np.array([0, 128, 192], np.uint8),
    ],
)
def test_samples_have_full_scale_one(samples):
    audio = Audio.from_samples(samples, RATE)
    assert (audio.path, audio.rate, audio.channels) == (None, RATE, 1)
    assert [block.tolist() for block in audio.mono()] == [[-1, 0, 0.5]]


@pytest.mark.parametrize("name", ["flac", "m4a"])
def test_audio_can_be_read_again_and_sent_to_a_worker(name, tmp_path):
    audio = Audio.open(VARIANTS[name](SIGNAL, tmp_path))
    assert audio.expected_seconds == pytest.approx(9, abs=0.1)
    first = np.concatenate(list(audio.mono()))
    np.testing.assert_array_equal(np.concatenate(list(audio.mono())), first)
    np.testing.assert_array_equal(next(pickle.loads(pickle.dumps(audio)).mono())[:99], first[:99])


def test_a_wav_without_samples_is_empty(tmp_path):
    soundfile.write(tmp_path / "none.wav", np.zeros(0), 44100)
    assert list(Audio.open(tmp_path / "none.wav").mono()) == []
