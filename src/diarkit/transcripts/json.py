"""Whisper's JSON: {"segments": [{"start", "end", "text", "words": [{"start", "end", "word"}]}]}.

Its relatives differ a little. WhisperX has words without times, whisper-timestamped says "text"
for "word", OpenAI's service lists the words beside the segments, and whisper.cpp has a
"transcription" with "offsets" in milliseconds.
"""

from bisect import bisect_right
from dataclasses import replace
from pathlib import Path
from typing import Any

from diarkit.errors import DiarkitError
from diarkit.formats.text import dump_json, read_json, span
from diarkit.transcripts.cues import Cue, Transcript, Word
from diarkit.turns import Seconds


def read(path: Path) -> Transcript:
    match document := read_json(path):
        case {"words": [_, *_], "text": str()} if not document.get("segments"):
            words = _words(document, 0.0, str(path))
            cues = [Cue(words[0].start, max(word.end for word in words), document["text"])]
        case {"segments": list(segments)} | {"transcription": list(segments)} | [*segments]:
            cues = [_cue(entry, f"{path}, segment {n}") for n, entry in enumerate(segments, 1)]
        case _:
            raise DiarkitError(f'{path}: is not a Whisper transcript: it has no list of "segments"')
    if not isinstance(document, dict):
        return Transcript(tuple(cues))
    moved = {"transcription"}
    if cues and not any(cue.words for cue in cues):
        cues = _share_out(_words(document, 0.0, str(path)), cues)
        moved.add("words")
    return Transcript(tuple(cues), {key: document[key] for key in document if key not in moved})


def _cue(entry: Any, where: str) -> Cue:
    match entry:
        case {"start": start, "end": end, "text": str(text)}:
            times = span(start, end, where)
        case {"offsets": {"from": int(start), "to": int(end)}, "text": str(text)}:
            times = span(f"{start}e-3", f"{end}e-3", where)
        case _:
            raise DiarkitError(f'{where}: needs a "start", an "end" and a "text"')
    return Cue(*times, text, words=_words(entry, times[0], where), original=entry)


def _words(parent: dict[str, Any], start: Seconds, where: str) -> tuple[Word, ...]:
    entries, words, times = parent.get("words") or [], [], (start, start)
    if not isinstance(entries, list):
        raise DiarkitError(f'{where}: "words" is not a list')
    for number, entry in enumerate(entries, 1):
        match entry:
            case {"word": str(text)} | {"text": str(text)}:
                if entry.get("start") is not None:  # if not, it goes with the word before
                    times = span(entry["start"], entry.get("end"), f"{where}, word {number}")
                words.append(Word(*times, text, original=entry))
            case _:
                raise DiarkitError(f'{where}, word {number}: needs a "word"')
    return tuple(words)


def _share_out(words: tuple[Word, ...], cues: list[Cue]) -> list[Cue]:
    starts = [cue.start for cue in cues[1:]]
    shares: list[list[Word]] = [[] for _ in cues]
    for word in words:
        shares[bisect_right(starts, (word.start + word.end) / 2)].append(word)
    return [replace(cue, words=tuple(share)) for cue, share in zip(cues, shares, strict=True)]


def dumps(transcript: Transcript) -> str:
    segments = [_segment(cue, number) for number, cue in enumerate(transcript.cues)]
    return dump_json(_fields(transcript.original) | {"segments": segments})


def _segment(cue: Cue, number: int) -> dict[str, Any]:
    segment = _fields(cue.original)
    if segment.get("text") != cue.text:
        segment.pop("tokens", None)  # they spell the segment before it was split
    segment |= {"id": number, "start": cue.start, "end": cue.end}
    segment |= {"speaker": cue.speaker, "text": cue.text}
    if cue.words:
        segment["words"] = [_fields(w.original) | {"speaker": w.speaker} for w in cue.words]
    return segment


def _fields(original: object) -> dict[str, Any]:
    return dict(original) if isinstance(original, dict) else {}
