import json

import pytest

import diarkit
from diarkit import Diarization, Turn
from diarkit.scoring import Changes, change_points, error_spans

REF = [Turn(0, 10, "A"), Turn(10, 20, "B")]
HYP = [Turn(0, 12, "x"), Turn(12, 20, "y")]


@pytest.fixture
def save(tmp_path):
    def write(name, recording, turns):
        diarkit.write(Diarization(recording, turns), tmp_path / name)
        return tmp_path / name

    return write


def test_the_table_has_each_recording_a_total_and_the_conventions(cli, save):
    out = cli("score", save("r.rttm", "f", REF), save("h.rttm", "f", HYP), "--collar", 0.5).stdout
    heading, row, total = (line.split() for line in out.splitlines()[:3])
    assert (heading[2], row[:3]) == ("DER", ["f", "18.00", "8.33"])
    assert total == ["TOTAL", *row[1:]]
    assert "collar 0.5 s per side, overlap scored" in out


def test_totals_add_seconds_rather_than_average_rates():
    refs = [Diarization("long", [Turn(0, 90, "A")]), Diarization("short", [Turn(0, 10, "A")])]
    calls = []
    scores = diarkit.score(
        refs, [refs[0], Diarization("short")], progress=lambda *a: calls.append(a)
    )
    assert [score.der for score in scores.files.values()] == [0, 100]
    assert scores.total.der == 10
    assert calls == [("long", 0.5), ("short", 1)]


def test_or_and_xor_changes():
    turns = [Turn(0, 6, "A"), Turn(4, 10, "B"), Turn(12, 20, "A"), Turn(15, 16, "B")]
    ref = Diarization("f", turns)
    assert change_points(ref).tolist() == [5, 11]
    assert change_points(ref, xor=True).tolist() == [4, 6, 11, 15, 16]
    hyp = Diarization("f", [Turn(0, 5.5, "x"), Turn(5.5, 13, "y"), Turn(13, 20, "x")])
    score = diarkit.score(ref, hyp).total
    assert (score.changes_or, score.changes_xor) == (Changes(2, 2, 1), Changes(5, 2, 1))
    assert (score.changes_or.miss_rate, score.changes_or.false_alarm_rate) == (50, 100 / 3)
    assert diarkit.score(ref, hyp, tolerance=2).total.changes_or == Changes(2, 2, 2)
    assert diarkit.score(ref, hyp, uem={"f": [(0, 8)]}).total.changes_or == Changes(1, 1, 1)


def test_error_spans_heed_the_collar_and_the_regions():
    found = error_spans(Diarization("f", REF), Diarization("f", HYP), collar=1, regions=[(0, 11.5)])
    assert found.confusion.tolist() == [[11, 11.5]]
    assert found.mapping == {"x": "A"}


def test_lone_recordings_are_paired_whatever_their_ids(cli, save, tmp_path):
    (tmp_path / "u.uem").write_text("two 1 0 11\n")
    ref, hyp = save("r.TextGrid", "one", REF), save("h.rttm", "two", HYP)
    result = cli("score", ref, hyp, "--json", "--uem", tmp_path / "u.uem")
    assert "scoring two against r" in result.stderr
    assert json.loads(result.stdout)["files"]["r"]["seconds"]["confusion"] == 1


def test_folders(cli, save, tmp_path):
    for name in "abc":
        save(f"ref/{name}.eaf", name, REF)
    save("hyp/a.rttm", "a", HYP)
    save("hyp/a.json", "a", HYP)
    save("hyp/b.RTTM", "b", [])
    save("hyp/d.rttm", "d", HYP)
    (tmp_path / "hyp/._a.rttm").write_bytes(b"\0\5\xff")
    result = cli("score", tmp_path / "ref", tmp_path / "hyp", "--json")
    ders = {name: score["der"] for name, score in json.loads(result.stdout)["files"].items()}
    assert ders == {"a": 10, "b": 100, "c": 100}
    assert result.stderr.splitlines() == [
        "Warning: not in the reference, so not scored: d",
        "Warning: not in the hypothesis, so all missed: c",
    ]


def test_nothing_on_either_side_has_no_rates(cli, save):
    empty = save("e.rttm", "e", [])
    assert json.loads(cli("score", empty, empty, "--json").stdout)["total"]["der"] is None
    assert diarkit.score(Diarization("f"), Diarization("f")).files["f"].purity is None


def test_refusals(refusal, save, tmp_path):
    ref, hyp = save("two/a.rttm", "a", REF), save("h.rttm", "other", HYP)
    save("two/b.rttm", "b", REF)
    save("twice/a.rttm", "a", REF)
    save("twice/copy.rttm", "a", REF)
    (tmp_path / "none").mkdir()
    (tmp_path / "z.uem").write_text("z 1 0 5\n")
    assert "no recording in common" in refusal("score", tmp_path / "two", hyp)
    assert "a is given twice" in refusal("score", tmp_path / "twice", ref)
    assert "holds no file" in refusal("score", tmp_path / "none", ref)
    assert "gone.rttm: cannot read" in refusal("score", ref, tmp_path / "gone.rttm")
    assert "no region for a" in refusal("score", ref, ref, "--uem", tmp_path / "z.uem")
    for value in ("-1", "nan", "inf"):
        assert "collar must be" in refusal("score", ref, ref, "--collar", value)


def test_every_recording_of_a_tree_counts_once_whatever_its_format(tmp_path):
    for side, speaker in (("ref", "A"), ("hyp", "B")):
        for name in ("a.rttm", "a.TextGrid", "deep/b.rttm", "deep/er/c.eaf", "copies/b.json"):
            path = tmp_path / side / name
            diarkit.write(Diarization(path.stem, [Turn(0, 2, speaker)]), path)
        (tmp_path / side / "deep" / "whisper.json").write_text('{"segments": []}')
    scores = diarkit.score(tmp_path / "ref", tmp_path / "hyp")
    assert (list(scores.files), scores.total.speech) == (["a", "b", "c"], 6)
