import json
import os
import shutil
import signal
import subprocess
import sys

import numpy as np
import pytest
import soundfile
from helpers import RATE

import diarkit

DIARKIT = [sys.executable, "-m", "diarkit"]
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and limits")


def test_rttm_goes_to_standard_output_and_the_summary_to_standard_error(cli, example):
    result = cli("run", example)
    assert all(len(line.split()) == 10 for line in result.stdout.splitlines())
    assert "2 speakers" in result.stderr and "real time" in result.stderr
    quiet = cli("run", example, "-q")
    assert (quiet.stdout, quiet.stderr) == (result.stdout, "")


def test_an_output_is_replaced_in_the_format_of_its_name(cli, example, tmp_path):
    (tmp_path / "out.json").write_text("old")
    cli("run", example, "-o", tmp_path / "out.json")
    assert json.loads((tmp_path / "out.json").read_text())["turns"]
    assert [path.name for path in tmp_path.iterdir()] == ["out.json"]


def test_silence_gives_an_empty_file_and_a_note(cli, tmp_path):
    soundfile.write(tmp_path / "quiet.wav", np.zeros(RATE), RATE)
    result = cli("run", tmp_path / "quiet.wav", "-o", tmp_path / "out.rttm")
    assert result.exit_code == 0 and "no speech" in result.stderr
    assert (tmp_path / "out.rttm").read_text() == ""


def test_odd_names_are_matched_up_again(cli, example, tmp_path):
    audio = shutil.copy(example, tmp_path / "Café v1.2 [final] (b).flac")
    first, second = tmp_path / "first.rttm", tmp_path / "second.rttm"
    cli("run", audio, "-o", first)
    assert {len(line.split()) for line in first.read_text("utf-8").splitlines()} == {10}
    assert cli("postprocess", first, audio, "-o", second, "-q").stderr == ""
    scored = cli("score", first, second, "--json")
    assert scored.stderr == "" and json.loads(scored.stdout)["total"]["der"] < 1


@pytest.mark.parametrize(
    ("name", "text"),
    [("s.uem", "conversation 1 1 4.5\n"), ("s.rttm", "SPEAKER conversation 1 1 3.5 <NA> <NA> a\n")],
)
def test_speech_regions_come_from_a_file(cli, example, tmp_path, name, text):
    (tmp_path / name).write_text(text)
    (line,) = cli("run", example, "--speech", tmp_path / name).stdout.splitlines()
    assert line.split()[3:5] == ["1.000", "3.500"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [("other 1 1 3.5", "is of recording other"), ("conversation 1 1 99", "belong to other audio")],
)
def test_another_recordings_turns_are_refused(refusal, example, tmp_path, line, cause):
    (turns := tmp_path / "turns.rttm").write_text(f"SPEAKER {line} <NA> <NA> a\n")
    for command in (
        ["run", example, "--speech", turns],
        ["split", turns, example, "-o", tmp_path],
        ["report", turns, example, "-o", tmp_path / "page.html"],
        ["enroll", "A", example, "--rttm", turns, "--voices", tmp_path / "voices.json"],
        ["train", example, "--rttm", turns, "-o", tmp_path / "model.json"],
    ):
        assert cause in refusal(*command)
    assert list(tmp_path.iterdir()) == [turns]


def test_a_close_call_is_said_with_its_runner_up(cli, example, tmp_path):
    said = set()
    for threshold in np.geomspace(0.3, 1.5, 12):
        config = tmp_path / "mine.toml"
        config.write_text(f"[voices]\nmerge_under = {threshold}\nsplit_over = {threshold}")
        result = cli("run", example, "--config", config, "-o", tmp_path / "out.json")
        found = diarkit.read(tmp_path / "out.json")
        assert found.runner_up == diarkit.diarize(example, config=config).runner_up
        assert (f"or perhaps {found.runner_up}" in result.stderr) == bool(found.runner_up)
        assert diarkit.diarize(example, config=config, num_speakers=2).runner_up is None
        said.add((len(found.speakers), found.runner_up))
    assert said == {(2, None), (2, 1), (1, 2), (1, None)}


