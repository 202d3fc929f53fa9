import io
import json
import signal
import subprocess
import sys

import av
import numpy as np
import pytest
import soundfile
from click.testing import CliRunner
from helpers import RATE, der

import diarkit
from diarkit.cli import main

LIVE = [sys.executable, "-m", "diarkit", "live"]
PIPES = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
CODECS = {"wav": "pcm_s16le", "mp3": "mp3", "ogg": "libopus", "mpegts": "aac", "flac": "flac"}


class Pipe(io.BytesIO):
    def seekable(self):
        return False


def pcm(samples):
    return (samples * 32768).astype("<i2")


def streamed(samples, format):
    """As a program writes it that cannot go back to mend the header."""
    if format == "raw":
        return pcm(samples).tobytes()
    with av.open(pipe := Pipe(), "w", format) as container:
        stream = container.add_stream(CODECS[format], RATE, layout="mono")
        frame = av.AudioFrame.from_ndarray(pcm(samples)[None], layout="mono")
        frame.rate = RATE
        container.mux([*stream.encode(frame), *stream.encode(None)])
    return pipe.getvalue()


def piped(data, *words):
    return CliRunner().invoke(main, list(map(str, words)), data, catch_exceptions=False)


@pytest.mark.parametrize("format", CODECS)
def test_run_gives_the_same_from_a_pipe(cli, samples, tmp_path, format):
    (tmp_path / "talk.x").write_bytes(data := streamed(samples[: 12 * RATE], format))
    result = piped(data, "run", "-", "--recording", "talk")
    assert result.stdout == cli("run", tmp_path / "talk.x").stdout != ""


def test_raw_pcm_that_ends_in_mid_frame(cli, example, samples):
    data = pcm(samples).repeat(2).tobytes() + b"\0\0\0"
    result = piped(data, "run", "-", "--raw", RATE, "--channels", 2)
    assert result.stdout == cli("run", example, "--recording", "stdin").stdout


def test_refusals_name_standard_input(refusal, example):
    assert piped(b"text" * 99, "run", "-").stderr.startswith("Error: standard input: is not audio")
    assert "standard input: the file is empty" in refusal("run", "-")
    assert "goes with --raw" in refusal("run", example, "--channels", 2)
    assert "one recording" in refusal("run", "-", example, "-o", "out")
    assert "latency" in refusal("live", example, "--latency", 0)
    assert "also an input" in refusal(
        "live", example.with_suffix(".rttm"), "-o", example.with_suffix(".rttm")
    )


def test_live_on_a_file(cli, example, tmp_path):
    result = cli("live", example, "--format", "json", "-o", tmp_path / "out.json")
    first = json.loads(result.stdout.splitlines()[0])
    assert (first["recording"], first["speaker"]) == ("conversation", "speaker_1")
    assert diarkit.read(tmp_path / "out.json") == diarkit.diarize(example)


@pytest.mark.parametrize("format", ["raw", "wav", "mp3", "ogg"])
def test_lines_come_before_the_end_and_ctrl_c_on_a_stalled_pipe_loses_nothing(
    samples, tmp_path, format
):
    words = ["-o", tmp_path / "out.rttm", *(["--raw", str(RATE)] if format == "raw" else [])]
    with subprocess.Popen([*LIVE, *words], **PIPES) as process:
        process.stdin.write(streamed(samples[: 4 * RATE], format)[:-1])
        process.stdin.flush()
        assert process.stdout.readline().startswith(b"SPEAKER stdin 1 0.")
        process.send_signal(signal.SIGINT)
        assert (process.wait(60), process.stderr.read()) == (0, b"")
    assert diarkit.read(tmp_path / "out.rttm").turns[-1].end > 1.8


def test_a_closed_reader_ends_it_unless_a_file_is_wanted(samples, reference, tmp_path):
    for words in ([], ["-o", tmp_path / "out.rttm"]):
        with subprocess.Popen([*LIVE, *words], **PIPES) as process:
            process.stdout.close()
            assert process.communicate(streamed(samples, "wav"))[1] == b""
    assert der(reference, diarkit.read(tmp_path / "out.rttm")) < 2


def test_bad_samples_part_way_lose_nothing_before_them(cli, samples, tmp_path):
    soundfile.write(tmp_path / "a.wav", np.r_[samples[: 8 * RATE], np.nan], RATE, "FLOAT")
    result = cli("live", tmp_path / "a.wav", "-o", tmp_path / "out.rttm")
    assert result.exit_code == 1 and "NaN" in result.stderr
    assert diarkit.read(tmp_path / "out.rttm").turns[-1].end > 7.5
