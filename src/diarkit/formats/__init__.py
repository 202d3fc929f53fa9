"""Turns in files. Each format is a module here, imported on first use; a suffix chooses it."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from importlib import import_module
from pathlib import Path

from diarkit.core.turns import Diarization, Turn
from diarkit.errors import DiarkitError, listing
from diarkit.formats.names import as_id, one_line, one_spelling, recording_id
from diarkit.runtime.files import PathLike, write_text

__all__ = [
    "FORMATS",
    "SUFFIXES",
    "dumps",
    "input_format",
    "output_format",
    "pick",
    "read",
    "read_all",
    "recording_id",
    "write",
]


FORMATS = {
    "rttm": ".rttm",
    "json": ".json",
    "csv": ".csv",
    "textgrid": ".TextGrid",
    "elan": ".eaf",
    "audacity": ".txt",
}
SUFFIXES = list(FORMATS.values())
_BY_SUFFIX = {suffix.lower(): name for name, suffix in FORMATS.items()}


def read(path: PathLike, recording: str | None = None) -> Diarization:
    """The turns in a file of any format. `recording` picks one out of several."""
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
    found = reader.read(path, media) if format == "elan" else reader.read(path)
    return {name: one_spelling(turns) for name, turns in found.items()}


def pick(found: Mapping[str, Diarization], ids: Iterable[str], origin: Path) -> Diarization:
    """The recording under the first of `ids` that is there."""
    for name in ids:
        if name in found:
            return replace(found[name], recording=name)
    raise DiarkitError(f"{origin}: has the turns of {listing(found)}, and none is {name}")


def write(
    diarization: Diarization,
    path: PathLike,
    format: str | None = None,
    *,
    confidence: bool = False,
    media: PathLike | None = None,
) -> None:
    """Write a file, whole or not at all, in `format` or else in the format of its suffix.

    RTTM has each turn's confidence only with `confidence`. An ELAN file links `media`.
    """
    path, media = Path(path), None if media is None else Path(media)
    write_text(
        path, dumps(diarization, output_format(path, format), confidence, media, path.parent)
    )


def dumps(
    diarization: Diarization,
    format: str = "rttm",
    confidence: bool = False,
    media: Path | None = None,
    folder: Path | None = None,
) -> str:
    """The text of a file in `folder`. Times are rounded to milliseconds, and turns of no length
    left out.
    """
    format = output_format(None, format)
    rated = confidence or format != "rttm"
    turns = (_tidied(turn, rated) for turn in diarization.turns)
    tidy = replace(diarization, turns=tuple(turn for turn in turns if turn.duration > 0))
    writer = import_module(f"{__name__}.{format}")
    return writer.dumps(tidy, media, folder) if format == "elan" else writer.dumps(tidy)


def _tidied(turn: Turn, rated: bool) -> Turn:
    start, end = round(float(turn.start), 3), round(float(turn.end), 3)
    return Turn(start, end, one_line(turn.speaker), turn.confidence if rated else None)


def input_format(path: Path) -> str | None:
    """The format that a file's suffix names, if any."""
    name = _BY_SUFFIX.get(path.suffix.lower())
    if name == "audacity" and not import_module(f"{__name__}.{name}").holds_labels(path):
        return None
    return name


def output_format(path: Path | None, format: str | None = None) -> str:
    """`format` if given, or else what the suffix names. With neither, RTTM."""
    if format is not None:
        if format.lower() not in FORMATS:
            raise DiarkitError(f"unknown format {format!r}; choose from {', '.join(FORMATS)}")
        return format.lower()
    suffix = (path.suffix.lower() if path else "") or ".rttm"
    if suffix not in _BY_SUFFIX:
        known = ", ".join(SUFFIXES)
        raise DiarkitError(f"{path}: unknown extension; use one of {known}, or give --format")
    return _BY_SUFFIX[suffix]
