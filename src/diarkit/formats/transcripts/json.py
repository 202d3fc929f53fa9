"""Whisper's JSON: {"segments": [{"start", "end", "text", "words": [{"start", "end", "word"}]}]}.

Its relatives differ a little. WhisperX has words without times, whisper-timestamped says "text"
for "word", OpenAI's service lists the words beside the segments, and whisper.cpp has tokens.
"""

import json
from bisect import bisect_right
from dataclasses import replace
from pathlib import Path
from typing import Any

from diarkit.core.turns import Seconds
from diarkit.errors import DiarkitError
from diarkit.formats.text import dump_json, seconds
from diarkit.formats.transcripts import whisper_cpp
from diarkit.formats.transcripts.cues import Cue, Transcript, Word
from diarkit.runtime.reading import read_text, reading

WORD_LISTS = ("words", "word_segments")  # all the words, beside the segments
WHOLE_SEGMENT = ("tokens", "offsets", "timestamps")  # wrong for the parts of a split one


def read(path: Path) -> Transcript:
    with reading(path, "JSON"):
        document = json.loads(read_text(path, "surrogateescape"), parse_constant=lambda _: None)
        match document:
            case {"transcription": list(entries)} if "segments" not in document:
                del document["transcription"]
                document["segments"] = whisper_cpp.as_segments(entries)
                document = whisper_cpp.mended(document)
            case [*segments]:
                document = {"segments": segments}
        dump_json(document).encode()  # half a character, which no output could hold
    match document:
        case {"words": [_, *_], "text": str()} if not document.get("segments"):
            words = _words(document["words"], 0.0, str(path))
            cues = [Cue(words[0].start, max(word.end for word in words), document["text"])]
        case {"segments": list(segments)}:
            cues = []
            for number, entry in enumerate(segments, 1):
                cues.append(_cue(entry, cues[-1].end if cues else 0, f"{path}, segment {number}"))
        case _:
            raise DiarkitError(f'{path}: is not a Whisper transcript: it has no list of "segments"')
    if cues and not any(cue.words for cue in cues):
        loose: object = next(filter(None, map(document.get, WORD_LISTS)), [])
        cues = _share_out(_words(loose, 0.0, str(path)), cues)
    return Transcript(tuple(cues), document)


def _cue(entry: Any, after: Seconds, where: str) -> Cue:
    match entry:
        case {"start": _, "end": _, "text": str(text)}:
            start, end = _times(entry, (after, after), where)
            words = _words(entry.get("words") or [], start, where)
            return Cue(start, end, text, words=words, original=entry)
    raise DiarkitError(f'{where}: needs a "start", an "end" and a "text"')


def _words(entries: object, start: Seconds, where: str) -> tuple[Word, ...]:
    if not isinstance(entries, list):
        raise DiarkitError(f'{where}: "words" is not a list')
    words, times = [], (start, start)
    for number, entry in enumerate(entries, 1):
        match entry:
            case {"word": str(text)} | {"text": str(text)}:
                times = _times(entry, times, f"{where}, word {number}")
                words.append(Word(*times, text, original=entry))
            case _:
                raise DiarkitError(f'{where}, word {number}: needs a "word"')
    return tuple(words)


def _times(
    entry: dict[str, Any], otherwise: tuple[Seconds, Seconds], where: str
) -> tuple[Seconds, Seconds]:
    """Recognisers write times that are missing, under zero or backwards. The text still counts."""
    start, end = (
        None
        if time is None
        else seconds(max(time, 0) if type(time) in (int, float) else time, where)
        for time in (entry.get("start"), entry.get("end"))
    )
    if start is None:
        return otherwise if end is None else (min(otherwise[1], end), end)
    return start, max(start, end or 0)


def _share_out(words: tuple[Word, ...], cues: list[Cue]) -> list[Cue]:
    starts = [cue.start for cue in cues[1:]]
    shares: list[list[Word]] = [[] for _ in cues]
    for word in words:
        shares[bisect_right(starts, (word.start + word.end) / 2)].append(word)
    return [replace(cue, words=tuple(share)) for cue, share in zip(cues, shares, strict=True)]


def dumps(transcript: Transcript) -> str:
    document = _fields(transcript.original)
    segments = [_segment(cue, number) for number, cue in enumerate(transcript.cues)]
    if words := [word for segment in segments for word in segment.get("words") or []]:
        document |= {key: words for key in WORD_LISTS if key in document}
    return dump_json(document | {"segments": segments})


def _segment(cue: Cue, number: int) -> dict[str, Any]:
    segment = _fields(cue.original)
    if segment.get("text") != cue.text:
        segment = {key: segment[key] for key in segment if key not in WHOLE_SEGMENT}
    segment |= {"id": number, "start": cue.start, "end": cue.end}
    segment |= {"speaker": cue.speaker, "text": cue.text}
    if cue.words:
        segment["words"] = [_fields(w.original) | {"speaker": w.speaker} for w in cue.words]
    return segment


def _fields(original: object) -> dict[str, Any]:
    return dict(original) if isinstance(original, dict) else {}
