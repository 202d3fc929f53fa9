import json
import random

import pytest

import diarkit
from diarkit import Diarization, Turn

TURNS = Diarization("talk", [Turn(0, 500, "Ann")])


def transcript(path, words, timed):
    entries = [{"word": word, "start": n / 2, "end": n / 2 + 0.4} for n, word in enumerate(words)]
    segment = {"start": 0, "end": entries[-1]["end"], "text": "".join(words)}
    path.write_text(json.dumps({"segments": [segment | ({"words": entries} if timed else {})]}))
    return path


@pytest.mark.parametrize("seed", range(20))
def test_every_cue_fits_and_no_word_is_lost(cli, tmp_path, seed):
    rng, output = random.Random(seed), tmp_path / "out.srt"
    words = [" " + "x" * rng.randint(1, 9) + rng.choice(["", "", ","]) for _ in range(60)]
    length, seconds = rng.randint(16, 42), rng.uniform(1, 7)
    diarkit.write(TURNS, tmp_path / "talk.rttm")
    inputs = tmp_path / "talk.rttm", transcript(tmp_path / "talk.json", words, seed % 2)
    limits = "--max-line-length", length, "--max-duration", seconds
    assert cli("label", *inputs, "-o", output, *limits).exit_code == 0

    said, reached = [], 0
    for block in output.read_text().strip().split("\n\n"):
        _, times, *lines = block.split("\n")
        start, end = (float(time[-6:].replace(",", ".")) for time in times.split(" --> "))
        assert reached <= start < end <= start + seconds + 0.001
        assert len(lines) <= 2 and max(map(len, lines)) <= length
        said, reached = said + " ".join(lines).removeprefix("Ann: ").split(), end
    assert said == "".join(words).split()


def test_a_cue_is_cut_at_punctuation_and_at_its_words_times(tmp_path):
    words = [f" {word}" for word in ["We", "came,", "and", "then", "we", "all", "left"]]
    path = transcript(tmp_path / "talk.json", words, timed=True)
    cues = diarkit.label(TURNS, path, max_duration=3).cues
    expected = [(0, 0.9, "We came,"), (1, 3.4, "and then we all left")]
    assert [(cue.start, cue.end, cue.text) for cue in cues] == expected


def test_chinese_is_broken_between_characters(tmp_path):
    path = transcript(tmp_path / "talk.json", list("今天我们参观镇上的声音档案馆"), timed=True)
    (cue,) = diarkit.label(TURNS, path, tmp_path / "out.vtt", max_line_length=8).cues
    assert cue.text == "今天我们参观镇上\n的声音档案馆"
