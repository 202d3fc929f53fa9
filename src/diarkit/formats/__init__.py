"""Turns in files. Each format is a module here, imported on first use; a suffix chooses it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from diarkit.errors import DiarkitError
from diarkit.files import PathLike, write_text
from diarkit.formats.names import as_id, one_line, recording_id
from diarkit.turns import Diarization, Turn

if TYPE_CHECKING:
    from diarkit.intervals import Spans

__all__ = [
    "FORMATS",
    "dumps",
    "input_format",
    "listing",
    "output_format",
    "read",
    "read_all",
    "read_regions",
    "recording_id",
    "write",
]

T = TypeVar("T")


@dataclass(frozen=True)
class Format:
    suffix: str
    readable: bool


FORMATS = {
    "rttm": Format(".rttm", readable=True),
    "json": Format(".json", readable=True),
    "csv": Format(".csv", readable=False),
    "textgrid": Format(".TextGrid", readable=True),
    "elan": Format(".eaf", readable=True),
    "audacity": Format(".txt", readable=False),
}
_BY_SUFFIX = {about.suffix.lower(): name for name, about in FORMATS.items()}


def read(path: PathLike, recording: str | None = None) -> Diarization:
    """The turns in an RTTM, JSON, TextGrid or ELAN file. `recording` picks one out of several."""
    empty = Diarization(recording or recording_id(path))
    return _pick(read_all(path), recording, path, empty)


def read_all(path: PathLike) -> dict[str, Diarization]:
    """Every recording in a file, by id."""
    reader = import_module(f"{__name__}.{input_format(path) or 'rttm'}")
    return reader.read(Path(path))


def read_regions(path: PathLike, recording: str | None = None) -> "Spans":
    """The regions in a .uem file, or the times when anybody talks in a file of turns."""
    from diarkit.formats import uem
    from diarkit.intervals import turn_spans, union

    if Path(path).suffix.lower() == ".uem":
        return _pick(uem.read(Path(path)), recording, path, union([]))
    return union(turn_spans(read(path, recording)))


def write(diarization: Diarization, path: PathLike, format: str | None = None) -> None:
    """Write a file, whole or not at all, in `format` or else in the format of its suffix."""
    write_text(Path(path), dumps(diarization, output_format(path, format)))


def dumps(diarization: Diarization, format: str = "rttm") -> str:
    """The text of a file. Times are rounded to milliseconds, and turns of no length left out."""
    turns = (
        Turn(round(float(turn.start), 3), round(float(turn.end), 3), one_line(turn.speaker))
        for turn in diarization.turns
    )
    tidy = Diarization(diarization.recording, (turn for turn in turns if turn.duration > 0))
    return import_module(f"{__name__}.{output_format(None, format)}").dumps(tidy)


def input_format(path: PathLike) -> str | None:
    """The readable format that a file's suffix names, if any."""
    name = _BY_SUFFIX.get(Path(path).suffix.lower())
    return name if name and FORMATS[name].readable else None


def output_format(path: PathLike | None, format: str | None = None) -> str:
    """`format` if given, or else what the suffix names. With neither, RTTM."""
    if format is not None:
        if format.lower() not in FORMATS:
            raise DiarkitError(f"unknown format {format!r}; choose from {', '.join(FORMATS)}")
        return format.lower()
    suffix = Path(path or "").suffix.lower() or ".rttm"
    if suffix not in _BY_SUFFIX:
        known = ", ".join(about.suffix for about in FORMATS.values())
        raise DiarkitError(f"{path}: unknown extension; use one of {known}, or give --format")
    return _BY_SUFFIX[suffix]


def listing(names: Iterable[str], most: int = 5) -> str:
    """Names for a one-line message."""
    names = list(names)
    more = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


def _pick(found: Mapping[str, T], recording: str | None, path: PathLike, empty: T) -> T:
    if len(found) <= 1:
        return next(iter(found.values()), empty)
    if recording is not None and as_id(recording) in found:
        return found[as_id(recording)]
    problem = "choose one" if recording is None else f"none is {recording}"
    raise DiarkitError(f"{path}: holds {len(found)} recordings ({listing(found)}); {problem}")
