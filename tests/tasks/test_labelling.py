import html
import json
import random
from pathlib import Path

import av
import pytest

import diarkit
from diarkit import Diarization, DiarkitWarning, Turn

CASES = Path(__file__).parents[1] / "cases"
TURNS = Diarization("talk", [Turn(0, 2, "Ann"), Turn(2, 4, "Bo"), Turn(10, 12, "Ann")])
SRT = """\
1
00:00:00,000 --> 00:00:02,500
<i>Is a < b</i>
& c?

2
00:00:03,000 --> 00:00:03,000
Yes.
"""
VTT = """\
WEBVTT A title

NOTE by me

STYLE
::cue(.loud) { color: red }

first
00:00:00.000 --> 00:00:02.500 align:start
<v Somebody><c.loud>Is a &lt; b</c>
&amp; c?</v>

00:00:03.000 --> 00:00:03.000
Yes.
"""
DIALOGUE = "[00:00:00] Ann: Is a < b & c?\n\n[00:00:03] Bo: Yes.\n"


def words(*timed):
    return [{"word": text, "start": start, "end": end} for text, start, end in timed]


def segment(text, timed=(), start=0, end=4):
    return {"start": start, "end": end, "text": text, "words": words(*timed)}


@pytest.fixture
def files(tmp_path):
    """The turns, and a transcript given as text or as JSON."""

    def write(content, suffix="json", turns=TURNS):
        text = content if isinstance(content, str) else json.dumps(content)
        (tmp_path / f"talk.{suffix}").write_bytes(text.encode())
        diarkit.write(turns, tmp_path / "turns.json")
        return tmp_path / "turns.json", tmp_path / f"talk.{suffix}"

    return write


def said(paths):
    return [(cue.speaker, cue.text) for cue in diarkit.label(*paths).cues]


@pytest.mark.parametrize(("suffix", "text"), [("srt", SRT), ("VTT", VTT)])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_subtitles_as_people_save_them(cli, files, suffix, text, newline):
    paths = files("\ufeff" + text.replace("\n", newline) + newline * 2, suffix)
    assert cli("label", *paths).stdout == DIALOGUE


def test_spaces_at_the_ends_of_lines(cli, files):
    assert cli("label", *files(SRT.replace("\n", " \n"), "srt")).stdout == DIALOGUE
    assert cli("label", *files(VTT.replace("Yes", " \nYes"), "vtt")).stdout == DIALOGUE


def test_the_same_format_keeps_its_styling(cli, files):
    srt = cli("label", *files(SRT, "srt"), "--format", "srt").stdout
    assert srt.strip() == SRT.replace("<i>", "Ann: <i>").replace("Yes", "Bo: Yes").strip()
    vtt = cli("label", *files(VTT, "vtt"), "--format", "vtt").stdout
    assert vtt == VTT.replace("Somebody", "Ann").replace("</v>", "").replace("Yes", "<v Bo>Yes")


def test_json_keeps_its_other_fields(cli, files):
    whole = segment(" Hi.", [(" Hi.", 0, 1)], end=1) | {"tokens": [7]}
    whole["words"][0]["probability"] = 0.5
    shared = segment(" So? No.", [(" So?", 1, 2), (" No.", 2.5, 3)], start=1) | {"tokens": [8, 9]}
    paths = files({"language": "en", "segments": [whole, shared]})
    document = json.loads(cli("label", *paths, "--format", "json").stdout)
    first, *parts = document["segments"]
    assert (document["language"], first["tokens"]) == ("en", [7])
    assert first["words"] == [whole["words"][0] | {"speaker": "Ann"}]
    assert [(s["id"], s["start"], s["end"], s["speaker"], "tokens" in s) for s in parts] == [
        (1, 1, 2, "Ann", False),
        (2, 2.5, 4, "Bo", False),
    ]


@pytest.mark.parametrize("suffix", ["srt", "vtt"])
def test_ffmpeg_reads_our_subtitles_and_markup_stays_text(files, tmp_path, suffix):
    name, text = "<b>A&B</b> --", "x <y> &amp; -->\n\nz"
    paths = files([segment(text, end=1.5)] * 2, turns=Diarization("f", [Turn(0, 9, name)]))
    diarkit.label(*paths, tmp_path / f"out.{suffix}")
    with av.open(tmp_path / f"out.{suffix}") as container:
        cues = [(p.pts, p.duration, bytes(p).decode()) for p in container.demux() if p.size]
    text = text.replace("\n\n", "\n")
    voice = "<v &lt;b&gt;A&amp;B&lt;/b&gt; -&#45;>"
    payload = voice + html.escape(text) if suffix == "vtt" else f"{name}: {text}"
    assert set(cues) == {(0, 1500, payload)}


