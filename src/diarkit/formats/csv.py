"""A table for spreadsheets (RFC 4180), one turn to a row. Columns are found by their headings."""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from diarkit.core.turns import Diarization, Turn
from diarkit.errors import DiarkitError
from diarkit.formats.names import as_id
from diarkit.formats.text import NoTurnsError, chance, span, with_point
from diarkit.runtime.reading import read_text, reading

NEEDED = ("start", "end", "speaker")
FORMULA = re.compile(r"['\s]*[=+@-]")


def read(path: Path) -> dict[str, Diarization]:
    lines = read_text(path).splitlines(keepends=True)
    with reading(path, "CSV"):
        first, delimiter, headings = _headings(path, lines)
        rows, turns = csv.reader(lines[first + 1 :], delimiter=delimiter), defaultdict(list)
        recording = ""
        for row in rows:
            cells = [cell.strip() for cell in row]
            if any(cells) and [cell.lower() for cell in cells] != headings:
                where = f"{path}, line {first + 1 + rows.line_num}"
                if any(cells[len(headings) :]):
                    raise DiarkitError(f"{where}: has more cells than there are headings")
                named = dict(zip(headings, cells, strict=False))
                recording = _revived(named.get("recording", "")) or recording  # as the row above
                turns[recording and as_id(recording)].append(_turn(named, where, delimiter))
    return {name: Diarization(name, own) for name, own in turns.items()}


def _headings(path: Path, lines: list[str]) -> tuple[int, str, list[str]]:
    """Their line, what a spreadsheet put between them, and the headings."""
    for number, line in enumerate(lines):
        for delimiter in ",;\t":
            cells = [cell.strip().lower() for cell in next(csv.reader([line], delimiter=delimiter))]
            if all(cells.count(heading) == 1 for heading in NEEDED):
                return number, delimiter, cells
    raise NoTurnsError(
        f"{path}: is not a table of turns: it needs one column each of start, end and speaker"
    )


def _turn(cells: dict[str, str], where: str, delimiter: str) -> Turn:
    if missing := [heading for heading in NEEDED if not cells.get(heading)]:
        raise DiarkitError(f"{where}: has no {missing[0]}")
    numbers = [cells["start"], cells["end"], cells.get("confidence", "")]
    # Between commas, a comma in a number may as well mark the thousands.
    start, end, confidence = numbers if delimiter == "," else map(with_point, numbers)
    return Turn(*span(start, end, where), _revived(cells["speaker"]), chance(confidence))


def dumps(diarization: Diarization) -> str:
    rated = any(turn.confidence is not None for turn in diarization.turns)
    rows = [
        [
            diarization.recording,
            *(f"{time:.3f}" for time in (turn.start, turn.end, turn.duration)),
            turn.speaker,
            *[turn.confidence] * rated,
        ]
        for turn in diarization.turns
    ]
    return table(
        [["recording", "start", "end", "duration", "speaker", *["confidence"] * rated], *rows]
    )


def table(rows: Iterable[Iterable[object]]) -> str:
    """Any rows, as CSV in which text stays text."""
    text = io.StringIO()
    csv.writer(text).writerows(
        [_inert(c) if isinstance(c, str) else c for c in row] for row in rows
    )
    return text.getvalue()


def _inert(name: str) -> str:
    """A leading apostrophe keeps a spreadsheet from running a name as a formula."""
    return f"'{name}" if FORMULA.match(name) else name


def _revived(cell: str) -> str:
    return cell.removeprefix("'") if FORMULA.match(cell) else cell
