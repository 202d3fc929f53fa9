"""Find the recordings under files and folders."""

import os
import warnings
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from diarkit.audio import Audio
from diarkit.errors import DiarkitError, DiarkitWarning
from diarkit.runtime.folders import walk

# A file with one of these is meant to be audio, so it is a failure if it is not.
AUDIO_SUFFIXES = frozenset(
    {".wav", ".wave", ".rf64", ".w64", ".flac", ".aif", ".aiff", ".aifc", ".au", ".caf", ".sph"}
    | {".mp2", ".mp3", ".m4a", ".m4b", ".aac", ".ogg", ".oga", ".opus", ".wma", ".amr", ".ac3"}
    | {".mp4", ".m4v", ".mov", ".mkv", ".mka", ".webm", ".avi", ".wmv", ".mpg", ".mts", ".3gp"}
)


@dataclass
class Found:
    recordings: dict[Path, Path] = field(default_factory=dict)  # and names below the given folder
    not_audio: list[Path] = field(default_factory=list)
    repeated: list[Path] = field(default_factory=list)
    unreadable: dict[Path, str] = field(default_factory=dict)


def find_recordings(inputs: Iterable[Path]) -> Found:
    """Each recording once. In a folder, that is whatever can be decoded."""
    found = Found()
    unique: dict[str, tuple[Path, Path]] = {}
    for given in inputs:
        names = _recordings_below(given, found) if given.is_dir() else {given: Path(given.name)}
        for path, name in names.items():
            unique.setdefault(os.path.abspath(path), (path, name))  # noqa: PTH100 (links stay)
    found.recordings = dict(unique.values())
    return found


def _recordings_below(folder: Path, found: Found) -> dict[Path, Path]:
    tree = walk(folder)
    names = {path: path.relative_to(folder) for path in tree.files if _is_recording(path)}
    if not names and not tree.unreadable:
        raise DiarkitError(f"{folder}: holds no audio files")
    found.not_audio += [path for path in tree.files if path not in names]
    found.repeated += tree.repeated
    found.unreadable |= tree.unreadable
    return names


def _is_recording(path: Path) -> bool:
    try:
        with warnings.catch_warnings(action="ignore", category=DiarkitWarning):
            return path.suffix.lower() in AUDIO_SUFFIXES or bool(Audio.open(path))
    except DiarkitError:
        return False
