"""The training recipe, for a few steps on the example."""

import subprocess
import sys

import numpy as np
import pytest
import soundfile
from conftest import ROOT
from helpers import RATE, music

from diarkit.features import spectra
from diarkit.models.network import levelled

torch = pytest.importorskip("torch")


@pytest.fixture(autouse=True)
def _scripts(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "scripts")


def test_it_hears_what_diarkit_hears(samples):
    from voice_training.front_end import FrontEnd

    sound = samples[RATE : 4 * RATE]
    ours = levelled(spectra.mel_bands(spectra.power_spectra(sound)))
    theirs = FrontEnd("cpu")(torch.tensor(sound)[None])[0].numpy()
    assert np.abs(ours - theirs)[2:-2].mean() < 0.005


def test_a_student_is_trained_from_a_teacher(example, tmp_path):
    import manifests

    soundfile.write(tmp_path / "music.wav", music(2), RATE)
    listed = [(example, example.with_suffix(".rttm"), None), (tmp_path / "music.wav", None, None)]
    (tmp_path / "train.jsonl").write_text(manifests.dumps(listed))
    command = [sys.executable, ROOT / "scripts" / "train_voice_model.py", "train.jsonl"]
    for words in (["teacher.pt"], ["voice.npz", "--teacher", "teacher.pt"]):
        subprocess.run([*command, *words, "--seconds", "0.1"], cwd=tmp_path, check=True)
    with np.load(tmp_path / "voice.npz") as arrays:
        assert arrays["activity.bias"].shape == (2,)
        assert all(np.isfinite(array).all() for array in arrays.values())
    assert (tmp_path / "voice.npz").stat().st_size < 5e6
