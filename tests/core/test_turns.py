import pytest

from diarkit import Diarization, Turn

TURNS = Diarization("talk", [Turn(0, 2, "Ann", 0.5), Turn(0, 2, "Bo"), Turn(3, 4.5, "Ann")])


def test_to_and_from_pyannote():
    pytest.importorskip("pyannote.core")
    annotation = TURNS.to_pyannote()
    assert (annotation.uri, annotation.chart()) == ("talk", [("Ann", 3.5), ("Bo", 2)])
    assert Diarization.from_pyannote(annotation) == TURNS


def test_to_and_from_a_table():
    pytest.importorskip("pandas")
    table = TURNS.to_dataframe()
    assert (table["end"] - table["start"]).groupby(table["speaker"]).sum()["Ann"] == 3.5
    back = Diarization.from_dataframe(table, "talk")
    assert back == TURNS and [turn.confidence for turn in back.turns] == [0.5, None, None]
    assert Diarization.from_dataframe(table[["speaker", "start", "end"]], "talk") == TURNS