@pytest.mark.parametrize(
    "document",
    [
        [segment(' Hi, 42 "you"', [("Hi,", 0, 1), ("42", None, None), ('"you"', 3, 4)])],
        {"text": ' Hi, 42 "you"', "segments": [], "words": words(("Hi", 0, 1), ("you", 3, 4))},
        {"segments": [segment(' Hi, 42 "you"')], "words": words(("Hi", 0, 1), ("you", 3, 4))},
        {
            "transcription": [
                {"offsets": {"from": 0, "to": 2000}, "text": " Hi, 42"},
                {"offsets": {"from": 3000, "to": 4000}, "text": ' "you"'},
            ]
        },
    ],
    ids=["WhisperX", "words alone", "words beside segments", "whisper.cpp"],
)
def test_whispers_relatives(files, document):
    assert said(files(document)) == [("Ann", " Hi, 42"), ("Bo", ' "you"')]


def test_text_without_spaces_is_split_too(files):
    document = [segment("你好。再见", [("你好", 0, 1), ("再见", 3, 4)])]
    assert said(files(document)) == [("Ann", "你好。"), ("Bo", "再见")]


def test_a_word_in_overlap_stays_with_its_sentence(files):
    turns = Diarization("f", [Turn(0, 2.5, "Ann"), Turn(1, 9, "Bo")])
    document = [segment("a b", [("a", 1.1, 2.3), ("b", 3, 4)], start=1)]
    assert said(files(document, turns=turns)) == [("Bo", "a b")]


def test_words_in_silence_go_to_the_nearest_speaker_with_a_warning(files):
    document = [segment("a b", [("a", 5, 6), ("b", 8, 9)], start=5, end=9)]
    with pytest.warns(DiarkitWarning, match="same recording"):
        assert said(files(document)) == [("Bo", "a"), ("Ann", " b")]


@pytest.mark.filterwarnings("ignore::diarkit.DiarkitWarning")
def test_no_text_is_lost_even_when_words_and_text_disagree(files):
    rng, vocabulary = random.Random(0), [" a", " ab", "b", ",", " ", "", " 你", ' "c"']
    for _ in range(40):
        timed = [(rng.choice(vocabulary), t := rng.uniform(0, 12), t + 0.3) for _ in range(8)]
        text = "".join(word if rng.random() < 0.8 else " edit" for word, *_ in timed)
        cues = diarkit.label(TURNS, files([segment(text, timed)])[1]).cues
        assert "".join(cue.text for cue in cues) == text
        labelled = [word for cue in cues for word in cue.words]
        assert [(word.text, word.start, word.end) for word in labelled] == timed
        assert {item.speaker for item in (*cues, *labelled)} <= {"Ann", "Bo"}
        assert all(cue.start <= cue.end for cue in cues)


@pytest.mark.parametrize(
    ("content", "suffix", "cause"),
    [
        (SRT.replace("03,000 -->", "0x,000 -->"), "srt", "line 7: '00:00:0x,000 --> 00"),
        ("Just words.", "srt", "not valid SRT"),
        (VTT.replace("03.000\n", "03.0.0\n"), "vtt", "line 13: '00:00:03.000 --> 00"),
        (VTT + "\nAnd more.", "vtt", "'And more.' is in no cue"),
        (SRT, "vtt", "not valid VTT"),
        ('{"segments": [', "json", "not valid JSON"),
        ({"text": "No times."}, "json", "not a Whisper transcript"),
        ([segment("a", [("a", "soon", 1)])], "json", "segment 1, word 1"),
        ("Just words.", "txt", "must be one of .srt, .vtt, .json"),
    ],
)
def test_what_cannot_be_read_whole_is_refused(refusal, files, tmp_path, content, suffix, cause):
    assert cause in refusal("label", *files(content, suffix), "-o", tmp_path / "out.srt")
    assert not (tmp_path / "out.srt").exists()


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("backwards-cue.json", [(0.6, "host", " Hello"), (5.9, "guest", " Hi")]),
        ("split-character.json", [(0.6, "host", " Hello"), (5.9, "guest", " Hi")]),
        ("unnumbered.srt", [(0.6, "host", "Hi"), (5.9, "guest", "Thanks.")]),
        ("named-cues.vtt", [(0.6, "host", "Hello there."), (5.9, "guest", "Hi.")]),
        ("unpadded.vtt", [(2.09, "host", "Yes.")]),
        (
            "rolling.vtt",
            [
                (0.6, "host", "welcome back everyone"),
                (5.2, "guest", "thank you kindly"),
                (10.2, "host", "how many tapes"),
            ],
        ),
    ],
)
def test_what_other_programs_write(reference, name, expected, tmp_path):
    for suffix in ("srt", "vtt", "json"):
        cues = diarkit.label(reference, CASES / name, tmp_path / f"out.{suffix}").cues
        assert [(cue.start, cue.speaker, cue.text) for cue in cues] == expected
        if len(expected) > 1:
            again = diarkit.label(reference, tmp_path / f"out.{suffix}").cues
            assert [cue.text.strip() for cue in again] == [cue.text.strip() for cue in cues]


def subtitles(*texts):
    return "".join(
        f"{n + 1}\n00:00:0{n},000 --> 00:00:0{n + 1},000\n{text}\n\n"
        for n, text in enumerate(texts)
    )


