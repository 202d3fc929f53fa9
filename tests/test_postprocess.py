import shutil

import numpy as np
import pytest
from helpers import RATE, as_arguments, der, music

import diarkit
from diarkit import Diarization, Turn

EAGER_FUSE = {"postprocess": {"fuse": {"absolute": 1.5, "relative": 0.5, "shortest": 0}}}


def with_speakers(reference, speakers):
    turns = zip(reference.turns, speakers.split(), strict=True)
    return Diarization(reference.recording, [Turn(t.start, t.end, name) for t, name in turns])


def test_right_turns_come_back_unchanged(example, reference, preset):
    assert diarkit.postprocess(reference, example, **preset) == reference


@pytest.mark.parametrize("options", [{}, {"stages": ["fuse"], "config": EAGER_FUSE}])
def test_a_speaker_split_in_two_is_merged_under_the_longer_name(example, reference, options):
    split = with_speakers(reference, "host guest host guest host guest host extra")
    assert diarkit.postprocess(split, example, **options) == reference


def test_two_people_under_one_name_are_split(example, reference):
    found = diarkit.postprocess(with_speakers(reference, "all " * 8), example)
    assert "all" in found.speakers and der(reference, found) < 1


def test_a_late_boundary_and_a_wrong_turn_are_mended(example, reference):
    first, second, *rest = with_speakers(
        reference, "host guest guest guest host guest host guest"
    ).turns
    turns = [first, Turn(second.start, 7.5, "host"), Turn(7.5, second.end, "guest"), *rest]
    found = diarkit.postprocess(Diarization("conversation", turns), example, stages=["resegment"])
    assert der(reference, found) < 1


def test_assimilate_gives_a_stray_ending_back(example, reference):
    first, *rest = reference.turns
    turns = [Turn(first.start, 4.2, "host"), Turn(4.2, first.end, "guest")]
    given = Diarization("conversation", [*turns, *rest[1:]])
    options = {"preset": "bic-broadcast", "config": {"assimilate": {"long": 3}}}
    assert diarkit.postprocess(given, example, stages=["assimilate"], **options).turns[0] == first


def test_refine_takes_music_out_of_a_turn(samples, reference):
    *rest, last = reference.turns
    given = Diarization("x", [*rest, Turn(last.start, 45, last.speaker)])
    found = diarkit.postprocess(given, np.r_[samples, music(8)], RATE, stages=["refine"])
    assert found.turns[-1].end == pytest.approx(last.end, abs=0.5)


def test_a_pause_inside_a_given_turn_is_left_there(samples):
    sound = np.r_[samples[: 5 * RATE], np.zeros(2 * RATE), samples[11 * RATE : 13 * RATE]]
    given = Diarization("audio", [Turn(0.6, 9, "host")])
    assert diarkit.postprocess(given, sound, RATE) == given


def test_overlap_is_kept_even_of_somebody_who_never_speaks_alone(example, reference):
    given = Diarization("conversation", [*reference.turns, Turn(2.004, 3.5, "heckler")])
    assert diarkit.postprocess(given, example) == given


def test_speakers_who_overlap_are_never_merged(example, reference):
    twins = with_speakers(reference, "host guest host guest host guest host twin")
    given = Diarization("conversation", [*twins.turns, Turn(6, 7, "twin")])
    assert diarkit.postprocess(given, example).speakers == ["host", "guest", "twin"]


def test_the_command_says_what_each_stage_changed(cli, example, reference, tmp_path, modern_preset):
    path = tmp_path / "in.rttm"
    diarkit.write(with_speakers(reference, "host guest host guest host guest host extra"), path)
    before = path.read_bytes()
    result = cli("postprocess", path, example, *as_arguments(modern_preset))
    assert result.stdout == example.with_suffix(".rttm").read_text()
    assert "4.4 s relabelled, speakers from 3 to 2" in result.stderr
    assert "resegment:  no change" in result.stderr
    assert path.read_bytes() == before


def test_an_empty_rttm_stays_empty(cli, example, tmp_path):
    (tmp_path / "in.rttm").touch()
    result = cli("postprocess", tmp_path / "in.rttm", example)
    assert (result.exit_code, result.stdout) == (0, "")


def test_the_right_recording_is_picked_out_of_many(cli, refusal, example, tmp_path):
    own = example.with_suffix(".rttm").read_text()
    many = tmp_path / "many.rttm"
    many.write_text(own.replace("conversation", "other").replace("host", "x") + own)
    assert cli("postprocess", many, example).stdout == own
    renamed = shutil.copy(example, tmp_path / "third.flac")
    assert "none is third" in refusal("postprocess", many, renamed)


def test_refusals(refusal, example, tmp_path):
    path = tmp_path / "in.rttm"
    diarkit.write(Diarization("conversation", [Turn(0, 300, "a")]), path)
    assert "belong to other audio" in refusal("postprocess", path, example)
    assert "is also an input" in refusal("postprocess", path, example, "-o", path)
    assert "'polish'" in refusal("postprocess", path, example, "--stages", "refine,polish")
    assert "neural" in refusal("postprocess", path, example, "--stages", "overlap")
