import os
import unicodedata
from pathlib import Path

import pytest

import diarkit
from diarkit import Diarization, DiarkitError, Turn
from diarkit.core.intervals import turn_spans
from diarkit.formats import recording_id
from diarkit.formats.belonging import all_speech
from diarkit.runtime.reading import MAX_BYTES

LINES = [
    "SPEAKER f 1 0.1 0.2 <NA> <NA> Zoë <NA> <NA>\n",
    "SPEAKER f 1 2.5 1.0 <NA> <NA> NA <NA> <NA>\n",
]
CLEAN = "".join(LINES)
TURNS = Diarization("f", [Turn(0.1, 0.3, "Zoë"), Turn(2.5, 3.5, "NA")])
SAVED = {
    "clean": CLEAN,
    "byte-order marks": "".join(f"\ufeff{line}" for line in LINES),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "tabs": CLEAN.replace(" ", "\t"),
    "padded": CLEAN.replace(" ", " \xa0 ").replace("\n", " \n  "),
    "comments": f";; about\n\n# more\n{LINES[0].strip()} ;; why\n \n{LINES[1]}",
    "unsorted": "".join(LINES[::-1]).strip(),
    "8 fields": CLEAN.replace(" <NA> <NA>\n", "\n"),
    "9 fields": CLEAN.replace(" <NA> <NA>\n", " 0.93\n"),
    "lower case": CLEAN.replace("SPEAKER", "speaker").replace("<NA>", "<na>"),
    "other records": f"SPKR-INFO f 1 <NA> <NA> <NA> unknown A <NA>\nLEXEME f 1 0 1 hi\n{CLEAN}",
}


@pytest.fixture
def saved(tmp_path):
    def write(name, text, encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return write


@pytest.mark.parametrize("form", SAVED)
def test_rttm_as_people_save_it(saved, form):
    assert diarkit.read(saved("a.rttm", SAVED[form])) == TURNS


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("SPEAKER f 1 -1 2 <NA> <NA> A", "time -1 is not from 0"),
        ("SPEAKER f 1 1 -2 <NA> <NA> A", "time -2 is not from 0"),
        ("SPEAKER f 1 nan 2 <NA> <NA> A", "time nan"),
        ("SPEAKER f 1 1 inf <NA> <NA> A", "time inf"),
        ("SPEAKER f 1 1,5 2 <NA> <NA> A", "with a point"),
        ("SPEAKER f 1 0:01 2 <NA> <NA> A", "not a time in seconds"),
        ("SPEAKER f 1 1 2 A", "has 6 fields"),
        (LINES[0].strip() + LINES[1].strip(), "a field too many"),
        ("SPEAKER my talk 1 1 2 <NA> <NA> A <NA> <NA>", "_ for a space"),
        ("SPEKAER f 1 1 2 <NA> <NA> A", "found 'SPEKAER'"),
    ],
)
def test_a_bad_line_is_named(refusal, saved, line, cause):
    message = refusal("convert", saved("a.rttm", f"{CLEAN}\n{line}\n"))
    assert "a.rttm, line 4: " in message
    assert cause in message


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be"])
def test_rttm_as_powershell_saves_it(saved, encoding):
    assert diarkit.read(saved("a.rttm", CLEAN, encoding)) == TURNS


def test_a_code_page_is_not_guessed_from_a_few_names(refusal, saved):
    assert "save it as UTF-8" in refusal("convert", saved("a.rttm", CLEAN, "cp1252"))


def with_endings(*endings):
    return "".join(f"SPEAKER f 1 {n} 1 <NA> <NA> {end}\n" for n, end in enumerate(endings))


@pytest.mark.parametrize("after", ["", " <NA>", " <NA> <NA>", " 0.9 <NA>"])
@pytest.mark.parametrize(
    "names",
    [("Speaker 1", "Speaker 2"), ("S 0", "S 1", "Ann"), ("Ann Lee", "Ann Li"), ("A b 1", "A b 2")],
)
def test_names_with_spaces_stay_apart(saved, names, after):
    path = saved("a.rttm", with_endings(*(name + after for name in names)))
    assert diarkit.read(path).speakers == list(names)


@pytest.mark.parametrize("endings", [("A 1 <NA>", "B 1 <NA>"), ("A 1", "A 0", "B 0.5", "B 1")])
def test_whole_confidences_are_not_names(saved, endings):
    assert diarkit.read(saved("a.rttm", with_endings(*endings))).speakers == ["A", "B"]


def test_numbers_that_may_be_either_are_refused(refusal, saved):
    assert "names or confidences" in refusal(
        "convert", saved("a.rttm", with_endings("A 93", "A 7"))
    )


def test_a_huge_file_is_refused(refusal, saved):
    path = saved("a.rttm", CLEAN)
    os.truncate(path, MAX_BYTES + 1)
    assert "limit of 100 MB" in refusal("convert", path)


def test_picking_a_recording(saved, refusal):
    many = saved("a.rttm", CLEAN + LINES[0].replace(" f ", " g "))
    assert diarkit.read(many, "f") == TURNS
    assert diarkit.read(saved("c.rttm", "")) == Diarization("c")
    assert "2 recordings (f, g)" in refusal("convert", many)
    for path in (many, saved("b.rttm", CLEAN)):
        assert "none is h" in refusal("convert", path, "--recording", "h")


def regions(path, recording):
    return turn_spans(all_speech(path)[recording]).tolist()


@pytest.mark.parametrize("stem", ["a b\tc", "v1.2 [final] (2)", "Zoe\u0308", "caf\udce9", "#1 ;;x"])
def test_any_file_name_gives_an_id_that_is_found_again(saved, tmp_path, stem):
    name = recording_id(Path(f"{stem}.wav"))
    assert name == recording_id(Path(unicodedata.normalize("NFC", f"{stem}.WAV")))
    diarkit.write(Diarization(name, TURNS.turns), tmp_path / "a.rttm")
    text = (tmp_path / "a.rttm").read_text("utf-8")
    assert [len(line.split()) for line in text.splitlines()] == [10, 10]
    assert diarkit.read(saved("b.rttm", text + CLEAN), name).recording == name
    assert regions(saved("a.uem", f"f 1 0 1\n{name} 1 2 3"), name) == [[2, 3]]


def test_regions(saved):
    uem = saved("a.UEM", "\ufeff;; all\r\nf\t1\t4\t9\r\n\r\ng 1 0 1\r\nf 1 0 5")
    assert regions(uem, "f") == [[0, 9]]
    assert regions(saved("a.rttm", CLEAN), "f") == [[0.1, 0.3], [2.5, 3.5]]
    assert regions(saved("b.uem", ""), "b") == []
    for line, cause in [("f 1 5 2", "ends at 2"), ("f 0 5", "has 3 fields")]:
        with pytest.raises(DiarkitError, match=f"line 1: {cause}"):
            regions(saved("c.uem", line), "f")
