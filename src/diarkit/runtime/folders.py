"""Finding the files below a folder."""

import os
import re
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from pathlib import Path, PurePath

from diarkit.runtime.files import identity


@dataclass
class Tree:
    files: list[Path] = field(default_factory=list)
    unreadable: dict[Path, str] = field(default_factory=dict)  # folders, and why
    repeated: list[Path] = field(default_factory=list)  # links to folders that were seen already


def walk(top: Path) -> Tree:
    """Links are followed, and each folder is seen once, under its own name where it has one.

    Hidden files, such as the ._ companions that macOS leaves, are passed over.
    """
    tree, seen, waiting = Tree(), set(), deque([top])
    while waiting:
        folder = waiting.popleft()
        try:
            if identity(folder) in seen:
                tree.repeated.append(folder)
                continue
            seen.add(identity(folder))
            paths = sorted(path for path in folder.iterdir() if not path.name.startswith("."))
        except OSError as error:
            tree.unreadable[folder] = f"cannot read: {error.strerror}"
            continue
        for path in paths:
            if not os.path.isdir(path):  # noqa: PTH112 (it raises nothing)
                tree.files.append(path)
            elif path.is_symlink():
                waiting.append(path)
            else:
                waiting.appendleft(path)
    tree.files.sort()
    return tree


def files_in(*values: object) -> list[Path]:
    """The files among a task's arguments, and those in its folders. No output may replace them."""
    paths = [Path(value) for value in values if isinstance(value, str | os.PathLike)]
    return [file for path in paths for file in (walk(path).files if path.is_dir() else [path])]


def distinguishing(folders: Sequence[PurePath]) -> list[Path]:
    """Each folder without the part that all share. They may be on different drives."""
    parts = [
        (re.sub(r"\W+", "_", each.drive).strip("_"), *each.relative_to(each.anchor).parts)
        for each in folders
    ]
    shared = len(list(takewhile(lambda names: len(set(names)) == 1, zip(*parts, strict=False))))
    return [Path(*own[shared:]) for own in parts]
