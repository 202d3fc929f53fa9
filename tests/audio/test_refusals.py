"""Input that cannot be used gets an error that names it, and a name is only ever a file."""

import contextlib
import re
from pathlib import Path

import numpy as np
import pytest
import soundfile
from audio_variants import RATE, VARIANTS, encode

from diarkit import DiarkitError
from diarkit.audio import Audio

TONE = 0.1 * np.sin(np.arange(RATE))


def read(path):
    return sum(map(len, Audio.open(path).mono()))


@pytest.mark.parametrize(
    ("name", "make", "message"),
    [
        ("missing.wav", lambda path: None, "No such file"),
        ("folder.wav", Path.mkdir, "is a folder"),
        ("empty.wav", Path.touch, "is empty"),
        ("notes.wav", lambda path: path.write_text("not audio\n" * 500), "not audio"),
        ("notes.mp3", lambda path: path.write_text("not audio\n" * 500), "not audio"),
        ("notes.flac", lambda path: path.write_text("not audio\n" * 500), "not audio"),
        ("stub.wav", lambda path: path.write_bytes(b"RIFF\0\0\0\0WAVE"), "not audio"),
        ("mute.mp4", lambda path: encode(path, None, None, 0, video=1), "no sound track"),
        ("nan.wav", lambda path: soundfile.write(path, [*TONE, np.nan], RATE, "FLOAT"), "at 1.00"),
        ("slow.wav", lambda path: soundfile.write(path, TONE, 5), "sample rate"),
    ],
)
def test_a_bad_file_is_named(name, make, message, tmp_path):
    make(tmp_path / name)
    with pytest.raises(DiarkitError, match=f"{re.escape(name)}: .*{message}"):
        read(tmp_path / name)


@pytest.mark.parametrize(
    ("samples", "rate", "message"),
    [
        (np.zeros((2, RATE)), RATE, r"\[samples, channels\]"),
        (np.zeros((2, 2, 2)), RATE, "shaped"),
        (["a"], RATE, "numbers"),
        ([0.0, np.inf], RATE, "infinite"),
        (TONE, 0, "sample rate"),
        (TONE, 16000.5, "sample rate"),
    ],
)
def test_bad_samples_are_explained(samples, rate, message):
    with pytest.raises(DiarkitError, match=message):
        list(Audio.from_samples(samples, rate).mono())


def test_too_long_is_refused_before_reading():
    with pytest.raises(DiarkitError, match="48 hours"):
        Audio.from_samples(np.broadcast_to(0.0, 49 * 3600 * 1000), 1000)


@pytest.mark.parametrize("form", ["16 bit", "mp3"])
@pytest.mark.parametrize("name", ["-", "concat:a|b", "file:x", "%03d.png", "é [1].a.b", "\udce9"])
def test_a_name_is_only_a_file(form, name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    try:
        VARIANTS[form](TONE, tmp_path).rename(name)
    except OSError:
        pytest.skip("this file system does not allow the name")
    assert read(name) == RATE


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("list.wav", "ffconcat version 1.0\nfile constant.mp3\n"),
        ("list.m3u8", "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nconstant.mp3\n#EXT-X-ENDLIST"),
    ],
)
def test_a_playlist_opens_nothing_else(name, text, tmp_path):
    VARIANTS["mp3"](TONE, tmp_path)
    (tmp_path / name).write_text(text)
    with pytest.raises(DiarkitError, match="not audio"):
        read(tmp_path / name)


@pytest.mark.filterwarnings("ignore::diarkit.DiarkitWarning")
@pytest.mark.parametrize("form", ["16 bit", "flac", "sphere", "mp3", "m4a", "webm", "ogg opus"])
def test_corrupt_bytes_give_audio_or_a_named_error(form, tmp_path):
    path = VARIANTS[form](TONE, tmp_path)
    original, random, readable = np.fromfile(path, np.uint8), np.random.default_rng(0), 0
    for reach in [60, 600, len(original)] * 8:
        data = original.copy()
        data[random.integers(reach, size=3)] = random.integers(256, size=3)
        data.tofile(path)
        with contextlib.suppress(DiarkitError):
            readable += bool(read(path))
    assert readable
