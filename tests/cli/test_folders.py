"""Commands that pair folders of turns with folders of audio or transcripts."""

import shutil

import pytest
import soundfile
from helpers import RATE

import diarkit
from diarkit import Diarization, Turn

TURNS = [Turn(0.6, 5.2, "host"), Turn(5.8, 10, "guest")]
COMMANDS = {
    "convert": (["turns", "--format", "textgrid"], "{}.TextGrid"),
    "postprocess": (["turns", "audio"], "{}.rttm"),
    "report": (["turns", "audio", "--reference", "turns", "--transcript", "words"], "{}.html"),
    "label": (["turns", "words", "--format", "srt"], "{}.srt"),
    "split": (["turns", "audio"], "{}"),
}
NAMES = ["one", "x/talk", "y/talk"]


@pytest.fixture(autouse=True)
def _archive(example, samples, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, suffix in zip(NAMES, (".eaf", ".rttm", ".rttm"), strict=True):
        diarkit.write(Diarization(name, TURNS), f"turns/{name}{suffix}")
        for folder in ("audio", "words"):
            (tmp_path / folder / name).parent.mkdir(parents=True, exist_ok=True)
        soundfile.write(f"audio/{name}.wav", samples[: 10 * RATE], RATE)
        (tmp_path / f"words/{name}.srt").write_text("1\n00:00:01,000 --> 00:00:02,000\nHello\n")


@pytest.mark.parametrize("command", COMMANDS)
def test_the_tree_is_mirrored_and_a_bad_file_costs_only_itself(cli, tmp_path, command):
    words, pattern = COMMANDS[command]
    assert cli(command, *words, "-o", "out").exit_code == 0
    assert all((tmp_path / "out" / pattern.format(name)).exists() for name in NAMES)
    assert "--overwrite" in cli(command, *words, "-o", "out").stderr
    assert cli(command, *words, "-o", "out", "--overwrite").exit_code == 0

    (tmp_path / "turns/one.eaf").write_text("nonsense")
    result = cli(command, *words, "-o", "again")
    assert result.exit_code == 1 and "Failed: turns/one.eaf" in result.stderr
    assert [(tmp_path / "again" / pattern.format(name)).exists() for name in NAMES] == [0, 1, 1]


def test_whatever_has_no_partner_is_named(cli, tmp_path):
    (tmp_path / "audio/one.wav").rename("audio/two.wav")
    (tmp_path / "audio/x/talk.wav").write_text("damaged")
    result = cli("postprocess", "turns", "audio", "-o", "out")
    assert result.exit_code == 1 and list((tmp_path / "out").rglob("*.rttm")) == [
        tmp_path / "out/y/talk.rttm"
    ]
    for cause in ("two.wav: has no turns", "the turns of one", "x/talk.wav: is not audio"):
        assert cause in result.stderr


def test_turns_that_fit_two_recordings_go_with_neither(cli, tmp_path):
    diarkit.write(Diarization("talk", TURNS), "talk.rttm")
    assert "cannot tell" in cli("split", "talk.rttm", "audio", "-o", "out").stderr
    assert not list(tmp_path.glob("out/**/*.wav"))


def test_ids_that_another_system_made_up_give_way_to_file_names(cli, tmp_path):
    shutil.rmtree("audio/y")
    for name in ("one", "talk"):
        diarkit.write(Diarization("waveform", TURNS), f"theirs/{name}.rttm")
    assert cli("postprocess", "theirs", "audio", "-o", "out").exit_code == 0
    assert diarkit.read("out/x/talk.rttm").recording == "talk"


def test_one_recording_finds_its_turns_in_a_folder(cli):
    assert cli("label", "turns", "words/y/talk.srt").stdout == "[00:00:01] host: Hello\n"


def test_an_id_is_never_a_path(cli, tmp_path):
    lines = (f"SPEAKER {name} 1 0 1 <NA> <NA> a <NA> <NA>\n" for name in ("../../up", "down"))
    (tmp_path / "turns/many.rttm").write_text("".join(lines))
    assert cli("convert", "turns", "-o", "out", "--rename", "a=b").exit_code == 0
    assert diarkit.read("out/up.rttm").speakers == ["b"]


def test_a_folder_needs_a_folder_and_is_never_written_over(refusal):
    assert "-o DIR" in refusal("convert", "turns")
    assert "names a file" in refusal("convert", "turns", "-o", "all.rttm")
    assert "also an input" in refusal("convert", "turns", "-o", "turns", "--overwrite")
    assert "is inside" in refusal("split", "turns", "audio", "-o", "audio/clips")


def test_mono_and_stereo_calls_in_one_folder(cli, refusal, example, tmp_path):
    (tmp_path / "calls").mkdir()
    for name in ("call.flac", "conversation.flac"):
        shutil.copy(example.with_name(name), "calls")
    result = cli(
        "run", "calls", "-o", "out", "--channel-names", "agent, caller", "--num-speakers", 2
    )
    assert result.exit_code == 0 and "conversation.flac: is mono" in result.stderr
    assert sorted(diarkit.read("out/call.rttm").speakers) == ["agent", "caller"]
    assert diarkit.read("out/conversation.rttm").speakers == ["speaker_1", "speaker_2"]
    assert "2 channels" in refusal("run", "calls/call.flac", "--channel-names", "a,b,c")
