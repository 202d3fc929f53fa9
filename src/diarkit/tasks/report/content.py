"""What a page is given: the turns, and the words of a transcript."""

import hashlib
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any

from diarkit.core.turns import Diarization, Seconds
from diarkit.formats.names import as_id, one_line
from diarkit.formats.transcripts import Cue
from diarkit.tasks.labelling.alignment import gaps

Json = dict[str, Any]


def content(diarization: Diarization, cues: Iterable[Cue]) -> Json:
    numbers = {name: number for number, name in enumerate(diarization.speakers)}
    # `run --known` gives 1 to the turns that were vouched for. Some systems give it to all.
    vouched = any(turn.confidence != 1 for turn in diarization.turns)
    turns = [
        as_span(turn.start, turn.end)
        | {"id": number, "speaker": numbers[turn.speaker], "confidence": turn.confidence}
        | {"checked": vouched and turn.confidence == 1}
        for number, turn in enumerate(diarization.turns)
    ]
    return {
        "recording": as_id(diarization.recording),
        "seconds": float(max((turn.end for turn in diarization.turns), default=0)),
        "names": list(map(one_line, numbers)),
        "turns": turns,
        "words": sorted((word for cue in cues for word in _words(cue)), key=lambda w: w["start"]),
        "groups": [],
        "errors": [],
    }


def fingerprint(data: Json, sound: str) -> str:
    """Edits are kept under it. It changes with the recording and its turns, and nothing else."""
    turns = [(turn["start"], turn["end"], turn["speaker"]) for turn in data["turns"]]
    return hashlib.sha256(
        ascii((data["recording"], data["names"], turns, sound)).encode()
    ).hexdigest()


def as_span(start: Seconds, end: Seconds) -> Json:
    return {"start": round(float(start), 3), "end": round(float(end), 3)}


def _words(cue: Cue) -> Iterator[Json]:
    """The cue's own text, which may have been corrected, cut where it has times."""
    found = gaps(cue.text, [word.text for word in cue.words])
    timed = [(cue.words[n], gap.cut) for n, gap in found.items() if n < len(cue.words)]
    cuts = [0, *(cut for _, cut in timed[1:]), len(cue.text)]
    spans = [as_span(word.start, word.end) for word, _ in timed] or [as_span(cue.start, cue.end)]
    for span, (left, right) in zip(spans, pairwise(cuts), strict=True):
        yield span | {"text": " " * (not left) + cue.text[left:right]}
