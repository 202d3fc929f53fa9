"""The benchmark, on a manifest that a stranger could have made."""

import shutil
import subprocess
import sys

import pytest
from conftest import ROOT


def script(name, *words):
    command = [sys.executable, ROOT / "scripts" / f"{name}.py", *map(str, words)]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


@pytest.fixture(scope="module")
def manifest(example, tmp_path_factory):
    """Laid out and named as AMI is."""
    audio, rttm = tmp_path_factory.mktemp("audio"), tmp_path_factory.mktemp("rttm")
    shutil.copy(example, audio / "conversation.Mix-Headset.flac")
    shutil.copy(example.with_suffix(".rttm"), rttm)
    (rttm / "talks.0.jsonl").write_text(script("manifests", audio, "--rttm", rttm))
    return rttm / "talks.0.jsonl"


def test_a_set_gets_a_column_and_its_draws_a_range(manifest, tmp_path):
    again = shutil.copy(manifest, tmp_path / "talks.1.jsonl")
    lines = script("benchmark", "postprocess", manifest, again, "--work", tmp_path).splitlines()
    assert lines[1].endswith("| talks |")
    assert "| split in three, after | 0.0 (0.0 to 0.0) |" in lines


@pytest.mark.parametrize("part", ["calls", "broadcasts"])
def test_the_papers_own_stages_run(part, manifest, tmp_path):
    rows = script("benchmark", part, manifest, "--work", tmp_path).splitlines()[3:8]
    assert all(0 <= float(row.split("|")[2]) < 60 for row in rows)
