import numpy as np
import pytest
import soundfile
from helpers import RATE, der, speech_of

import diarkit
from diarkit import Diarization, Settings, Turn
from diarkit.tasks.tuning.search import search


def annotated(folder, samples, reference, joined):
    """Monologues with pauses of 1.2 s, which the reference bridges or leaves out."""
    for name in reference.speakers:
        pieces = [
            np.r_[each[: -round(0.3 * RATE)], np.zeros(round(1.2 * RATE))]
            for each in speech_of(samples, reference, name)
        ]
        edges = np.r_[0, np.cumsum([len(each) for each in pieces])] / RATE
        spans = [(0, edges[-1] - 1.2)] if joined else zip(edges, edges[1:] - 1.2, strict=False)
        soundfile.write(folder / f"{name}.wav", np.concatenate(pieces), RATE)
        diarkit.write(
            Diarization(name, [Turn(*span, name) for span in spans]), folder / f"{name}.rttm"
        )


def test_it_learns_how_the_annotator_treats_pauses(cli, samples, reference, tmp_path):
    annotated(tmp_path, samples, reference, joined=True)
    result = cli("tune", tmp_path, tmp_path, "-o", tmp_path / "mine.toml")
    assert "0.00 % tuned (cross-validated)" in result.stdout
    truth, audio = diarkit.read(tmp_path / "host.rttm"), tmp_path / "host.wav"
    assert der(truth, diarkit.diarize(audio)) > 5
    assert der(truth, diarkit.diarize(audio, config=tmp_path / "mine.toml")) < 0.1


def test_it_keeps_a_preset_that_it_cannot_beat(samples, reference, tmp_path):
    annotated(tmp_path, samples, reference, joined=False)
    assert diarkit.tune(tmp_path, tmp_path, tmp_path / "mine.toml").values == {}
    assert Settings.load(config=tmp_path / "mine.toml") == Settings.load()


def test_a_gain_on_one_recording_alone_is_not_believed():
    def errors(values, chosen):
        lucky = values.get("voices.merge_under", 1) < Settings.load().voices.merge_under
        return np.array([0, 12, 12, 12, 12] if lucky else [40, 10, 10, 10, 10], float)[chosen]

    found = search(Settings.load(), np.full(5, 100), errors, lambda _, chosen: 0.0 * chosen)
    assert (found.values, found.before) == ({}, pytest.approx(16))


def test_one_recording_is_too_few(refusal, example, tmp_path):
    words = example, example.with_suffix(".rttm"), "-o", tmp_path / "mine.toml"
    assert "two or more" in refusal("tune", *words)
