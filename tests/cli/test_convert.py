"""Each output is read back by something other than the code that wrote it."""

import csv
import json
import os
import subprocess
import sys
from xml.etree import ElementTree

import parselmouth
import pytest
from parselmouth.praat import call

import diarkit
from diarkit import Diarization, Turn
from diarkit.formats import FORMATS

ROWS = [(0.0, 2.5, "Zoë O'Neil"), (2.0, 4.125, '<b>"Li", & 李'), (5.0, 6.0, "Zoë O'Neil")]
TURNS = Diarization("talk", [Turn(*row) for row in ROWS])
COMMAND = [sys.executable, "-m", "diarkit"]


def from_json(path):
    return [(t["start"], t["end"], t["speaker"]) for t in json.loads(path.read_bytes())["turns"]]


def from_csv(path):
    rows = csv.DictReader(path.read_text("utf-8").splitlines())
    return [(float(row["start"]), float(row["end"]), row["speaker"]) for row in rows]


def from_audacity(path):
    rows = csv.reader(path.read_text("utf-8").splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE)
    return [(float(start), float(end), text) for start, end, text in rows]


def from_praat(path):
    grid = parselmouth.read(str(path))
    questions = "Get start time of interval", "Get end time of interval", "Get label of interval"
    rows = [
        tuple(call(grid, question, tier, interval) for question in questions)
        for tier in range(1, call(grid, "Get number of tiers") + 1)
        for interval in range(1, call(grid, "Get number of intervals", tier) + 1)
    ]
    return sorted(row for row in rows if row[2])


def from_elan(path):
    root = ElementTree.parse(path)
    at = {s.get("TIME_SLOT_ID"): int(s.get("TIME_VALUE")) / 1000 for s in root.iter("TIME_SLOT")}
    return sorted(
        (at[mark.get("TIME_SLOT_REF1")], at[mark.get("TIME_SLOT_REF2")], tier.get("TIER_ID"))
        for tier in root.iter("TIER")
        for mark in tier.iter("ALIGNABLE_ANNOTATION")
    )


READERS = {
    "json": from_json,
    "csv": from_csv,
    "audacity": from_audacity,
    "textgrid": from_praat,
    "elan": from_elan,
}


@pytest.fixture
def source(tmp_path):
    diarkit.write(TURNS, tmp_path / "in.json")
    return tmp_path / "in.json"


@pytest.mark.parametrize("format", READERS)
def test_another_reader_finds_the_same_turns(cli, source, format):
    path = source.with_name("talk" + FORMATS[format].upper())
    assert cli("convert", source, "-o", path).exit_code == 0
    assert READERS[format](path) == ROWS
    assert cli("convert", source, "--format", format).stdout_bytes == path.read_bytes()
    assert diarkit.read(path) == TURNS


@pytest.mark.parametrize("format", READERS)
def test_odd_turns(tmp_path, format):
    def through(*turns):
        diarkit.write(Diarization("f", turns), tmp_path / "out", format)
        return READERS[format](tmp_path / "out")

    assert through() == through(Turn(1, 1.0001, "A")) == []
    assert through(Turn(0, 1, "a\tb\nc\0d")) == [(0, 1, "a b c d")]
    assert through(Turn(0, 1, "")) == [(0, 1, "_")]
    twice = through(Turn(0, 2, "A"), Turn(1, 3, "A"))
    assert twice == [(0, 3, "A")] if format in ("textgrid", "elan") else len(twice) == 2


def test_rttm_has_underscores_for_spaces_but_never_merges_speakers(cli, refusal, source):
    first = cli("convert", source, "-o", "-").stdout.splitlines()[0]
    assert first == "SPEAKER talk 1 0.000 2.500 <NA> <NA> Zoë_O'Neil <NA> <NA>"
    diarkit.write(Diarization("f", [Turn(0, 1, "A B"), Turn(1, 2, "A_B")]), source)
    assert "one name in RTTM" in refusal("convert", source)


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1", "@SUM(A1)", " =1"])
def test_a_spreadsheet_runs_no_name(tmp_path, name):
    diarkit.write(Diarization("f", [Turn(0, 1, name)]), tmp_path / "a.csv")
    assert from_csv(tmp_path / "a.csv") == [(0, 1, f"'{name.strip()}")]


def test_renaming_swaps_and_merges(cli, refusal, tmp_path):
    path, output = tmp_path / "in.rttm", tmp_path / "out.json"
    diarkit.write(Diarization("f", [Turn(0, 2, "a"), Turn(1, 3, "b"), Turn(4, 5, "c")]), path)

    def renamed(*pairs):
        assert cli("convert", path, "-o", output, *(f"--rename={p}" for p in pairs)).exit_code == 0
        return from_json(output)

    assert renamed("a=b", "b=a", "c=Zoë B") == [(0, 2, "b"), (1, 3, "a"), (4, 5, "Zoë B")]
    assert renamed("a=X", "b=X") == [(0, 3, "X"), (4, 5, "c")]
    assert "a, b, c" in refusal("convert", path, "--rename", "d=X")
    assert "OLD=NEW" in refusal("convert", path, "--rename", "a")


def test_elan_links_its_media(cli, example, source):
    output = source.with_name("out.eaf")
    for words in (["run", example], ["convert", source, "--media", example]):
        assert cli(*words, "-o", output).exit_code == 0
        (link,) = ElementTree.parse(output).iter("MEDIA_DESCRIPTOR")
        assert link.get("MEDIA_URL") == example.as_uri()
        assert (output.parent / link.get("RELATIVE_MEDIA_URL")).resolve() == example
        output.unlink()


def test_refusals_leave_every_file_as_it_was(refusal, source):
    before = source.read_bytes()
    assert "is also an input" in refusal("convert", source, "-o", source)
    assert "unknown extension" in refusal("convert", source, "-o", source.with_suffix(".doc"))
    assert "cannot read" in refusal("convert", source.with_name("gone.eaf"), "-o", source)
    assert list(source.parent.iterdir()) == [source]
    assert source.read_bytes() == before


def test_standard_output_is_utf8_in_any_locale(source):
    environment = os.environ | {"PYTHONIOENCODING": "latin-1"}
    assert "李".encode() in subprocess.check_output([*COMMAND, "convert", source], env=environment)


def test_a_closed_pipe_ends_quietly(source):
    reader, writer = os.pipe()
    os.close(reader)
    result = subprocess.run([*COMMAND, "convert", source], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert result.stderr == b""


def test_light_commands_import_neither_scipy_nor_scikit_learn(example, tmp_path):
    turns, text = example.with_suffix(".rttm"), example.with_suffix(".json")
    commands = [
        ["--help"],
        ["score", turns, turns],
        *(["convert", turns, "--format", format] for format in FORMATS),
        *(["label", turns, text, "--format", format] for format in ("srt", "vtt", "json", "txt")),
    ]
    script = f"""
import sys
from diarkit.cli import main
for words in {[list(map(str, words)) for words in commands]}:
    main(words, standalone_mode=False)
sys.exit(" ".join({{"scipy", "sklearn"}} & set(sys.modules)) or 0)
"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (0, "")
