import numpy as np
import pytest
from helpers import RATE, der

import diarkit
from diarkit import Diarization, Turn
from diarkit.formats import FORMATS

ADA, BEN = Turn(0.613, 5.187, "Ada"), Turn(5.79, 10.2, "Ben")


def known(*turns):
    return Diarization("conversation", turns)


def speakers_of(found, reference):
    """Whose turn shares the most with each true turn."""
    return [
        max(found.turns, key=lambda t: min(t.end, true.end) - max(t.start, true.start)).speaker
        for true in reference.turns
    ]


def test_known_turns_come_out_as_given_and_name_the_rest(example, reference, preset):
    found = diarkit.diarize(example, known=known(ADA, BEN), **preset)
    assert [turn for turn in found.turns if turn.confidence == 1] == [ADA, BEN]
    assert speakers_of(found, reference) == ["Ada", "Ben"] * 4


@pytest.mark.parametrize("format", FORMATS)
def test_from_a_file_of_any_format(cli, example, tmp_path, format):
    path, output = tmp_path / f"conversation{FORMATS[format]}", tmp_path / "out.json"
    diarkit.write(known(ADA, BEN), path)
    assert cli("run", example, "--known", path, "-o", output).exit_code == 0
    assert diarkit.read(output) == diarkit.diarize(example, known=known(ADA, BEN))


def test_others_are_still_found_unless_the_count_leaves_no_room(example, reference):
    found = diarkit.diarize(example, known=known(BEN))
    assert speakers_of(found, reference) == ["speaker_1", "Ben"] * 4
    assert diarkit.diarize(example, known=known(BEN), num_speakers=1).speakers == ["Ben"]
    assert len(diarkit.diarize(example, known=known(BEN), num_speakers=3).speakers) == 3


def test_a_stranger_never_takes_a_known_name(example, reference):
    found = diarkit.diarize(example, known=known(Turn(5.79, 10.2, "speaker_1")))
    assert speakers_of(found, reference) == ["speaker_2", "speaker_1"] * 4


def test_they_part_people_whom_a_plain_run_merges(example, reference):
    blunt = {"config": {"voices": {"merge_under": 5.0, "split_over": 5.0}}}
    assert len(diarkit.diarize(example, **blunt).speakers) == 1
    assert der(reference, diarkit.diarize(example, known=known(ADA, BEN), **blunt)) < 2


def test_with_given_speech_and_enrolled_voices(example, reference, tmp_path):
    voices = tmp_path / "voices.json"
    for speaker in reference.speakers:
        diarkit.enroll(speaker, example, voices=voices, turns=reference, speaker=speaker)
    found = diarkit.diarize(example, known=known(ADA), speech=reference, voices=voices)
    assert speakers_of(found, reference) == ["Ada", "guest"] * 4
    assert der(reference, found, collar=0) < 1


@pytest.mark.parametrize("seed", range(12))
def test_any_turns_are_kept_however_brief_overlapping_or_wrong(samples, seed):
    rng = np.random.default_rng(seed)
    starts, lengths = rng.uniform(0, 14, 4).round(3), rng.choice([0.01, 0.1, 1, 5], 4)
    turns = [
        Turn(start, round(start + length, 3), name)
        for start, length, name in zip(starts, lengths, rng.choice(list("abc"), 4), strict=True)
    ][: 1 + seed % 4]
    given = Diarization("audio", turns)
    most = len(given.speakers) + seed % 2
    sound = samples[: 20 * RATE] * (seed != 7)
    found = diarkit.diarize(sound, RATE, known=given, max_speakers=most)
    assert [turn for turn in found.turns if turn.confidence == 1] == list(given.turns)
    assert len(found.speakers) <= most


@pytest.mark.parametrize(
    ("turns", "options", "cause"),
    [
        (known(Turn(50, 60, "Ada")), [], "other audio"),
        (Diarization("lecture", [ADA]), [], "lecture"),
        (known(ADA, BEN), ["--max-speakers", 1], "2 people (Ada, Ben)"),
    ],
)
def test_refusals(refusal, example, tmp_path, turns, options, cause):
    diarkit.write(turns, tmp_path / "known.rttm")
    assert cause in refusal("run", example, "-q", "--known", tmp_path / "known.rttm", *options)


def test_the_known_file_is_not_overwritten(refusal, example, tmp_path):
    diarkit.write(known(ADA), path := tmp_path / "known.rttm")
    assert "also an input" in refusal("run", example, "--known", path, "-o", path)
