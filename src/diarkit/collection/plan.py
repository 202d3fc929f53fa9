"""Find the recordings under files and folders, and give each an output of its own."""

import os
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from diarkit.audio import AUDIO_SUFFIXES
from diarkit.errors import DiarkitError


def find_recordings(inputs: Iterable[Path]) -> dict[Path, Path]:
    """Each recording once, with its name below the folder that was given."""
    found: dict[str, tuple[Path, Path]] = {}
    for given in inputs:
        names = _audio_below(given) if given.is_dir() else [Path(given.name)]
        for name in names:
            path = given / name if given.is_dir() else given
            found.setdefault(os.path.abspath(path), (path, name))  # noqa: PTH100 (links stay)
    return dict(found.values())


def plan(inputs: Iterable[Path], folder: Path, suffix: str) -> dict[Path, Path]:
    """Outputs mirror the inputs' names. Those that would clash keep their extension and folder."""
    names = {path: name.with_suffix("") for path, name in find_recordings(inputs).items()}
    for group in _clashes(names):
        homes = {path: path.parent.resolve() for path in group}
        common = os.path.commonpath(list(homes.values()))
        names |= {path: home.relative_to(common) / path.name for path, home in homes.items()}
    while groups := _clashes(names):  # names that differ only in case, for instance
        for group in groups:
            names |= {path: Path(f"{names[path]}.{i}") for i, path in enumerate(group, 1)}
    return {path: folder / f"{name}{suffix}" for path, name in names.items()}


def _clashes(names: dict[Path, Path]) -> list[list[Path]]:
    """The groups that share a name, on a file system that ignores case and accents' encoding."""
    groups = defaultdict(list)
    for path, name in names.items():
        groups[unicodedata.normalize("NFC", str(name)).casefold()].append(path)
    return [group for group in groups.values() if len(group) > 1]


def _audio_below(folder: Path) -> list[Path]:
    """Hidden files, such as the ._ companions that macOS leaves, are passed over."""
    names = sorted(
        path.relative_to(folder)
        for path in folder.rglob("*")
        if path.suffix.lower() in AUDIO_SUFFIXES and not path.is_dir()
    )
    names = [name for name in names if not any(part.startswith(".") for part in name.parts)]
    if not names:
        raise DiarkitError(f"{folder}: holds no audio files")
    return names
