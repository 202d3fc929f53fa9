import os
import signal
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path, PureWindowsPath

import psutil
import pytest
import soundfile
from audio_variants import encode
from helpers import RATE

import diarkit
from diarkit.runtime.folders import distinguishing
from diarkit.tasks.collection.plan import plan
from diarkit.tasks.collection.search import find_recordings

RUN = [sys.executable, "-m", "diarkit", "run"]
QUICK = ["--preset", "bic-call"]


@pytest.fixture
def archive(samples, tmp_path):
    def make(*names):
        for name in names:
            (tmp_path / "in" / name).parent.mkdir(parents=True, exist_ok=True)
            soundfile.write(tmp_path / "in" / name, samples, RATE)
        return tmp_path / "in"

    return make


def written(folder):
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*.rttm"))


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_a_bad_file_is_listed_and_the_rest_are_done(cli, archive, tmp_path):
    folder, out = archive("a.wav", "b.FLAC", "deep/a.wav", "._a.wav"), tmp_path / "out"
    (folder / "bad.mp3").write_text("not audio")
    (folder / "notes.txt").write_text("passed over")
    result = cli("run", folder, "-o", out, "-j", 2)
    assert result.exit_code == 1
    assert f"Failed: {folder / 'bad.mp3'}" in result.stderr and "1 failed" in result.stderr
    assert written(out) == ["a.rttm", "b.rttm", "deep/a.rttm"]
    assert (out / "a.rttm").read_text() == cli("run", folder / "a.wav").stdout


def test_skip_existing_resumes(cli, archive, tmp_path):
    (tmp_path / "a.rttm").write_text("earlier")
    result = cli("run", archive("a.wav", "b.wav"), "-o", tmp_path, "--skip-existing", *QUICK)
    assert "1 skipped" in result.stderr
    assert (tmp_path / "a.rttm").read_text() == "earlier" and (tmp_path / "b.rttm").read_text()


@pytest.mark.parametrize(
    ("inputs", "outputs"),
    [
        ("x/a.wav y/b.1.wav x/a.wav", "a b.1"),
        ("x/a.wav y/a.wav b.wav", "x/a.wav y/a.wav b"),
        ("a.wav a.mp3", "a.wav a.mp3"),
        ("a.wav A.wav", "a.wav.1 A.wav.2"),
        ("a.wav a.mp3 a.wav.flac", "a.wav.1 a.mp3 a.wav.2"),
    ],
)
def test_inputs_with_one_name_never_share_an_output(inputs, outputs):
    planned = plan(find_recordings(map(Path, inputs.split())).recordings, Path("out"), ".rttm")
    assert [entry.output for entry in planned.values()] == [f"{n}.rttm" for n in outputs.split()]
    assert len({entry.recording for entry in planned.values()}) == len(planned)


def test_folders_on_two_drives_are_told_apart():
    folders = map(PureWindowsPath, ["C:/talks", "D:/talks", "//nas/share/talks"])
    names = [name.as_posix() for name in distinguishing(list(folders))]
    assert names == ["C/talks", "D/talks", "nas_share/talks"]


@pytest.mark.parametrize(("format", "name"), [("rttm", "a.rttm"), ("json", "a.json")])
def test_a_file_beside_the_audio_is_replaced_only_when_asked(cli, refusal, archive, format, name):
    folder = archive("a.flac", "b.flac")
    (folder / name).write_text("corrected")
    command = ["run", folder, "-o", folder, "--format", format, *QUICK]
    assert "--overwrite" in refusal(*command)
    assert (folder / name).read_text() == "corrected" and not list(folder.glob(f"b.{format}"))
    assert cli(*command, "--overwrite").exit_code == 0 and diarkit.read(folder / name).turns
    assert "also an input" in refusal(*command, "--overwrite", "--speech", folder)


def test_recordings_of_one_name_keep_their_own_ids_and_are_scored(cli, refusal, archive, reference):
    folder = archive("x/talk.flac", "y/talk.flac", "y/deep/other.flac")
    out = folder.with_name("out")
    for audio in folder.rglob("*.flac"):
        diarkit.write(diarkit.Diarization(audio.stem, reference.turns), audio.with_suffix(".rttm"))
    cli("run", folder, "-o", out, "--speech", folder, *QUICK)
    assert [diarkit.read(out / f"{n}/talk.rttm").recording for n in "xy"] == ["x/talk", "y/talk"]
    scores = diarkit.score(folder, out)
    assert list(scores.files) == ["other", "x/talk", "y/talk"] and scores.total.miss == 0
    assert diarkit.split(out / "x/talk.rttm", folder / "x/talk.flac", out)
    assert "x/talk, not of" in refusal(
        "split", out / "x/talk.rttm", folder / "y/talk.flac", "-o", out
    )


def test_skip_existing_knows_which_recording_a_result_is_of(cli, archive, samples, tmp_path):
    folder, out = archive("box1/talk.flac", "box2/talk.flac"), tmp_path / "out"

    def skipped(box):
        return "1 skipped" in cli("run", folder / box, "-o", out, "--skip-existing", *QUICK).stderr

    assert [skipped(box) for box in ("box1", "box2", "box2", "box1")] == [False, False, True, True]
    assert written(out) == ["box2/talk.flac.rttm", "talk.rttm"]
    assert diarkit.read(out / "box2/talk.flac.rttm").recording == "box2/talk"
    soundfile.write(folder / "box1/talk.flac", samples[RATE:], RATE)  # the recorder's next card
    assert not skipped("box1") and len(written(out)) == 3
    (folder / "box1").rename(folder / "moved")
    assert skipped("moved")


