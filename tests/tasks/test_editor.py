import random

import numpy as np
import pytest
from pages import TALK, press, rows, wait_for_paint
from playwright.sync_api import expect

import diarkit
from diarkit import Diarization, Turn
from diarkit.audio import Audio
from diarkit.core.intervals import talk_time

DOUBTFUL = Diarization(
    "talk", [Turn(0, 4, "ann", 0.9), Turn(5, 7, "bob", 0.3), Turn(8, 10, "ann", 0.6)]
)


@pytest.fixture
def saved(tmp_path):
    def save(page, key="Control+s"):
        with page.expect_download() as download:
            press(page, key)
        path = tmp_path / download.value.suggested_filename
        download.value.save_as(path)
        return diarkit.read(path)

    return save


def brief(diarization):
    return ", ".join(f"{t.speaker} {t.start:g}-{t.end:g}" for t in diarization.turns)


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ("Home r E v e Enter", "Eve 0-4, bob 5-7, Eve 8-10"),
        ("Home r b o b Enter", "bob 0-4, bob 5-7, bob 8-10"),
        ("n m a Enter", "ann 0-4, ann 5-7, ann 8-10"),
        ("Home 2", "bob 0-4, bob 5-7, ann 8-10"),
        ("n g C y Enter", "ann 0-4, Cy 5-7, ann 8-10"),
        ("Home ArrowRight s 2", "ann 0-1, bob 1-4, bob 5-7, ann 8-10"),
        ("n , , i", "ann 0-4, bob 4.8-7, ann 8-10"),
        ("n ArrowRight o", "ann 0-4, bob 5-6, ann 8-10"),
        ("Home ArrowRight s . i", "ann 0-1.1, ann 1.1-4, bob 5-7, ann 8-10"),
        ("Home ArrowRight a C y Enter", "ann 0-4, Cy 1-2, bob 5-7, ann 8-10"),
        ("n Delete", "ann 0-4, ann 8-10"),
    ],
)
def test_each_edit_is_made_undone_and_redone(visit, saved, keys, expected):
    page = visit(TALK)
    press(page, keys)
    assert brief(saved(page)) == expected
    press(page, "Control+z Control+z")
    assert saved(page) == TALK
    press(page, "Control+y Control+Shift+Z")
    assert brief(saved(page, "j")) == expected


@pytest.mark.parametrize("keys", ["Delete", "Home s", "n o", "n g C y Escape", "n m z Enter"])
def test_what_makes_no_sense_changes_nothing(visit, keys):
    page = visit(TALK)
    press(page, keys)
    expect(page.locator("#undo")).to_be_disabled()


def test_with_the_pointer_alone(visit, saved):
    page = visit(TALK)
    lane = page.locator("#lanes canvas").nth(1)
    second = lane.bounding_box()["width"] / 10
    lane.click(position={"x": 6 * second, "y": 9})
    ends = {"source_position": {"x": 7 * second, "y": 9}}
    lane.drag_to(lane, **ends, target_position={"x": 8 * second, "y": 9})
    wait_for_paint(page, 1, ".....###..")
    page.get_by_role("button", name="Give to").click()
    page.locator("#choices").get_by_text("ann").click()
    assert saved(page).turns[1] == Turn(5, pytest.approx(8, abs=0.02), "ann")


def test_the_queue_goes_by_doubt_and_only_checked_turns_are_known(visit, saved):
    page = visit(DOUBTFUL, Audio.from_samples(np.zeros(10 * 8000), 8000))
    press(page, "q")
    expect(page.locator("#status")).to_have_text("bob: 0:05.0 to 0:07.0, 30% sure")
    expect(page.locator("#play")).to_have_text("Pause")
    press(page, "c")
    expect(page.locator("#status")).to_have_text("ann: 0:08.0 to 0:10.0, 60% sure")
    press(page, "2")
    assert brief(saved(page, "k")) == "bob 5-7, bob 8-10"
    assert [turn.confidence for turn in saved(page, "j").turns] == [0.9, 1, 1]
    press(page, "q c")
    expect(page.locator("#message")).to_have_text("Every turn is checked.")


def test_edits_and_their_history_survive_a_reload(visit, saved):
    page = visit(TALK)
    press(page, "n Delete Home r E v e Enter Control+z")
    assert brief(saved(visit())) == "ann 0-4, ann 8-10"
    press(page, "Control+y")
    assert brief(saved(visit(TALK, reference=TALK))) == "Eve 0-4, Eve 8-10"
    press(page, "Control+z Control+z")
    assert saved(page) == TALK


def test_edits_stay_with_their_recording(visit):
    quiet, noisy = (Audio.from_samples(level * np.sin(np.arange(80000)), 8000) for level in (0, 1))
    press(visit(TALK, quiet), "n Delete")
    others = (TALK, noisy), (Diarization("other", TALK.turns), quiet)
    for inputs in (*others, (TALK.renamed({"ann": "Eve"}), quiet)):
        assert len(rows(visit(*inputs))) == 2
    assert len(rows(visit(TALK, quiet))) == 1


def test_a_typed_name_is_text(visit, saved):
    page, name = visit(TALK), '<img src=x onerror=alert(1)> "Zoë"'
    press(page, "Home r")
    page.keyboard.type(name + "\n")
    assert rows(page)[0][0] == saved(page, "j").speakers[0] == name
    assert saved(page).speakers[0] == name.replace(" ", "_")


def test_what_is_saved_is_what_is_shown(visit, saved, reference):
    page, rng = visit(reference), random.Random(0)
    moves = ["n", "p", "ArrowRight", "n ArrowRight", ". ."]
    edits = ["s", "1", "2", "i", "o", "Delete", "a x Enter", "g y Enter", "Control+z"]
    for _ in range(40):
        press(page, f"{rng.choice(moves)} {rng.choice(edits)} Escape")
    rttm, json = saved(page), saved(page, "j")
    assert diarkit.score(json, rttm).total.der == 0 < diarkit.score(reference, rttm).total.der
    shown = {name: (float(time[2:]), int(turns)) for name, time, _, turns in rows(page)}
    assert shown == {
        name: (pytest.approx(seconds, abs=0.051), sum(t.speaker == name for t in rttm.turns))
        for name, seconds in talk_time(rttm).items()
    }
