"""Which recording each result in a folder came from, since a name alone does not say.

It is a hidden file in that folder, with a line of JSON for each result.
"""

import hashlib
import json
import os
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

NAME = ".diarkit-sources.jsonl"


@dataclass(frozen=True)
class Entry:
    output: str  # below the folder
    recording: str
    source: str
    fingerprint: str
    version: int = 1


def read(folder: Path) -> list[Entry]:
    """The last entry of each result that is still there."""
    entries = {}
    for line in (folder / NAME).read_bytes().splitlines() if (folder / NAME).exists() else []:
        with suppress(ValueError, TypeError):  # a line cut short by a full disk
            entry = Entry(**json.loads(line))
            entries[entry.output] = entry
    return [entry for entry in entries.values() if (folder / entry.output).exists()]


def add(folder: Path, entry: Entry) -> None:
    with (folder / NAME).open("a") as file:
        file.write(json.dumps(asdict(entry)) + "\n")


def fingerprint(path: Path) -> str:
    """Enough to know a file again after it has moved, without reading it all."""
    try:
        if path.is_file():
            with path.open("rb") as file:
                size = file.seek(0, os.SEEK_END)
                file.seek(size // 2)
                return f"{size}-{hashlib.sha256(file.read(16384)).hexdigest()[:16]}"
    except OSError:
        pass  # its job will say why
    return ""
