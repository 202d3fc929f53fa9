"""Turns in files. Each format is a module here, imported on first use; a suffix chooses it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from importlib import import_module
from pathlib import Path

from diarkit.core.turns import Diarization, Turn
from diarkit.errors import DiarkitError, listing
from diarkit.formats.names import as_id, one_line, recording_id
from diarkit.runtime.files import PathLike, write_text

__all__ = [
    "FORMATS",
    "READABLE",
    "dumps",
    "input_format",
    "output_format",
    "pick",
    "read",
    "read_all",
    "recording_id",
    "write",
]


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
READABLE = [about.suffix for about in FORMATS.values() if about.readable]
_BY_SUFFIX = {about.suffix.lower(): name for name, about in FORMATS.items()}


def read(path: PathLike, recording: str | None = None) -> Diarization:
    """The turns in an RTTM, JSON, TextGrid or ELAN file. `recording` picks one out of several."""
    path = Path(path)
    found = {name or recording_id(path): turns for name, turns in read_all(path).items()}
    if not found:
        return Diarization(recording or recording_id(path))
    if recording is None and len(found) > 1:
        raise DiarkitError(f"{path}: holds {len(found)} recordings ({listing(found)}); choose one")
    return pick(found, found if recording is None else [as_id(recording)], path)


def read_all(path: Path, media: str = "") -> dict[str, Diarization]:
    """Every recording in a file, by the id that the file states, or else by "".

    `media` is the name of the audio, for ELAN, whose linked files each have their own clock.
    """
    format = input_format(path) or "rttm"
    reader = import_module(f"{__name__}.{format}")
    return reader.read(path, media) if format == "elan" else reader.read(path)


def pick(found: Mapping[str, Diarization], ids: Iterable[str], origin: Path) -> Diarization:
    """The recording under the first of `ids` that is there."""
    for name in ids:
        if name in found:
            return replace(found[name], recording=name)
    raise DiarkitError(f"{origin}: has the turns of {listing(found)}, and none is {name}")


def write(diarization: Diarization, path: PathLike, format: str | None = None) -> None:
    """Write a file, whole or not at all, in `format` or else in the format of its suffix."""
    path = Path(path)
    write_text(path, dumps(diarization, output_format(path, format)))


def dumps(diarization: Diarization, format: str = "rttm") -> str:
    """The text of a file. Times are rounded to milliseconds, and turns of no length left out."""
    turns = (
        Turn(round(float(turn.start), 3), round(float(turn.end), 3), one_line(turn.speaker))
        for turn in diarization.turns
    )
    tidy = replace(diarization, turns=tuple(turn for turn in turns if turn.duration > 0))
    return import_module(f"{__name__}.{output_format(None, format)}").dumps(tidy)


def input_format(path: Path) -> str | None:
    """The readable format that a file's suffix names, if any."""
    name = _BY_SUFFIX.get(path.suffix.lower())
    return name if name and FORMATS[name].readable else None


def output_format(path: Path | None, format: str | None = None) -> str:
    """`format` if given, or else what the suffix names. With neither, RTTM."""
    if format is not None:
        if format.lower() not in FORMATS:
            raise DiarkitError(f"unknown format {format!r}; choose from {', '.join(FORMATS)}")
        return format.lower()
    suffix = (path.suffix.lower() if path else "") or ".rttm"
    if suffix not in _BY_SUFFIX:
        known = ", ".join(about.suffix for about in FORMATS.values())
        raise DiarkitError(f"{path}: unknown extension; use one of {known}, or give --format")
    return _BY_SUFFIX[suffix]