def test_speech_regions_go_to_their_own_recording_only(cli, archive, tmp_path):
    (tmp_path / "s.uem").write_text("a 1 1 4.5\n")
    folder, out = archive("a.wav", "b.wav"), tmp_path / "out"
    result = cli("run", folder, "-o", out, "--speech", tmp_path / "s.uem", *QUICK)
    assert result.exit_code == 1 and "none is b" in result.stderr and written(out) == ["a.rttm"]
    assert diarkit.read(out / "a.rttm").turns[-1].end == 4.5


def test_whatever_can_be_decoded_is_taken_and_the_rest_is_named(
    cli, archive, samples, tmp_path, monkeypatch
):
    folder, out = archive("a.wav", "shut/b.wav"), tmp_path / "out"
    (elsewhere := tmp_path / "elsewhere").mkdir()
    for name, codec in [("c.ts", "mp2"), ("d.vob", "mp2"), ("e.flv", "aac"), ("f.m2ts", "ac3")]:
        encode(elsewhere / name, samples, codec, 48000)
    (folder / "linked").symlink_to(elsewhere)
    (elsewhere / "loop").symlink_to(folder)
    (folder / "code.ts").write_text("export const a = 1;\n" * 99)

    def iterdir(path, allowed=Path.iterdir):  # permissions do not stop root
        if path.name == "shut":
            raise PermissionError(13, "Permission denied")
        return allowed(path)

    monkeypatch.setattr(Path, "iterdir", iterdir)
    result = cli("run", folder, "-o", out, *QUICK)
    assert written(out) == ["a.rttm", *(f"linked/{name}.rttm" for name in "cdef")]
    assert result.exit_code == 1 and f"Failed: {folder / 'shut'}: cannot read" in result.stderr
    assert f"not audio: {folder / 'code.ts'}" in result.stderr and "loop" in result.stderr


def test_what_would_fail_for_every_file_is_refused_once(refusal, archive, tmp_path):
    folder = archive("a.wav", "b.wav")
    assert "need a folder" in refusal("run", folder, "-o", tmp_path / "out.rttm")
    assert "no.json" in refusal("run", folder, "-o", tmp_path, "--voices", tmp_path / "no.json")
    (tmp_path / "empty").mkdir()
    assert "no audio" in refusal("run", tmp_path / "empty", "-o", tmp_path)


def start_on_many(archive, out, *options):
    """Start a run on 30 files, and wait until it is under way."""
    command = [*RUN, archive(*(f"{i}.wav" for i in range(30))), "-o", out, *options]
    process = subprocess.Popen(command, stderr=subprocess.PIPE, text=True, start_new_session=True)
    wait_until(lambda: list(out.glob("*.rttm")))
    return process


def workers_of(process):
    children = psutil.Process(process.pid).children()
    return [child for child in children if "spawn_main" in " ".join(child.cmdline())]


def test_a_dead_worker_costs_at_most_its_own_file(archive, tmp_path):
    process = start_on_many(archive, tmp_path / "out", "-j", "2")
    workers_of(process)[0].kill()
    failures = process.communicate()[1].count("its worker died")
    assert failures <= 1 and process.returncode == failures
    assert len(written(tmp_path / "out")) == 30 - failures


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")
def test_ctrl_c_ends_the_workers_and_leaves_whole_files(archive, tmp_path):
    process = start_on_many(archive, tmp_path / "out", "-j", "1")
    workers = workers_of(process)
    os.killpg(process.pid, signal.SIGINT)
    assert process.communicate()[1].strip() == "Aborted!"
    assert not psutil.wait_procs(workers, timeout=10)[1]
    assert len({path.read_text().count("\n") for path in tmp_path.glob("out/*.rttm")}) == 1
    assert len(list(tmp_path.glob("out/.*"))) <= 1  # the ledger, and no draft


def test_workers_end_when_their_parent_is_killed(archive, tmp_path):
    with start_on_many(archive, tmp_path / "out", "-j", "2") as process:
        workers = workers_of(process)
        process.kill()
    wait_until(lambda: not any(w.is_running() and w.status() != "zombie" for w in workers))
    assert len(workers) == 2


def test_the_summary_is_the_last_word(archive, tmp_path):
    command = [*RUN, archive("a.wav", "b.wav"), "-o", tmp_path / "out", *QUICK]
    (line,) = subprocess.run(command, capture_output=True, text=True).stderr.splitlines()
    assert line.startswith("2 recordings")


def test_a_cluster_finishes_although_a_worker_is_killed(cli, archive, tmp_path):
    from distributed import Client

    def start(*words):
        command = [sys.executable, "-m", "dask", *words, "--host", "127.0.0.1", "--no-dashboard"]
        command += ["--dashboard-address", "127.0.0.1:0", "--scheduler-file", tmp_path / "s.json"]
        process = stack.enter_context(subprocess.Popen(command, stderr=subprocess.DEVNULL))
        stack.callback(process.kill)
        return process

    with ExitStack() as stack:
        start("scheduler", "--port", "0")
        workers = [start("worker", "--nthreads", "1", "--no-nanny") for _ in range(2)]
        with Client(scheduler_file=str(tmp_path / "s.json"), timeout=60) as client:
            client.wait_for_workers(2, timeout=60)
            address = client.scheduler.address
        process = start_on_many(archive, tmp_path / "out", "--scheduler", address)
        workers[0].kill()
        assert len(written(tmp_path / "out")) < 30
        assert "30 recordings" in process.communicate()[1] and process.returncode == 0
        pair = tmp_path / "in" / "1.wav", tmp_path / "in" / "2.wav"
        cli("run", *pair, "-o", tmp_path / "linked", "--link", "--scheduler", address)
        assert diarkit.read(tmp_path / "linked" / "2.rttm").speakers[0] == "person_1"

    assert (tmp_path / "out" / "7.rttm").read_text() == cli("run", tmp_path / "in" / "7.wav").stdout
