"""NIST's Rich Transcription Time Marked format, one record to a line:

    SPEAKER recording channel start duration <NA> <NA> speaker <NA> <NA>

The last two fields, a confidence and a look-ahead time, may be absent. The channel is ignored.
"""

import re
from collections import defaultdict
from functools import cache
from pathlib import Path

from diarkit.core.turns import Diarization, Turn
from diarkit.errors import DiarkitError
from diarkit.formats.names import as_id, one_field
from diarkit.formats.text import chance, records, seconds

OTHER_TYPES = {
    *("A/P", "CB", "EDIT", "FILLER", "IP", "LEXEME", "NO_RT_METADATA"),
    *("NON-LEX", "NON-SPEECH", "SEGMENT", "SPKR-INFO", "SU"),
}
UNUSED = ["<NA>", "<NA>"]
NOTHING = re.compile(r"<?n/?a>?|nan|none", re.IGNORECASE)
CONFIDENCE = re.compile(rf"{NOTHING.pattern}|[-+]?[.,\d][-+.,\de*]*", re.IGNORECASE)


def read(path: Path) -> dict[str, Diarization]:
    return read_types(path)["SPEAKER"]


def read_types(path: Path) -> dict[str, dict[str, Diarization]]:
    """The SPEAKER records and the NOSCORE records, each by recording."""
    found: dict[str, dict[str, list[Turn]]] = {
        "SPEAKER": defaultdict(list),
        "NOSCORE": defaultdict(list),
    }
    to_id = cache(as_id)
    lines = list(records(path))
    numbered = _has_numbered_names(path, [fields for _, fields in lines if fields[8:] != UNUSED])
    for where, fields in lines:
        kind = fields[0].upper()
        if kind in found:
            turn = _turn(fields, where, numbered)
            found[kind][to_id(fields[1])].append(turn)
        elif kind not in OTHER_TYPES:
            raise DiarkitError(f"{where}: is not RTTM: expected SPEAKER, found {fields[0][:30]!r}")
    return {
        kind: {name: Diarization(name, turns) for name, turns in recordings.items()}
        for kind, recordings in found.items()
    }


def _has_numbered_names(path: Path, lines: list[list[str]]) -> bool:
    """Whether the 1 and 2 of "Speaker 1 <NA>" and "Speaker 2 <NA>" are not confidences."""
    pairs = set()
    for fields in lines:
        words = [word for word in fields[7:] if not NOTHING.fullmatch(word)]
        if len(words) > 1 and len(fields) - len(words) < 9 and fields[0].upper() == "SPEAKER":
            pairs.add((" ".join(words[:-1]), words[-1]))
    whole = [(name, int(number)) for name, number in pairs if re.fullmatch(r"\d{1,9}", number)]
    fractions = any(re.fullmatch(r"\d*[.,]\d+", number) for _, number in pairs)
    if fractions or len(whole) == len(dict(whole)):
        return False
    if min(number for _, number in whole) > 1:
        raise DiarkitError(
            f"{path}: the numbers after {whole[0][0]!r} may be parts of names or confidences;"
            " write _ for a space in a name, and confidences from 0.0 to 1.0"
        )
    return True


def _turn(fields: list[str], where: str, numbered: bool) -> Turn:
    if len(fields) < 8:
        raise DiarkitError(f"{where}: has {len(fields)} fields, where RTTM has 8 to 10")
    name, confidence = fields[7], None
    if fields[8:] != UNUSED:
        name = _name(fields, where, numbered)
        confidence = next(map(chance, fields[8 + name.count(" ") :]), None)
    start, duration = seconds(fields[3], where), seconds(fields[4], where)
    return Turn(start, round(1e9 * (start + duration)) / 1e9, name, confidence)


def _name(fields: list[str], where: str, numbered: bool) -> str:
    """People type names with spaces, so a name goes on until the fields that can follow it."""
    words = fields[7:]
    while len(words) > max(1, len(fields) - 9) and CONFIDENCE.fullmatch(words[-1]):
        if numbered and words[-1].isdigit():
            break
        words.pop()
    shifted = len(words) > 1 and not NOTHING.fullmatch(fields[5])
    if shifted or any("<" in word for word in words[1:]):
        raise DiarkitError(f"{where}: has a field too many; in an id, write _ for a space")
    return " ".join(words)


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
        f" <NA> <NA> {names[turn.speaker]} {_confidence(turn)} <NA>\n"
        for turn in diarization.turns
    )


def _confidence(turn: Turn) -> str:
    return "<NA>" if turn.confidence is None else f"{turn.confidence:.2f}"
