"""A table for spreadsheets (RFC 4180), one turn to a row."""

import csv
import io

from diarkit.core.turns import Diarization


def dumps(diarization: Diarization) -> str:
    table = io.StringIO()
    writer = csv.writer(table)
    writer.writerow(["recording", "start", "end", "duration", "speaker"])
    for turn in diarization.turns:
        times = (f"{time:.3f}" for time in (turn.start, turn.end, turn.duration))
        writer.writerow([_inert(diarization.recording), *times, _inert(turn.speaker)])
    return table.getvalue()


def _inert(name: str) -> str:
    """A leading apostrophe keeps a spreadsheet from running a name as a formula."""
    return f"'{name}" if name.lstrip().startswith(("=", "+", "-", "@")) else name
