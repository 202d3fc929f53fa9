import csv
import json
import random
from dataclasses import astuple
from itertools import groupby
from statistics import median

import pytest

import diarkit
from diarkit import Diarization, Turn

TALK = Diarization(
    "talk", [Turn(1, 5, "=Ann"), Turn(2, 3, "Bo"), Turn(4, 8, "Bo"), Turn(8.5, 10, "=Ann")]
)


def naive(diarization):
    """By looking at each whole second."""
    talking = [{t.speaker for t in diarization.turns if t.start <= at < t.end} for at in range(60)]
    turns = []
    for order, name in enumerate(diarization.speakers):
        for talks, seconds in groupby(range(60), lambda at, name=name: name in talking[at]):
            own = list(seconds)
            turns += [(own[0], -own[-1] - 1, order, name)] * talks
    responses, made, suffered, reached, holder = [], [], [], 0, None
    for start, minus_end, _, name in sorted(turns):
        if -minus_end > reached:
            if holder not in (None, name):
                responses.append((name, start - reached))
                made += [name] * (start < reached)
                suffered += [holder] * (start < reached)
            reached, holder = -minus_end, name
    speakers = {}
    for name in {turn[3] for turn in turns}:
        lengths = [-minus_end - start for start, minus_end, _, who in turns if who == name]
        gaps = [gap for who, gap in responses if who == name]
        speakers[name] = (
            *(sum(lengths), 100 * sum(lengths) / sum(map(len, talking))),
            *(len(lengths), median(lengths), max(lengths)),
            sum(name in now and len(now) > 1 for now in talking),
            *(made.count(name), suffered.count(name), median(gaps) if gaps else None),
        )
    speech, overlap = (sum(len(now) > fewer for now in talking) for fewer in (0, 1))
    return (len(speakers), speech, reached - speech, overlap), speakers


@pytest.mark.parametrize("seed", range(60))
def test_it_equals_a_naive_count(seed):
    rng = random.Random(seed)

    def turn():
        start = rng.randrange(45)
        return Turn(start, start + rng.choice([0, 1, 1, 2, 3, 5, 12]), rng.choice("abcd"))

    given = [
        Diarization(f"r{n}", [turn() for _ in range(rng.randrange(14))]) for n in range(seed % 4)
    ]
    talk = diarkit.stats(*given)
    for diarization, whole in zip(given, talk.recordings, strict=True):
        totals, speakers = naive(diarization)
        rows = [astuple(own) for own in talk.speakers if own.recordings == (whole.recording,)]
        assert astuple(whole) == (diarization.recording, *totals)
        assert {row[0]: row[2:] for row in rows} == {
            name: pytest.approx(values, abs=1e-3) for name, values in speakers.items()
        }


def test_pooling_adds_up_people_but_not_numbered_speakers():
    one = Diarization("one", [Turn(0, 2, "Ann"), Turn(2, 3, "speaker_1")])
    two = Diarization("two", [Turn(0, 1, "speaker_1"), Turn(2, 8, "Ann")])
    rows = diarkit.stats(one, two, pooled=True).speakers
    assert [(own.speaker, own.recordings, own.share, own.median_turn) for own in rows] == [
        ("Ann", ("one", "two"), 80, 4),
        ("one/speaker_1", ("one",), 10, 1),
        ("two/speaker_1", ("two",), 10, 1),
    ]


def test_table_json_and_csv_agree(cli, tmp_path):
    diarkit.write(TALK, tmp_path / "talk.json")
    (tmp_path / "quiet.rttm").touch()
    table = [line.split() for line in cli("stats", tmp_path).stdout.splitlines()]
    assert ["talk", "2", "8.50", "1.50", "2.00"] in table
    assert ["talk", "Bo", "5.00", "47.62", "2", "2.50", "4.00", "2.00", "1", "0", "-1.00"] in table
    ann = json.loads(cli("stats", tmp_path, "--json").stdout)["speakers"][0]
    assert (ann["speaker"], ann["interruptions_suffered"], ann["response_time"]) == ("=Ann", 1, 0.5)
    rows = csv.DictReader(cli("stats", tmp_path, "--csv").stdout.splitlines())
    assert [(row["speaker"], row["response_time"], row["recording_speech"]) for row in rows] == [
        ("'=Ann", "0.5", "8.5"),
        ("Bo", "-1.0", "8.5"),
        ("", "", "0.0"),
    ]


def test_a_bad_file_costs_only_itself(cli, tmp_path):
    diarkit.write(TALK, tmp_path / "talk.rttm")
    (tmp_path / "bad.rttm").write_text("nonsense")
    for inputs in ([tmp_path], sorted(tmp_path.iterdir())):
        result = cli("stats", *inputs)
        assert (result.exit_code, "Bo" in result.stdout) == (1, True)
        assert result.stderr.startswith(f"Failed: {tmp_path / 'bad.rttm'}, line 1")


def test_scores_as_csv(cli, tmp_path):
    diarkit.write(Diarization("=talk", TALK.turns), tmp_path / "a.rttm")
    diarkit.write(Diarization("=talk", TALK.turns[:-1]), tmp_path / "b.rttm")
    lines = cli("score", tmp_path / "a.rttm", tmp_path / "b.rttm", "--csv").stdout.splitlines()
    assert [(row["recording"], row["seconds_miss"]) for row in csv.DictReader(lines)] == [
        ("'=talk", "1.5"),
        ("TOTAL", "1.5"),
    ]
