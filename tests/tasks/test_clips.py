import subprocess
import sys

import numpy as np
import pytest
import soundfile
from audio_variants import VARIANTS

import diarkit
from diarkit import Diarization, Turn

RATE = 22050
TURNS = [Turn(0.5, 5, "ann"), Turn(4, 6.2, "bob"), Turn(7, 9, "ann"), Turn(8, 9.5, "ann")]


def record(path, subtype="PCM_16"):
    soundfile.write(path, np.random.default_rng(0).uniform(-1, 1, (10 * RATE, 2)), RATE, subtype)
    return path


@pytest.fixture
def audio(tmp_path):
    return record(tmp_path / "talk.wav")


@pytest.fixture
def rttm(tmp_path):
    diarkit.write(Diarization("talk", TURNS), tmp_path / "talk.rttm")
    return tmp_path / "talk.rttm"


def assert_holds(path, source, *spans):
    samples, rate = soundfile.read(source)
    expected = np.vstack([samples[round(start * rate) : round(end * rate)] for start, end in spans])
    assert soundfile.info(path).samplerate == rate
    np.testing.assert_array_equal(soundfile.read(path)[0], expected)


@pytest.mark.parametrize("subtype", ["PCM_U8", "ULAW", "PCM_16", "PCM_24", "FLOAT"])
def test_each_speaker_gets_their_exact_samples(cli, rttm, tmp_path, subtype):
    audio = record(tmp_path / "talk.wav", subtype)
    ann, bob = cli("split", rttm, audio, "-o", tmp_path / "new" / "out").stdout.splitlines()
    assert ann.endswith("talk-ann.wav") and bob.endswith("talk-bob.wav")
    assert_holds(ann, audio, (0.5, 5), (7, 9.5))
    assert_holds(bob, audio, (4, 6.2))


def test_per_turn_files_sort_in_order_of_time(cli, rttm, audio, tmp_path):
    cli("split", rttm, audio, "-o", tmp_path / "out", "--per-turn")
    for path, turn in zip(sorted((tmp_path / "out").iterdir()), TURNS, strict=True):
        assert path.stem.endswith(turn.speaker)
        assert_holds(path, audio, (turn.start, turn.end))


def test_compressed_audio_keeps_its_rate(rttm, tmp_path):
    audio = VARIANTS["m4a"](0.1 * np.sin(np.arange(160_000)), tmp_path)
    info = soundfile.info(diarkit.split(rttm, audio, tmp_path / "out", recording="talk")[0])
    assert (info.samplerate, info.duration, info.subtype) == (44100, 7, "FLOAT")


def test_names_stay_inside_the_folder_and_distinct(audio, tmp_path):
    names = ["../../x", "/x", "..", "", "a/b", "a\\b", "a_b", "a_b.2", "Zoë", "ZOË", "Zoe\u0308"]
    names += ["é" * 300, "é" * 301, "nul\0", "हिन्दी"]
    turns = [Turn(number / 2, number / 2 + 0.4, name) for number, name in enumerate(names)]
    paths = diarkit.split(Diarization("../talk", turns), audio, tmp_path / "out")
    assert set(tmp_path.rglob("*")) == {audio, tmp_path / "out", *paths}
    assert {path.parent for path in paths} == {tmp_path / "out"}
    assert len({path.name.lower() for path in paths}) == len(names)
    assert paths[-1].name == "talk-हिन्दी.wav"
    for path, turn in zip(paths, turns, strict=True):
        assert_holds(path, audio, (turn.start, turn.end))


def test_an_input_is_never_replaced(refusal, rttm, tmp_path):
    audio = record(tmp_path / "talk-bob.wav")
    before = audio.read_bytes()
    command = ["split", rttm, audio, "--recording", "talk", "--overwrite", "-o"]
    assert "also an input" in refusal(*command, tmp_path)
    assert "give a folder" in refusal(*command, audio)
    assert audio.read_bytes() == before and not (tmp_path / "talk-ann.wav").exists()


def test_a_failure_part_way_writes_nothing(refusal, rttm, tmp_path):
    soundfile.write(tmp_path / "talk.wav", np.r_[np.zeros(9 * RATE), np.nan], RATE, "FLOAT")
    assert "NaN" in refusal("split", rttm, tmp_path / "talk.wav", "-o", tmp_path / "out")
    assert list((tmp_path / "out").iterdir()) == []


def test_a_full_disk_is_one_line(rttm, audio, tmp_path):
    pytest.importorskip("resource")
    code = (
        "import resource; from diarkit.cli import main;"
        "resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000)); main()"
    )
    command = [sys.executable, "-B", "-c", code, "split", rttm, audio, "-o", tmp_path / "out"]
    (line,) = subprocess.run(command, capture_output=True, text=True).stderr.splitlines()
    assert "cannot write" in line
    assert list((tmp_path / "out").iterdir()) == []


def test_turns_past_the_end(audio, tmp_path):
    with pytest.raises(diarkit.DiarkitError, match="other audio"):
        diarkit.split(Diarization("x", [Turn(9, 13, "ann")]), audio, tmp_path)
    (path,) = diarkit.split(Diarization("x", [Turn(9, 11, "ann")]), audio, tmp_path)
    assert_holds(path, audio, (9, 10))


def test_nothing_is_written_over_unless_asked(cli, refusal, rttm, audio, tmp_path):
    (mine := tmp_path / "talk-bob.wav").write_text("mine")
    assert "--overwrite" in refusal("split", rttm, audio, "-o", tmp_path)
    assert mine.read_text() == "mine" and not (tmp_path / "talk-ann.wav").exists()
    cli("split", rttm, audio, "-o", tmp_path, "--overwrite")
    assert_holds(mine, audio, (4, 6.2))


def test_no_clip_of_an_earlier_run_stays_among_the_new(refusal, rttm, audio, tmp_path):
    out = tmp_path / "out"
    diarkit.split(rttm, audio, out, per_turn=True)
    others = {*diarkit.split(Diarization("talk-2", TURNS), audio, out), record(out / "talk-x.wav")}
    assert "talk-1-ann.wav" in refusal("split", rttm, audio, "-o", out)
    assert {*diarkit.split(rttm, audio, out, overwrite=True), *others} == set(out.iterdir())


@pytest.mark.parametrize("names", [("a b", "c", "a.b", "c"), ("a-b", "c", "a", "b-c")])
def test_two_recordings_never_share_a_clip(audio, tmp_path, names):
    first, second = (
        diarkit.split(
            Diarization(recording, [Turn(0, 1, speaker)]), audio, tmp_path, overwrite=True
        )
        for recording, speaker in (names[:2], names[2:])
    )
    assert first != second and first[0].exists()


def test_no_turns_is_a_warning(cli, audio, rttm, tmp_path):
    rttm.write_text("")
    result = cli("split", rttm, audio, "-o", tmp_path / "out")
    assert (result.exit_code, result.stdout) == (0, "") and "no turns" in result.stderr


def test_the_audio_picks_its_recording(audio, rttm, tmp_path):
    rttm.write_text("SPEAKER other 1 0 1 <NA> <NA> cy <NA> <NA>\n" + rttm.read_text())
    assert len(diarkit.split(rttm, audio, tmp_path)) == 2
    assert diarkit.split(rttm, audio, tmp_path, recording="other") == [tmp_path / "other-cy.wav"]
