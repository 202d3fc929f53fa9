import base64
import json
import os
import subprocess
import sys

import numpy as np
import pytest
import soundfile
from helpers import RATE, as_arguments, speech_of

import diarkit


@pytest.fixture
def voices(tmp_path):
    return tmp_path / "voices.json"


@pytest.fixture
def host(samples, reference, tmp_path):
    """The host's last three turns. The tests listen to other speech: the first turn of each."""
    turns = speech_of(samples, reference, "host")[1:]
    soundfile.write(tmp_path / "host.flac", np.concatenate(turns), RATE)
    return tmp_path / "host.flac"


@pytest.fixture
def opening(samples, tmp_path):
    soundfile.write(tmp_path / "opening.wav", samples[: int(10.5 * RATE)], RATE)
    return tmp_path / "opening.wav"


def test_the_enrolled_are_named_and_the_rest_are_not(cli, host, opening, voices, modern_preset):
    assert cli("enroll", "Zoë de Wit", host, "--voices", voices).exit_code == 0
    rttm = cli("run", opening, "--voices", voices, *as_arguments(modern_preset)).stdout
    assert [line.split()[7] for line in rttm.splitlines()] == ["Zoë_de_Wit", "speaker_2"]


def test_one_speaker_of_a_conversation_is_enrolled(cli, example, host, opening, voices):
    diarkit.enroll("Host", host, voices)
    rttm = ["--rttm", example.with_suffix(".rttm")]
    result = cli("enroll", "The Guest", example, *rttm, "--speaker", "guest", "--voices", voices)
    assert "18 s" in result.stderr
    assert diarkit.diarize(opening, voices=voices).speakers == ["Host", "The Guest"]


@pytest.mark.parametrize("count", [1, 2, 3])
def test_names_work_in_every_preset_and_keep_the_count(example, host, voices, preset, count):
    diarkit.enroll("Host", host, voices)
    config = {"names": {"turn_threshold": 1}}
    found = diarkit.diarize(example, voices=voices, num_speakers=count, config=config, **preset)
    assert len(found.speakers) == count and ("Host" in found.speakers or count != 2)


def test_people_who_are_enrolled_at_once_are_all_kept(example, voices):
    command = [sys.executable, "-m", "diarkit", "enroll", "--voices", voices, "--speaker", "host"]
    command += ["--rttm", example.with_suffix(".rttm")]
    processes = [subprocess.Popen([*command, name, example]) for name in "ABCD"]
    assert [process.wait() for process in processes] == [0] * 4
    assert sorted(json.loads(voices.read_text())["people"]) == list("ABCD")


def test_a_voice_that_fits_two_people_gets_no_name(host, opening, voices):
    for name in ("One", "Twin"):
        diarkit.enroll(name, host, voices)
    assert diarkit.diarize(opening, voices=voices).speakers == ["speaker_1", "speaker_2"]


def test_a_long_turn_that_does_not_fit_keeps_its_number(host, samples, reference, voices):
    diarkit.enroll("Host", host, voices)
    own, guest = (speech_of(samples, reference, name) for name in ("host", "guest"))
    sound = np.concatenate([own[0], own[1], guest[0], own[2]])
    assert diarkit.diarize(sound, RATE, voices=voices).speakers == ["Host", "speaker_2"]
    strict = {"names": {"turn_threshold": 1}}
    found = diarkit.diarize(sound, RATE, voices=voices, config=strict)
    assert found.speakers == ["speaker_1", "speaker_2", "Host"]


def test_enrolling_again_adds_unless_told_to_replace(host, opening, voices):
    diarkit.enroll("A B", host, voices)
    with pytest.warns(diarkit.DiarkitWarning, match="several people"):
        diarkit.enroll("A_B", opening, voices)
    assert [len(clips) for clips in json.loads(voices.read_text())["people"].values()] == [2]
    diarkit.enroll("A B", host, voices, replace=True)
    assert len(json.loads(voices.read_text())["people"]["A B"]) == 1


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions")
def test_only_its_owner_can_read_the_file(host, voices):
    diarkit.enroll("A", host, voices)
    voices.chmod(0o644)
    diarkit.enroll("B", host, voices)
    assert voices.stat().st_mode & 0o777 == 0o600


def test_a_version_1_file_opens(host, opening, voices):
    people = {"Host": [base64.b64encode(host.read_bytes()).decode()]}
    voices.write_text(json.dumps({"format": "diarkit voices", "version": 1, "people": people}))
    assert diarkit.diarize(opening, voices=voices).speakers[0] == "Host"


def test_refusals_leave_the_file_alone(refusal, example, host, samples, voices, tmp_path):
    soundfile.write(tmp_path / "word.wav", samples[:RATE], RATE)
    to = ["--voices", voices]
    assert "too little" in refusal("enroll", "A", tmp_path / "word.wav", *to)
    assert "cannot be a name" in refusal("enroll", "speaker_2", host, *to)
    rttm = example.with_suffix(".rttm")
    assert "host, guest" in refusal("enroll", "A", example, "--rttm", rttm, *to)
    assert "voices.json" in refusal("run", example, *to)
    assert not voices.exists()

    voices.write_text('{"something": "else"}')
    assert "voices.json" in refusal("enroll", "A", host, *to)
    assert voices.read_text() == '{"something": "else"}'
    voices.write_text('{"format": "diarkit voices", "version": 1, "people": {"A": ["AAAA"]}}')
    assert "speech of A is damaged" in refusal("run", example, *to)
