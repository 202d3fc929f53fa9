import re

import numpy as np
import pytest
from pages import TALK, press, rows, wait_for_paint
from playwright.sync_api import expect

import diarkit
from diarkit import Diarization, Turn
from diarkit.audio import Audio


def test_talk_time_turn_counts_and_timeline(visit):
    page = visit(TALK)
    assert rows(page) == [["ann", "0:06.0", "75.0%", "2"], ["bob", "0:02.0", "25.0%", "1"]]
    wait_for_paint(page, 0, "####....##")
    wait_for_paint(page, 1, ".....##...")
    expect(page.locator("#play")).to_be_hidden()


def test_a_click_plays_from_there_and_the_playhead_moves(cli, visit, example, tmp_path):
    result = cli("report", example.with_suffix(".rttm"), example, "-o", tmp_path / "page.html")
    assert result.exit_code == 0
    page, seconds = visit(), Audio.open(example).expected_seconds
    page.locator("#lanes canvas").first.click()
    expect(page.locator("#play")).to_have_text("Pause")
    before = page.locator("#playhead").bounding_box()["x"]
    expect(page.locator("#clock")).to_have_text(re.compile(f"^0:({seconds / 2 + 1.5:.0f})"))
    assert page.locator("#playhead").bounding_box()["x"] > before
    page.keyboard.press("Space")
    expect(page.locator("#play")).to_have_text("Play")
    assert page.evaluate("document.querySelector('audio').duration") == pytest.approx(seconds, 0.01)


def test_keyboard_alone(visit):
    page = visit(TALK, Audio.from_samples(np.zeros(10 * 8000), 8000))
    for key, element, text in [
        ("+", "#range", "0:00 to 0:05"),
        ("End", "#range", "0:05 to 0:10"),
        ("0", "#range", "0:00 to 0:10"),
        ("ArrowLeft", "#clock", "0:09.0 /"),
        ("p", "#status", "ann: 0:08.0 to 0:10.0"),
        ("Home", "#status", "ann: 0:00.0 to 0:04.0"),
        ("n", "#status", "bob: 0:05.0"),
        ("p", "#status", "ann: 0:00.0"),
        ("Shift+N", "#clock", "0:08.0 /"),
        ("ArrowDown", ":focus", "bob"),
        ("Enter", "#status", "bob: 0:05.0 to 0:07.0"),
        ("Space", "#play", "Play"),
    ]:
        page.keyboard.press(key)
        expect(page.locator(element)).to_contain_text(text)


def test_zooming_and_dragging(visit):
    page = visit(TALK)
    page.get_by_label("Zoom in").click()
    wait_for_paint(page, 0, "####.")
    lane = page.locator("#lanes canvas").first
    width = lane.bounding_box()["width"]
    ends = {"source_position": {"x": 0.9 * width, "y": 9}}
    lane.drag_to(lane, **ends, target_position={"x": 0.1 * width, "y": 9})
    wait_for_paint(page, 0, "....#")
    expect(page.locator("#clock")).to_contain_text("0:00.0 /")


def test_errors_against_a_reference(visit):
    truth = Diarization("other", [Turn(0, 5, "A"), Turn(5, 7, "B"), Turn(8, 9, "B")])
    page = visit(TALK, reference=truth)
    expect(page.locator("#facts")).to_contain_text("37.5%")
    assert [row[0] for row in rows(page)[2:]] == ["Miss", "False alarm", "Confusion", "A", "B"]
    assert [row[2] for row in rows(page)[2:5]] == ["12.5%"] * 3
    for row, pattern in enumerate(["....#.....", ".........#", "........#."], 2):
        wait_for_paint(page, row, pattern)


def test_the_largest_errors_come_first_and_say_who_was_taken_for_whom(visit):
    truth = Diarization("talk", [Turn(0, 4.5, "A"), Turn(5, 7, "B"), Turn(8, 10, "B")])
    page = visit(TALK, reference=truth)
    expect(page.locator("#errors span")).to_have_text(["B was taken for ann", "A was missed"])
    page.locator("#errors button").first.click()
    expect(page.locator("#status")).to_have_text("ann: 0:08.0 to 0:10.0")


