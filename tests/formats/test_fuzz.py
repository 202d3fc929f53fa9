"""Damaged files give a result or one line, never a traceback. Set FUZZ_ROUNDS to try harder."""

import json
import os
import random
import re

import pytest

import diarkit
from diarkit import Diarization, DiarkitError, Turn, formats
from diarkit.formats import transcripts

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", 60))
TURNS = Diarization("f", [Turn(0, 2.5, "Zoë"), Turn(2, 4, "B"), Turn(5, 6, "Zoë")])
WORDS = [{"word": " a", "start": 0, "end": 1}, {"word": " b", "start": 3, "end": 4}]
SAMPLES = {
    "turns.rttm": formats.dumps(TURNS, "rttm") + "NOSCORE f 1 1 1 <NA> <NA> <NA>\n",
    "turns.json": formats.dumps(TURNS, "json"),
    "turns.TextGrid": formats.dumps(TURNS, "textgrid"),
    "turns.eaf": formats.dumps(TURNS, "elan"),
    "regions.uem": "f 1 0 3\nf 1 4 6\n",
    "text.srt": "1\n00:00:00,000 --> 00:00:01,000\n<i>a</i>\n\n"
    "2\n00:00:03,000 --> 00:00:04,000\nb\n",
    "text.vtt": "WEBVTT\n\nNOTE n\n\nid\n00:00.000 --> 00:01.000 line:0\n<v A>a\n\n"
    "00:03.000 --> 00:04.000\nb",
    "text.json": json.dumps({"segments": [{"start": 0, "end": 4, "text": " a b", "words": WORDS}]}),
}
JUNK = [
    *("", " ", "\n", "\n\n", "\r", "\0", "\ufeff", "\u2028", "\udcff", "-->", "<", "&", '"', "-1"),
    *("0", "1e-9", "1e999", "NaN", "null", "true", "[]", "{}", '""', '"\\ud800"', "9" * 400),
    *(" " * 3000, "\n" * 3000, "[" * 3000, "1" * 5000),
]


def damaged(text, rng):
    tokens = re.findall(r'"[^"\n]*"|[\w.]+|\s+|.' if rng.random() < 0.5 else r"\w+|\W", text)
    for _ in range(rng.randint(1, 3)):
        at = rng.randrange(len(tokens))
        tokens[at : at + rng.choice([0, 1, 1, 1, 9, 999])] = [
            rng.choice(rng.choice([JUNK, tokens]))
        ]
    return "".join(tokens).encode(errors="surrogateescape")


def use(path):
    if path.stem == "regions":
        return [str(diarkit.score(TURNS, TURNS, uem=path))]
    if path.stem == "text":
        labelled = diarkit.label(TURNS, path)
        return [transcripts.dumps(labelled, format) for format in transcripts.OUTPUTS]
    json.dumps(diarkit.score(path, TURNS, collar=0.25).as_dict(), allow_nan=False)
    turns = diarkit.read(path)
    return [formats.dumps(turns, format) for format in formats.FORMATS]


@pytest.mark.filterwarnings("ignore::diarkit.DiarkitWarning")
@pytest.mark.parametrize("name", SAMPLES)
def test_damage(tmp_path, name):
    rng, path, refusals = random.Random(name), tmp_path / name, []
    for _ in range(ROUNDS):
        path.write_bytes(damaged(SAMPLES[name], rng))
        try:
            "".join(use(path)).encode()
        except DiarkitError as error:
            refusals.append(str(error))
    assert 0 < len(refusals) < ROUNDS
    assert all(len(message.splitlines()) == 1 for message in refusals)
