from dataclasses import replace

import pytest

import diarkit
from diarkit import Diarization

UNTOUCHED = {"config": {"postprocess": {"stages": ["fuse"]}, "fuse": {"shortest": 1000.0}}}


def confidences(turns, audio):
    rated = diarkit.postprocess(Diarization("conversation", turns), audio, **UNTOUCHED)
    assert [turn.speaker for turn in rated.turns] == [turn.speaker for turn in turns]
    return [turn.confidence for turn in rated.turns]


def test_clear_turns_are_sure_but_never_certain(example, modern_preset):
    found = diarkit.diarize(example, **modern_preset)
    assert all(0.85 < turn.confidence < 1 for turn in found.turns)


@pytest.mark.parametrize("wrong", [0, 3, 6])
def test_a_turn_with_the_wrong_speaker_is_their_least_confident(example, reference, wrong):
    turns = list(reference.turns)
    turns[wrong] = replace(turns[wrong], speaker=turns[wrong + 1].speaker)
    found = confidences(turns, example)
    assert found[wrong] < 0.9 < min(found[(wrong + 1) % 2 :: 2])


def test_a_speaker_who_is_part_of_another_is_doubtful(example, reference):
    turns = [*reference.turns[:-1], replace(reference.turns[-1], speaker="double")]
    *others, double = confidences(turns, example)
    assert double < min(others) - 0.1


@pytest.mark.parametrize(
    ("name", "options"), [("a.json", []), ("a.csv", []), ("a.rttm", ["--confidence"])]
)
def test_files_hold_it(cli, example, tmp_path, name, options):
    assert cli("run", example, "-o", tmp_path / name, *options).exit_code == 0
    stored, found = diarkit.read(tmp_path / name), diarkit.diarize(example)
    assert [t.confidence for t in stored.turns] == [t.confidence for t in found.turns]


def test_rttm_has_none_unless_asked(cli, example):
    assert {line.split()[8] for line in cli("run", example).stdout.splitlines()} == {"<NA>"}
