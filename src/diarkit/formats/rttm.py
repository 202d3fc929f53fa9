"""NIST's Rich Transcription Time Marked format, one record to a line:

    SPEAKER recording channel start duration <NA> <NA> speaker <NA> <NA>

The last two fields may be absent, and the channel is ignored.
"""

import re
from collections import defaultdict
from functools import cache
from pathlib import Path

from diarkit.errors import DiarkitError
from diarkit.formats.names import as_id, one_field
from diarkit.formats.text import records, seconds
from diarkit.turns import Diarization, Turn

OTHER_TYPES = {
    *("A/P", "CB", "EDIT", "FILLER", "IP", "LEXEME", "NO_RT_METADATA"),
    *("NON-LEX", "NON-SPEECH", "SEGMENT", "SPKR-INFO", "SU"),
}
CONFIDENCE = re.compile(r"<?n/?a>?|nan|none|[-+.,\de*]+", re.IGNORECASE)


def read(path: Path) -> dict[str, Diarization]:
    return read_types(path)["SPEAKER"]


def read_types(path: Path) -> dict[str, dict[str, Diarization]]:
    """The SPEAKER records and the NOSCORE records, each by recording."""
    found: dict[str, dict[str, list[Turn]]] = {
        "SPEAKER": defaultdict(list),
        "NOSCORE": defaultdict(list),
    }
    to_id = cache(as_id)
    for where, fields in records(path):
        kind = fields[0].upper()
        if kind in found:
            turn = _turn(fields, where)
            found[kind][to_id(fields[1])].append(turn)
        elif kind not in OTHER_TYPES:
            raise DiarkitError(f"{where}: is not RTTM: expected SPEAKER, found {fields[0][:30]!r}")
    return {
        kind: {name: Diarization(name, turns) for name, turns in recordings.items()}
        for kind, recordings in found.items()
    }


def _turn(fields: list[str], where: str) -> Turn:
    if len(fields) < 8:
        raise DiarkitError(f"{where}: has {len(fields)} fields, where RTTM has 8 to 10")
    if len(fields) > 10 or (len(fields) > 8 and not CONFIDENCE.fullmatch(fields[8])):
        raise DiarkitError(f"{where}: has a field too many; in names, write _ for a space")
    start, duration = seconds(fields[3], where), seconds(fields[4], where)
    return Turn(start, round(start + duration, 9), fields[7])


def dumps(diarization: Diarization) -> str:
    names = {speaker: one_field(speaker) for speaker in diarization.speakers}
    owners = {field: speaker for speaker, field in names.items()}
    for speaker, field in names.items():
        if owners[field] != speaker:
            raise DiarkitError(
                f"{speaker!r} and {owners[field]!r} are one name in RTTM; rename one"
            )
    recording = as_id(diarization.recording)
    return "".join(
        f"SPEAKER {recording} 1 {turn.start:.3f} {turn.duration:.3f}"
        f" <NA> <NA> {names[turn.speaker]} <NA> <NA>\n"
        for turn in diarization.turns
    )
