"""Writing files so that nothing is lost. Every output goes through here, under one rule:

A file that the user named is replaced, whole or not at all. A file whose name diarkit chose is
written over only when they say so. An input is never an output.
"""

import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from diarkit.errors import DiarkitError, listing

PathLike = str | os.PathLike[str]

MOST_LINKS = 40


def check_outputs(
    outputs: Iterable[Path], inputs: Iterable[object] = (), overwrite: bool = True
) -> None:
    """Refuse, before any work is done, outputs that break the rule or cannot be written.

    Of `inputs`, whatever is not the path of a file is passed over.
    """
    outputs = list(outputs)
    paths = (Path(each) for each in inputs if isinstance(each, str | os.PathLike))
    protected = {identity(path) for path in paths if os.path.isfile(path)}  # noqa: PTH113
    for path in outputs:
        with _writing(path):
            if path.is_dir():
                raise DiarkitError(f"{path}: is a folder; give a file name")
            if path.exists() and identity(path) in protected:
                raise DiarkitError(f"{path}: is also an input; choose another output")
            if path.exists() and not os.access(path, os.W_OK):
                raise DiarkitError(f"{path}: cannot write: the file is read-only")
    if not overwrite and (taken := [path for path in outputs if os.path.lexists(path)]):
        raise AlreadyThereError(taken)
    for path in {path.parent: path for path in outputs if not _is_stream(path)}.values():
        with _draft(path):
            pass


class AlreadyThereError(DiarkitError):
    def __init__(self, paths: Iterable[Path]) -> None:
        super().__init__(f"{listing(paths, 3)}: already there; to replace, give --overwrite")


@contextmanager
def replacing(path: Path, overwrite: bool = True, private: bool = False) -> Iterator[Path]:
    """Yield an empty draft to write, which takes the place of `path` only if all goes well."""
    with _draft(path, private) as draft:
        yield draft
        if _is_stream(path):
            return _pour(draft, path)
        with draft.open("rb+") as file:
            os.fsync(file.fileno())
        if not overwrite:
            try:
                path.touch(exist_ok=False)  # it may have appeared since the check
            except FileExistsError:
                raise AlreadyThereError([path]) from None
        elif path.exists() and not private:
            shutil.copymode(path, draft)
        draft.replace(path.resolve())


def write_text(path: Path, text: str, overwrite: bool = True) -> None:
    with replacing(path, overwrite) as draft:
        draft.write_text(text, "utf-8", newline="")


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Keep other processes waiting while this one reads, changes and writes `path`."""
    from filelock import FileLock

    real = path.resolve()
    with _writing(path), FileLock(real.with_name(f".{real.name}.lock")):
        yield


def identity(path: Path) -> tuple[int, int]:
    """The same for every name of one file or folder."""
    about = path.stat()
    return about.st_dev, about.st_ino


@contextmanager
def _draft(path: Path, private: bool = False) -> Iterator[Path]:
    """A hidden file beside the output, so that it inherits what a new file there would."""
    with _writing(path):
        stream = _is_stream(path)
        folder = Path(tempfile.gettempdir()) if stream else path.resolve().parent
        if not folder.exists():
            folder.mkdir(parents=True, exist_ok=True)
        draft = folder / f".diarkit-{os.urandom(8).hex()}"
        try:
            draft.touch(0o600 if private or stream else 0o666, exist_ok=False)
            yield draft
        finally:
            with suppress(OSError):
                draft.unlink()


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise DiarkitError(f"{path}: cannot write: {error.strerror or error}") from error


def _pour(draft: Path, stream: Path) -> None:
    """An open descriptor is written where it stands: opening it again would start it afresh."""
    number = _descriptor(stream)
    with (
        stream.open("wb") if number is None else open(number, "wb", closefd=False) as target,
        draft.open("rb") as source,
    ):
        shutil.copyfileobj(source, target)


def _is_stream(path: Path) -> bool:
    """Devices, pipes and whatever /dev/stdout stands for are written to, and never replaced."""
    return path.exists() and (not path.is_file() or _descriptor(path) is not None)


def _descriptor(path: Path) -> int | None:
    for _ in range(MOST_LINKS):
        if path.name.isdigit() and path.parent.resolve() == Path("/dev/fd").resolve():
            return int(path.name)
        if not path.is_symlink():
            break
        path = path.parent / path.readlink()
    return None
