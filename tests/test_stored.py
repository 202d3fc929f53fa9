"""Files as release 0.1 wrote them. Its settings files are in config/test_settings.py."""

import json
import shutil

import numpy as np
from conftest import ROOT
from helpers import der

import diarkit
from diarkit.models import non_speech

STORED = ROOT / "tests" / "cases" / "release-0.1"


def test_its_voices_name_people_and_survive_an_addition(example, tmp_path):
    voices = shutil.copy(STORED / "voices.json", tmp_path)
    assert diarkit.diarize(example, voices=voices).speakers == ["Zoë B", "Ben"]
    diarkit.enroll("Cy", example, voices=voices, turns=example.with_suffix(".rttm"), speaker="host")
    before, after = (json.loads((home / "voices.json").read_bytes()) for home in (STORED, tmp_path))
    assert before["people"].items() <= after["people"].items()


def test_its_non_speech_model_opens_whole(example, reference):
    path = STORED / "non_speech.json"
    for name, array in vars(non_speech.load(path)).items():
        assert np.array_equal(array, json.loads(path.read_bytes())[name])
    assert (
        der(reference, diarkit.diarize(example, config={"models": {"non_speech": str(path)}})) < 2
    )
