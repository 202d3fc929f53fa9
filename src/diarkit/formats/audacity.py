"""Audacity's label track: start, end and text, with tabs between. The text is the speaker."""

import re
from pathlib import Path

from diarkit.core.turns import Diarization, Turn
from diarkit.errors import DiarkitError
from diarkit.formats.text import span, with_point
from diarkit.runtime.reading import read_text

QUOTED = re.compile(r'"((?:[^"]|"")*)"')  # as a spreadsheet saves a cell


def holds_labels(path: Path) -> bool:
    """RTTM is often called .txt too. None of its lines starts with a number."""
    return bool(re.search(r'(?m)^[ \t"]*[-\d]', read_text(path, "replace")))


def read(path: Path) -> dict[str, Diarization]:
    turns = []
    for number, line in enumerate(read_text(path).split("\n"), 1):
        fields = [_unquoted(field) for field in line.strip().split(maxsplit=2)]
        if fields and fields[0] != "\\":  # which starts a label's range of frequencies
            where = f"{path}, line {number}"
            if len(fields) < 3:
                raise DiarkitError(f"{where}: needs a start, an end and a name, with tabs between")
            start, end, name = fields
            turns.append(Turn(*span(with_point(start), with_point(end), where), name))
    return {"": Diarization("", (turn for turn in turns if turn.duration))}


def _unquoted(field: str) -> str:
    return quoted[1].replace('""', '"') if (quoted := QUOTED.fullmatch(field)) else field


def dumps(diarization: Diarization) -> str:
    return "".join(f"{t.start:.6f}\t{t.end:.6f}\t{t.speaker}\n" for t in diarization.turns)
