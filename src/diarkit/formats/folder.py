"""Turns and regions of many recordings, from a tree of files."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import nullcontext, suppress
from pathlib import Path
from typing import TypeVar

from diarkit.errors import DiarkitError, attempting
from diarkit.formats import FORMATS, input_format
from diarkit.formats.names import as_id, recording_id
from diarkit.formats.text import NoTurnsError
from diarkit.runtime.folders import distinguishing, walk

T = TypeVar("T")

# Files of these kinds are often about something else, so they count only where there are no others.
LAST_RESORTS = (FORMATS["csv"], FORMATS["audacity"])


def read_folder(
    folder: Path, suffixes: list[str], read: Callable[[Path], dict[str, T]], strict: bool = True
) -> Iterator[tuple[str, T, Path]]:
    """Each recording's id, what `read` gives for it, and its file.

    A recording is taken from the first kind of file that has it, so conversions don't count twice.
    An id that stands in several folders gets each one's name before it, as `run` gives it.
    Unless `strict`, what cannot be read is reported and passed over.
    """
    tree, guard = walk(folder), nullcontext if strict else attempting
    for path, cause in tree.unreadable.items():
        with guard(path):
            raise DiarkitError(f"{path}: {cause}")
    found: dict[str, list[tuple[T, Path]]] = defaultdict(list)
    for suffix in sorted(suffixes, key=LAST_RESORTS.__contains__):
        if found and suffix in LAST_RESORTS:
            break
        known = {name.rpartition("/")[2] for name in found}
        known |= {recording_id(path) for places in found.values() for _, path in places}
        for path in tree.files:
            wanted = path.suffix.lower() == suffix.lower() and recording_id(path) not in known
            if wanted and (suffix not in LAST_RESORTS or input_format(path)):
                with guard(path), suppress(NoTurnsError):  # a transcript, say
                    for name, value in read(path).items():
                        if name not in known:
                            found[name or recording_id(path)].append((value, path))
    if not found:
        raise DiarkitError(f"{folder}: holds no file of turns or regions ({', '.join(suffixes)})")
    for name, places in found.items():
        homes = distinguishing([path.parent for _, path in places])
        for home, (value, path) in zip(homes, places, strict=True):
            yield as_id((home / name).as_posix()) if home.parts else name, value, path
