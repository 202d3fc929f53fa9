"""Writing files so that nothing is lost: whole or not at all, and never over an input."""

import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from diarkit.errors import DiarkitError

PathLike = str | os.PathLike[str]


def check_output(path: Path, inputs: Iterable[Path] = ()) -> None:
    """Refuse, before any work is done, an output that is an input or cannot be written."""
    if path.is_dir():
        raise DiarkitError(f"{path}: is a folder; give a file name")
    if path.exists() and any(other.exists() and path.samefile(other) for other in inputs):
        raise DiarkitError(f"{path}: is also an input; choose another output")
    if path.exists() and not os.access(path, os.W_OK):
        raise DiarkitError(f"{path}: cannot write: the file is read-only")
    if not _is_stream(path):
        with _draft(path):
            pass


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a draft of the same name to write, which replaces `path` only if all goes well."""
    with _draft(path) as draft:
        yield draft
        if _is_stream(path):
            path.write_bytes(draft.read_bytes())
            return
        with draft.open("rb+") as file:
            os.fsync(file.fileno())
        if path.exists() and draft.stat().st_mode & 0o077:  # a private draft stays private
            shutil.copymode(path, draft)
        draft.replace(path.resolve())


def write_text(path: Path, text: str) -> None:
    with replacing(path) as draft:
        draft.write_text(text, "utf-8", newline="")


@contextmanager
def _draft(path: Path) -> Iterator[Path]:
    """A name on the output's own file system, in a hidden folder that is always removed."""
    try:
        beside = None if _is_stream(path) else path.resolve().parent
        if beside and not beside.exists():
            beside.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".diarkit-", dir=beside) as folder:
            yield Path(folder, path.name)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise DiarkitError(f"{path}: cannot write: {error.strerror or error}") from error


def _is_stream(path: Path) -> bool:
    """Devices and pipes, such as /dev/stdout, are written to and must not be replaced."""
    return path.exists() and not path.is_file()
