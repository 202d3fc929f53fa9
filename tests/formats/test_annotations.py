"""Files as Praat itself saves them, and as ELAN's users lay them out."""

import parselmouth
import pytest
from parselmouth.praat import call
from pympi import Eaf

import diarkit
from diarkit import DiarkitWarning, Turn

TURNS = (Turn(0, 1.5, "Zoë"), Turn(1.5, 4, "Li"))


def grid(tiers, labels):
    """Two intervals on each tier, and a tier of points."""
    made = call("Create TextGrid", 0, 4, f"{tiers} bell", "bell")
    for tier, texts in enumerate(labels, 1):
        call(made, "Insert boundary", tier, 1.5)
        for interval, text in enumerate(texts, 1):
            call(made, "Set interval text", tier, interval, text)
    call(made, "Insert point", len(labels) + 1, 2, "ding")
    return made


@pytest.mark.parametrize("form", ["TEXT", "SHORT_TEXT"])
def test_a_tier_for_each_speaker(tmp_path, form):
    path = tmp_path / "my talk.textgrid"
    made = grid("Zoë Li", [('she said "hi"', " "), ("", "你好")])
    made.save(str(path), parselmouth.Data.FileFormat(form))
    assert diarkit.read(path) == diarkit.Diarization("my_talk", TURNS)


def test_a_tier_of_names(tmp_path):
    grid("words Speakers", [("hi", "ho"), ("Zoë", "Li")]).save(str(tmp_path / "a.TextGrid"))
    assert diarkit.read(tmp_path / "a.TextGrid").turns == TURNS


def test_a_lone_tier_that_may_hold_names_is_pointed_out(tmp_path):
    grid("who", [("Zoë", "Li")]).save(str(tmp_path / "a.TextGrid"))
    with pytest.warns(DiarkitWarning, match="call it 'speakers'"):
        assert diarkit.read(tmp_path / "a.TextGrid").speakers == ["who"]


def test_a_textgrid_cut_short_is_pointed_out(tmp_path):
    path = tmp_path / "a.TextGrid"
    grid("A", [("hi", "hi")]).save(str(path))
    path.write_text(path.read_text().partition("intervals [2]")[0])
    with pytest.warns(DiarkitWarning, match="cut short"):
        diarkit.read(path)


def test_elan_participants_empty_annotations_and_dependent_tiers(tmp_path):
    document = Eaf()
    document.add_tier("utterances@1", part="Zoë")
    document.add_tier("Li")
    document.add_tier("gloss", parent="Li")
    document.add_annotation("utterances@1", 0, 1500, "hi")
    document.add_annotation("Li", 1500, 4000, "")
    document.add_annotation("gloss", 1500, 2000, "a word")
    document.to_file(tmp_path / "a.eaf")
    assert diarkit.read(tmp_path / "a.eaf").turns == TURNS
