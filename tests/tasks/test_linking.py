import shutil
import stat

import numpy as np
import pytest
import soundfile
from helpers import RATE, as_arguments, speech_of

import diarkit
from diarkit.core.arrays import unit
from diarkit.core.embeddings import Embeddings

VOICES = unit(np.random.default_rng(0).normal(size=(40, 128))).astype(np.float32)


def heard(*vectors, seconds=20.0, names=None, model="m"):
    names = names or [f"speaker_{number}" for number in range(1, len(vectors) + 1)]
    lengths = np.broadcast_to(seconds, len(vectors))
    rows = unit(np.reshape(vectors, (-1, 128)))
    return Embeddings(model, ["r"] * len(vectors), names, 0 * lengths, lengths, lengths, rows)


def labels(linker, *vectors, **options):
    return [*linker(heard(*vectors, **options)).values()]


def test_people_are_found_again_and_strangers_are_new():
    linker = diarkit.Linker()
    assert labels(linker) == []
    assert labels(linker, *VOICES[:2]) == ["person_1", "person_2"]
    assert labels(linker, VOICES[2], VOICES[0] + 0.5 * VOICES[9]) == ["person_3", "person_1"]
    assert labels(linker, VOICES[1], seconds=1) == ["person_4"]
    with pytest.raises(diarkit.DiarkitError, match="cannot be linked"):
        labels(linker, VOICES[0], model="another")


def test_two_speakers_of_one_recording_are_never_linked():
    linker = diarkit.Linker()
    labels(linker, VOICES[0])
    assert labels(linker, VOICES[0], VOICES[0], seconds=[10, 30]) == ["person_2", "person_1"]


def test_names_are_kept_and_found_again():
    linker = diarkit.Linker()
    assert labels(linker, *VOICES[:2], names=["speaker_1", "person_1"]) == ["person_2", "person_1"]
    assert labels(linker, VOICES[3], names=["Ada"]) == labels(linker, VOICES[3]) == ["Ada"]


def test_among_many_who_sound_alike_a_link_takes_more():
    line, alone, among_many = 1.3 * VOICES[39], diarkit.Linker(), diarkit.Linker()
    labels(alone, line + VOICES[0])
    labels(among_many, *(line + VOICES[:20]))
    stranger = line + 0.3 * VOICES[0] + 0.95 * VOICES[30]
    assert (labels(alone, stranger), labels(among_many, stranger)) == (["person_1"], ["person_21"])


@pytest.fixture
def archive(samples, reference, tmp_path):
    host, guest = (speech_of(samples, reference, name) for name in ("host", "guest"))
    (folder := tmp_path / "archive").mkdir()
    for name, parts in {"b": host[:2] + guest[:2], "c": guest[2:] + host[2:]}.items():
        soundfile.write(folder / f"{name}.wav", np.concatenate(parts), RATE)
    soundfile.write(folder / "quiet.wav", np.zeros(RATE), RATE)
    soundfile.write(tmp_path / "a.wav", np.concatenate(guest[1:3]), RATE)
    return folder


def people(folder):
    return {path.stem: diarkit.read(path).speakers for path in sorted(folder.glob("*.rttm"))}


def test_a_folder_is_linked_and_added_to(cli, archive, tmp_path):
    words = ["run", archive, "-o", tmp_path / "out", "--link", "-j", 2]
    assert cli(*words).exit_code == 0
    first = {"b": ["person_1", "person_2"], "c": ["person_2", "person_1"], "quiet": []}
    assert people(tmp_path / "out") == first
    assert stat.S_IMODE((tmp_path / "out" / ".diarkit-people.jsonl").stat().st_mode) == 0o600

    shutil.copy(tmp_path / "a.wav", archive)
    assert "1 recording in" in cli(*words, "--skip-existing").stderr
    assert people(tmp_path / "out") == first | {"a": ["person_2"]}
    assert cli(*words, "--overwrite").exit_code == 0
    assert people(tmp_path / "out") == first | {"a": ["person_2"]}


def test_enrolled_people_keep_their_names(cli, archive, tmp_path):
    diarkit.enroll("Ben", tmp_path / "a.wav", voices=tmp_path / "voices.json")
    cli("run", archive, "-o", tmp_path / "out", "--link", "--voices", tmp_path / "voices.json")
    assert people(tmp_path / "out")["c"] == ["Ben", "person_1"]


def test_results_that_cannot_be_linked_to_are_refused(cli, refusal, archive, tmp_path, neural):
    words = ["run", archive / "b.wav", "-q", "-o", f"{tmp_path}/out/"]
    later = ["run", archive, "-o", tmp_path / "out", "--link", "--skip-existing"]
    cli(*words)
    assert "without --link (b)" in refusal(*later)
    cli(*words, "--link", "--overwrite", *as_arguments(neural))
    before = people(tmp_path / "out")["b"]
    assert "with another voice model (b)" in refusal(*later)
    assert cli(*words, "--link", "--overwrite").exit_code == 0
    assert not set(before) & set(people(tmp_path / "out")["b"])


def test_from_python_in_every_preset(example, preset):
    linker = diarkit.Linker(**preset)
    found = diarkit.diarize(example, link=linker, **preset)
    assert found.speakers[0] == "person_1"
    assert diarkit.diarize(example, link=linker, **preset).speakers[0] in found.speakers
