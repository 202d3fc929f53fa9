import os
import signal
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import psutil
import pytest
import soundfile
from helpers import RATE

from diarkit.collection.plan import plan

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
    planned = plan(map(Path, inputs.split()), Path("out"), ".rttm")
    assert list(planned.values()) == [Path("out", f"{name}.rttm") for name in outputs.split()]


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
    assert len({path.read_text().count("\n") for path in (tmp_path / "out").iterdir()}) == 1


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

    assert (tmp_path / "out" / "7.rttm").read_text() == cli("run", tmp_path / "in" / "7.wav").stdout