@pytest.mark.parametrize(
    "texts",
    [
        ("No.", "No.", "No."),
        ("He said: go.", "She replied: no."),
        ("Note: a", "b", "Warning: c", "d"),
        ("It was in\n1999", "42", "At 10:30 --> home"),
    ],
)
def test_speech_that_looks_like_something_else_is_kept(files, texts):
    assert [text for _, text in said(files(subtitles(*texts), "srt"))] == list(texts)


@pytest.mark.parametrize("joint", ["", "\n", "\n\n", "\ufeff", "\n\ufeff"])
def test_joined_srt_files(files, joint):
    assert said(files(SRT.strip() + joint + SRT, "srt")) == 2 * said(files(SRT, "srt"))


@pytest.mark.parametrize(("suffix", "text"), [("srt", SRT), ("vtt", VTT)])
def test_a_cue_that_ends_before_it_starts_keeps_its_text(files, suffix, text):
    assert said(files(text.replace("--> 00:00:03", "--> 00:00:01"), suffix))[1] == ("Bo", "Yes.")


@pytest.mark.parametrize(
    ("encoding", "texts"),
    [
        ("utf-16", ["Zoë", "你好"]),
        ("cp1252", ["Grüße aus München, schön dich zu hören.", "Danke, „gleichfalls“."]),
        ("cp1251", ["Привет, как дела?", "Спасибо, хорошо."]),
        ("cp1250", ["Příliš žluťoučký kůň.", "Děkuji, dobře."]),
    ],
)
def test_subtitles_in_other_encodings(files, encoding, texts):
    turns, path = files("", "srt")
    path.write_text(subtitles(*texts), encoding)
    assert [text for _, text in said((turns, path))] == texts


SPOKEN = [(" Is", 0, 0.5), (" the", 0.5, 1), (" end?", 1, 1.6), (" It", 2.1, 2.5), (" is.", 3, 4)]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (" Is that end?", " It is."),
        (" Is the finish?", " That is."),
        (" Is it the very end?", " Oh, it is."),
        (" Is end?", " It."),
    ],
)
def test_a_corrected_text_is_still_split(files, first, second):
    assert said(files([segment(first + second, SPOKEN)])) == [("Ann", first), ("Bo", second)]


def test_a_corrected_word_that_comes_again_later(reference):
    host, guest = diarkit.label(reference, CASES / "corrected-word.json").cues
    assert host.text.endswith("our town's sound archive.") and guest.speaker == "guest"


@pytest.mark.parametrize("shift", [-0.5, 0.8])
def test_mistimed_words_stay_with_their_sentence(files, shift):
    timed = [(text, start + shift, end + shift) for text, start, end in SPOKEN]
    document = [segment(" Is the end? It is.", timed)]
    assert said(files(document)) == [("Ann", " Is the end?"), ("Bo", " It is.")]


def test_a_word_time_that_is_not_a_number(cli, files):
    timed = [SPOKEN[0], (" the", float("nan"), float("nan")), *SPOKEN[2:]]
    paths = files([segment(" Is the end? It is.", timed)])
    assert said(paths) == [("Ann", " Is the end?"), ("Bo", " It is.")]
    assert "NaN" not in cli("label", *paths, "--format", "json").stdout


def test_whisperx_keeps_no_old_speaker(cli, example):
    turns = example.with_suffix(".rttm")
    written = cli("label", turns, CASES / "word-segments.json", "--format", "json").stdout
    assert json.loads(written)["word_segments"][0]["speaker"] == "host" and "SPEAKER" not in written


def test_whisper_cpp_is_split_between_words_by_its_token_times(cli, files):
    def token(text, start, end):
        return {"text": text, "offsets": {"from": start, "to": end}}

    halves = "é".encode().decode("ascii", "surrogateescape")
    tokens = [token("[_BEG_]", 0, 0), token(" One", 0, 900), token(" caf", 900, 1900)]
    tokens += [token(halves[0], 1900, 2000), token(halves[1], 2000, 2200), {"text": ","}]
    tokens += [token(" yes", 2500, 4000), token("[_TT_200]", 4000, 4000)]
    document = {"transcription": [token(" One café, yes", 0, 4000) | {"tokens": tokens}]}
    turns, path = files("")
    path.write_text(json.dumps(document, ensure_ascii=False), "utf-8", "surrogateescape")
    assert said((turns, path)) == [("Ann", " One café,"), ("Bo", " yes")]
    first, _ = json.loads(cli("label", turns, path, "--format", "json").stdout)["segments"]
    assert [word["word"] for word in first["words"]] == [" One", " café,"]


def test_other_refusals(refusal, files, tmp_path):
    turns, transcript = files(SRT, "srt")
    for path in (turns, transcript):
        assert "is also an input" in refusal("label", turns, transcript, "-o", path)
    assert "must be one of" in refusal("label", turns, transcript, "-o", tmp_path / "out.doc")
    assert "no turns" in refusal("label", *files(SRT, "srt", Diarization("f")))


@pytest.mark.parametrize(("content", "suffix"), [("", "srt"), ("WEBVTT", "vtt"), ([], "json")])
def test_silence_gives_an_empty_dialogue(cli, files, content, suffix):
    result = cli("label", *files(content, suffix, Diarization("f")))
    assert (result.exit_code, result.output) == (0, "")
