import shutil

import numpy as np
import pytest

import diarkit
from diarkit import Diarization, Turn


def test_turns_of_one_speaker_are_nearest_to_that_speaker(example, reference):
    speakers, turns = (diarkit.embed(reference, example, per_turn=each) for each in (False, True))
    assert speakers.speakers == ["host", "guest"]
    assert (turns.vectors @ speakers.vectors.T).argmax(axis=1).tolist() == [0, 1] * 4
    assert turns.starts.tolist() == [turn.start for turn in reference.turns]


def test_overlap_is_not_heard_and_a_row_without_speech_is_zero(example, modern_preset):
    given = Diarization("conversation", [Turn(1, 5, "a"), Turn(2, 3, "b"), Turn(6, 9, "b")])
    found = diarkit.embed(given, example, per_turn=True, **modern_preset)
    assert found.seconds == pytest.approx([3, 0, 3], abs=0.1)
    assert np.linalg.norm(found.vectors, axis=1) == pytest.approx([1, 0, 1], abs=1e-5)
    assert found.model.startswith("onnx-" if modern_preset else "built-in-")


def test_a_folder_gives_one_file_that_numpy_reads_safely(cli, example, reference, tmp_path):
    for name in ("a", "b", "silent"):
        shutil.copy(example, tmp_path / f"{name}.flac")
        turns = () if name == "silent" else reference.turns
        diarkit.write(Diarization(name, turns), tmp_path / f"{name}.rttm")
    assert cli("embed", tmp_path, tmp_path, "-o", tmp_path / "all.npz").exit_code == 0
    with np.load(tmp_path / "all.npz", allow_pickle=False) as stored:
        assert stored["recordings"].tolist() == ["a", "a", "b", "b"]
        assert stored["speakers"].tolist() == ["host", "guest"] * 2
        assert stored["model"] == diarkit.embed(reference, example).model
        assert stored["vectors"][:2] == pytest.approx(stored["vectors"][2:])