def test_a_model_that_the_settings_name_is_an_input(refusal, example, tmp_path):
    (tmp_path / "studio.json").write_text("trained")
    (tmp_path / "mine.toml").write_text('models.non_speech = "studio.json"')
    options = ["--config", tmp_path / "mine.toml", "-o", tmp_path / "studio.json"]
    assert "also an input" in refusal("run", example, *options)
    assert "also an input" in refusal(
        "postprocess", example.with_suffix(".rttm"), example, *options
    )


@posix_only
@pytest.mark.parametrize("target", ["/dev/stdout", "/dev/fd/1", "link"])
@pytest.mark.parametrize("mode", ["ab", "r+b"])
def test_standard_output_by_name_is_added_to(example, tmp_path, target, mode):
    turns, log = example.with_suffix(".rttm"), tmp_path / "log"
    (tmp_path / "link").symlink_to("/dev/stdout")
    log.write_text("before\n")
    with log.open(mode, buffering=0) as file:
        file.seek(0, os.SEEK_END)
        subprocess.run([*DIARKIT, "convert", turns, "-o", target], stdout=file, cwd=tmp_path)
        file.write(b"after\n")
    assert log.read_text() == f"before\n{turns.read_text()}after\n"


@posix_only
def test_a_named_pipe_is_written_to(example, tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with subprocess.Popen([*DIARKIT, "convert", example.with_suffix(".rttm"), "-o", pipe]):
        assert pipe.read_text() == example.with_suffix(".rttm").read_text()
    assert pipe.is_fifo()


def test_an_output_gets_the_permissions_of_any_new_file(cli, example, tmp_path):
    (tmp_path / "plain").touch()
    cli("convert", example.with_suffix(".rttm"), "-o", tmp_path / "out.rttm")
    assert (tmp_path / "out.rttm").stat().st_mode == (tmp_path / "plain").stat().st_mode


def test_a_speaker_per_channel_is_pointed_out_and_then_used(cli, refusal, example):
    call = example.with_name("call.flac")
    assert "--speaker-per-channel" in cli("run", call).stderr
    assert cli("run", call, "--speaker-per-channel").stdout == cli("reference", call).stdout
    assert "--num-speakers" in refusal("run", call, "--speaker-per-channel", "--num-speakers", 3)


def test_bad_inputs_and_outputs_get_one_line(refusal, example, tmp_path):
    audio, text = shutil.copy(example, tmp_path), tmp_path / "notes.wav"
    text.write_text("not audio")
    assert "missing.wav" in refusal("run", tmp_path / "missing.wav")
    assert "notes.wav" in refusal("run", text)
    assert "is also an input" in refusal("run", audio, "-o", audio, "--format", "rttm")
    assert "cannot write" in refusal("run", tmp_path / "missing.wav", "-o", text / "out.rttm")
    assert "-o DIR" in refusal("run", audio, text)


@posix_only
def test_a_full_disk_leaves_the_old_output(example, tmp_path):
    import resource

    (tmp_path / "out.rttm").write_text("old")
    result = subprocess.run(
        [*DIARKIT, "run", example, "--preset", "bic-call", "-o", tmp_path / "out.rttm"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)),
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},
        capture_output=True,
        text=True,
    )
    assert result.returncode == 1 and result.stderr.count("\n") == 1
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@posix_only
def test_ctrl_c_leaves_the_old_output(example, tmp_path):
    (tmp_path / "out.rttm").write_text("old")
    command = [*DIARKIT, "run", example.with_name("call.flac"), "-o", tmp_path / "out.rttm"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        process.stderr.readline()  # the hint about channels: the work has begun
        process.send_signal(signal.SIGINT)
        assert process.stderr.read().strip() == "Aborted!"
    assert process.returncode == 1
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@posix_only
def test_a_closed_pipe_ends_quietly(example):
    command = [*DIARKIT, "run", example, "--preset", "bic-call"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.stderr.read() == b""


def test_a_folder_named_like_a_model_is_no_input(cli, example, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for _ in range(2):
        assert cli("run", example, "-o", "built-in/out.rttm").exit_code == 0
