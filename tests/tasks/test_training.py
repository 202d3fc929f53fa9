import json

import numpy as np
import pytest
import soundfile
from helpers import RATE

import diarkit
from diarkit import Diarization, Turn


def test_a_trained_model_takes_its_noise_out_of_the_speech(cli, samples, reference, tmp_path):
    time = np.arange(8 * RATE) / RATE
    siren = 0.2 * np.sign(np.sin(2 * np.pi * (300 * time + 12 * np.sin(9 * time))))
    audio = tmp_path / "conversation.wav"
    soundfile.write(audio, np.r_[samples, siren], RATE)
    diarkit.write(reference, audio.with_suffix(".rttm"))
    assert cli("train", tmp_path, "-o", tmp_path / "siren.json").exit_code == 0
    (tmp_path / "mine.toml").write_text('models.non_speech = "siren.json"')

    given = Diarization("conversation", [*reference.turns, Turn(38, 45, "host")])
    options = {"preset": "bic-broadcast", "stages": ["refine"]}
    assert diarkit.postprocess(given, audio, **options).turns[-1].end == 45
    mended = diarkit.postprocess(given, audio, config=tmp_path / "mine.toml", **options)
    assert mended.turns[-1].end < 38


def test_training_needs_turns_and_something_outside_them(refusal, example, tmp_path):
    output = ["-o", tmp_path / "model.json"]
    assert "call.rttm" in refusal("train", example.with_name("call.flac"), *output)
    diarkit.write(Diarization("conversation", [Turn(0, 37, "a")]), tmp_path / "all.rttm")
    assert "without speech" in refusal("train", example, "--rttm", tmp_path / "all.rttm", *output)


VERSION_1 = {
    "format": "diarkit non-speech model",
    "version": 1,
    "weights": [1.0],
    "means": [[0.0] * 27],
    "variances": [[1.0] * 27],
}


def run_with(model, example, tmp_path):
    (tmp_path / "model.json").write_text(json.dumps(model))
    return diarkit.diarize(example, config={"models": {"non_speech": str(tmp_path / "model.json")}})


def test_a_version_1_model_opens(example, tmp_path):
    assert len(run_with(VERSION_1, example, tmp_path).speakers) == 2


@pytest.mark.parametrize(
    "damage", [{"version": 2}, {"means": [[0.0]]}, {"weights": [0]}, {"variances": [[1], []]}]
)
def test_a_damaged_model_is_named(example, tmp_path, damage):
    with pytest.raises(diarkit.DiarkitError, match=r"model\.json"):
        run_with(VERSION_1 | damage, example, tmp_path)
