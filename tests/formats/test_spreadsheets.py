"""CSV and Audacity labels, as spreadsheets and Audacity save them again."""

import pytest

import diarkit
from diarkit import Diarization, DiarkitError, Turn

TURNS = Diarization("talk", [Turn(0, 2.5, "Zoë, Jr"), Turn(2, 1004.125, "=Li")])
SAVED = {
    "excel.csv": 'recording,start,end,duration,speaker\r\ntalk,0,2.5,2.5,"Zoë, Jr"\r\n'
    "talk,2,1004.125,1002.125,'=Li\r\n,,,,\r\n",
    "german.csv": "recording;start;end;duration;speaker\ntalk;0;2,5;2,5;Zoë, Jr\n"
    "talk;2;1004,125;1002,125;'=Li\n",
    "rearranged.csv": "sep=\t\nSpeaker\tNotes\tEnd\tStart\n"
    "=Li\tloud\t1004.125\t2\nZoë, Jr\t\t2.5\t0",
    "audacity.txt": "0,000000\t2,500000\tZoë, Jr\n\\\t100.0\t400.0\n1\t1\tnote\n2\t1004,125\t=Li\n",
    "quoted.txt": '0\t2.5\t"Zoë, Jr"\r\n2\t1004.125\t=Li\r\n',
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("name", SAVED)
def test_saved_again(tmp_path, name, encoding):
    (tmp_path / name).write_bytes(SAVED[name].encode(encoding))
    assert diarkit.read(tmp_path / name).turns == TURNS.turns


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.csv", "from,to,who\n0,1,A\n", "start, end and speaker"),
        ("a.csv", "start,end,speaker\n0,1,\n", "line 2: has no speaker"),
        ("a.csv", "start,end,speaker\n0,5,1,5,A\n", "more cells"),
        ("a.csv", 'start,end,speaker\n0,"1,004",A\n', "line 2"),
        ("a.csv", "start,end,speaker\n2,1,A\n", "line 2"),
        ("a.csv", "start,end,speaker\n0,1,Begoña\n", "save it as UTF-8"),
        ("a.txt", "0\t1\tBegoña\n", "save it as UTF-8"),
        ("a.txt", "0\t1\tA\n1\t2\n", "line 2: needs a start, an end and a name"),
    ],
)
def test_what_is_ambiguous_is_refused(tmp_path, name, text, cause):
    (tmp_path / name).write_text(text, "cp1252")
    with pytest.raises(DiarkitError, match=cause):
        diarkit.read(tmp_path / name)


@pytest.mark.parametrize("suffix", [".csv", ".rttm"])
def test_a_name_with_its_accent_saved_in_two_ways_is_one_speaker(tmp_path, suffix):
    mixed = Diarization("a", [Turn(0, 1, "Zo\u00eb"), Turn(2, 3, "Zoe\u0308")])
    diarkit.write(mixed, path := tmp_path / f"a{suffix}")
    assert diarkit.read(path).speakers == ["Zo\u00eb"]
    assert diarkit.score(path, path).total.reference_speakers == 1


def test_rttm_may_be_called_txt(tmp_path):
    diarkit.write(Diarization("talk", [Turn(0, 1, "A")]), tmp_path / "a.txt", "rttm")
    assert diarkit.read(tmp_path / "a.txt") == Diarization("talk", [Turn(0, 1, "A")])
