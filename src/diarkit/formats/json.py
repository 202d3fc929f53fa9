"""diarkit's JSON: {"recording", "speakers", "turns": [{"start", "end", "speaker"}]}.

A turn may have a "confidence" too.
"""

import json
from pathlib import Path

from diarkit.core.turns import Diarization, Turn
from diarkit.errors import DiarkitError
from diarkit.formats.names import as_id
from diarkit.formats.text import NoTurnsError, chance, dump_json, span
from diarkit.runtime.reading import read_text, reading


def read(path: Path) -> dict[str, Diarization]:
    with reading(path, "JSON"):
        match json.loads(read_text(path, "surrogateescape")):
            case {"turns": list(entries)} as document:
                dump_json(document).encode()  # half a character, which no output could hold
                name = as_id(str(name)) if (name := document.get("recording")) else ""
                turns = (_turn(entry, f"{path}, turn {n}") for n, entry in enumerate(entries, 1))
                second = document.get("runner_up")
                return {name: Diarization(name, turns, second if type(second) is int else None)}
    raise NoTurnsError(f'{path}: is not a diarization: it has no list of "turns"')


def _turn(entry: object, where: str) -> Turn:
    match entry:
        case {"start": start, "end": end, "speaker": str() | int() as speaker, **rest} if (
            speaker != ""
        ):
            confidence = chance(rest.get("confidence"))
            return Turn(*span(start, end, where), str(speaker).strip(), confidence)
    raise DiarkitError(f'{where}: needs a "start", an "end" and a "speaker"')


def dumps(diarization: Diarization) -> str:
    return dump_json(
        {
            "recording": diarization.recording,
            "speakers": diarization.speakers,
            **({"runner_up": diarization.runner_up} if diarization.runner_up else {}),
            "turns": list(map(_entry, diarization.turns)),
        }
    )


def _entry(turn: Turn) -> dict[str, object]:
    rated = {} if turn.confidence is None else {"confidence": turn.confidence}
    return {"start": turn.start, "end": turn.end, "speaker": turn.speaker, **rated}