def test_space_plays_and_does_not_press_the_last_button_again(visit):
    page = visit(TALK, Audio.from_samples(np.zeros(10 * 8000), 8000))
    page.get_by_label("Zoom in").click()
    press(page, "Space")
    expect(page.locator("#play")).to_have_text("Pause")
    expect(page.locator("#range")).to_contain_text("0:00 to 0:05")


def test_words_follow_the_playhead_and_the_edits(visit, tmp_path):
    transcript = tmp_path / "talk.srt"
    transcript.write_text(
        "1\n00:00:00,000 --> 00:00:04,000\nIs 1 < 2 & so on?\n\n"
        "2\n00:00:05,000 --> 00:00:07,000\nYes.\n"
    )
    page = visit(TALK, transcript=transcript)
    expect(page.locator("#words .current")).to_have_text("Is 1 < 2 & so on?")
    press(page, "n")
    expect(page.locator("#words .current")).to_have_text("Yes.")
    expect(page.locator("#words bdi")).to_have_text(["ann", "bob"])
    press(page, "1")
    expect(page.locator("#words bdi")).to_have_text(["ann", "ann"])


def test_a_phone_needs_no_sideways_scrolling(visit):
    page = visit(TALK, reference=TALK)
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    for button in page.locator("#editbar button").all():
        expect(button).to_be_in_viewport(ratio=1)
    assert page.locator("#lanes canvas").first.bounding_box()["width"] > 300


def test_names_are_text(visit):
    names = ["</script><script>alert(1)</script>", "<img src=x onerror=alert(1)>", "__proto__"]
    names += ["<!-- content -->", "$script &amp; Zoë \\u003c"]
    title = "</title>" + "".join(names)
    turns = Diarization(title, [Turn(at, at + 1, name) for at, name in enumerate(names)])
    page = visit(turns, reference=turns)
    assert [row[0] for row in rows(page)] == [*names, "Miss", "False alarm", "Confusion", *names]
    assert page.title() == page.locator("h1").text_content() == title


def test_a_hundred_speakers_and_three_hours(visit):
    page = visit(Diarization("long", [Turn(2 * n, 2 * n + 2, f"s{n % 100}") for n in range(5400)]))
    page.get_by_role("button", name="s99", exact=True).click()
    press(page, "+ " * 10 + "Shift+N")
    expect(page.locator("#status")).to_have_text("s99: 6:38.0 to 6:40.0")
    wait_for_paint(page, 99, ".##.......")
    expect(page.locator("#ruler")).to_be_in_viewport()
    press(page, "n")
    expect(page.locator(".row.current")).to_contain_text("s0")
    expect(page.locator(".row.current")).to_be_in_viewport(ratio=0.9)


def test_nobody_speaks(visit):
    nothing = Diarization("quiet")
    page = visit(nothing, Audio.from_samples(np.zeros(0), 8000), reference=nothing)
    expect(page.locator("#status")).to_contain_text("Nobody speaks")


def test_refusals_lose_nothing(refusal, tmp_path):
    turns, page = tmp_path / "talk", tmp_path / "page.html"
    diarkit.write(TALK, turns)
    page.write_text("old")
    assert "also an input" in refusal("report", turns, "-o", turns)
    assert ".html" in refusal("report", turns, "-o", tmp_path / "talk.wav")
    assert "not audio" in refusal("report", turns, turns, "-o", page)
    assert page.read_text() == "old" and diarkit.read(turns) == TALK


def test_audio_shorter_than_the_turns_is_refused(tmp_path):
    with pytest.raises(diarkit.DiarkitError, match="other audio"):
        diarkit.report(TALK, Audio.from_samples(np.zeros(8000), 8000), output=tmp_path / "a.html")
