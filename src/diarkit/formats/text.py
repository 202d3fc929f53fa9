"""What the text formats share: records and times, with errors that name the place in the file."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from diarkit.core.turns import MAX_SECONDS, Seconds
from diarkit.errors import DiarkitError
from diarkit.runtime.reading import read_text


class NoTurnsError(DiarkitError):
    """The file is JSON or CSV of another kind."""


def dump_json(document: object) -> str:
    return json.dumps(document, indent=2, ensure_ascii=False) + "\n"


def records(path: Path) -> Iterator[tuple[str, list[str]]]:
    """The place and fields of each line of a NIST file, without blank lines and comments."""
    text, name = read_text(path), str(path)
    if ";;" in text:
        text = re.sub(r"(?m)[ \t];;.*$", "", text)
    for number, line in enumerate(text.split("\n"), 1):
        fields = line.split()
        if fields and fields[0][0] not in ";#":
            yield f"{name}, line {number}", fields


def seconds(value: Any, where: str) -> Seconds:
    """A time from a file, checked."""
    try:
        time = float(value)
    except (TypeError, ValueError, OverflowError):
        comma = re.fullmatch(r"[\d.]+,\d+", str(value))
        advice = "; write decimals with a point" if comma else ""
        raise DiarkitError(f"{where}: {value!r:.40} is not a time in seconds{advice}") from None
    if not 0 <= time <= MAX_SECONDS:
        raise DiarkitError(f"{where}: the time {value!s:.40} is not from 0 to {MAX_SECONDS:,} s")
    return time


def with_point(number: str) -> str:
    """With a decimal comma made a point."""
    return re.sub(r"^(\d+),(\d+)$", r"\1.\2", number)


def chance(value: Any) -> float | None:
    """A confidence from a file. Other systems' scores, which are not from 0 to 1, are left out."""
    with suppress(TypeError, ValueError, OverflowError):
        return float(value) if 0 <= float(value) <= 1 else None
    return None


def span(start: Any, end: Any, where: str) -> tuple[Seconds, Seconds]:
    start, end = seconds(start, where), seconds(end, where)
    if end < start:
        raise DiarkitError(f"{where}: ends at {end} s, before its start at {start} s")
    return start, end
