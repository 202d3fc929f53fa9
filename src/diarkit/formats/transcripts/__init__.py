"""Transcripts in files. Each format is a module here, named for its suffix."""

from importlib import import_module
from pathlib import Path

from diarkit.errors import DiarkitError
from diarkit.formats.transcripts.cues import Cue, Transcript, Word

__all__ = ["INPUTS", "OUTPUTS", "Cue", "Transcript", "Word", "dumps", "output_format", "read"]

INPUTS = ("srt", "vtt", "json")
OUTPUTS = (*INPUTS, "txt")


def read(path: Path) -> Transcript:
    return import_module(f"{__name__}.{_known(path.suffix[1:], INPUTS, path)}").read(path)


def output_format(path: Path, format: str | None) -> str:
    """`format` if given, or else what the suffix names. With neither, plain text."""
    return _known(format or path.suffix[1:] or "txt", OUTPUTS, path)


def dumps(transcript: Transcript, format: str = "txt") -> str:
    return import_module(f"{__name__}.{_known(format, OUTPUTS, format)}").dumps(transcript)


def _known(format: str, choices: tuple[str, ...], origin: object) -> str:
    if format.lower() not in choices:
        raise DiarkitError(f"{origin}: a transcript here must be one of .{', .'.join(choices)}")
    return format.lower()
