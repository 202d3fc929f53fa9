"""Reading text files: a limit on their size, and errors that name the file."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from diarkit.errors import DiarkitError

MAX_BYTES = 100_000_000


def check_size(path: Path, size: int) -> None:
    if size > MAX_BYTES:
        raise DiarkitError(f"{path}: is over the limit of {MAX_BYTES // 10**6} MB; split it")


@contextmanager
def reading(path: Path, kind: str = "text") -> Iterator[None]:
    """Wrap a call that reads `path`, and turn any way in which it fails into one line."""
    try:
        check_size(path, path.stat().st_size)
        yield
    except DiarkitError:
        raise
    except OSError as error:
        raise DiarkitError(f"{path}: cannot read: {error.strerror or error}") from error
    except UnicodeError as error:
        raise DiarkitError(f"{path}: is not UTF-8 text; save it as UTF-8") from error
    except LookupError as error:
        raise DiarkitError(f"{path}: is not valid {kind}: a part of it is missing") from error
    except Exception as error:  # the formats' libraries raise all sorts, Exception itself included
        cause = " ".join(str(error).split())[:120]
        raise DiarkitError(f"{path}: is not valid {kind}: {cause}") from error


def read_text(path: Path, errors: str = "strict") -> str:
    """A file with too few words to tell a code page by: UTF-8, or UTF-16 as PowerShell saves it."""
    with reading(path):
        data = _read_bytes(path)
        return _plain(data.decode(json.detect_encoding(data), errors))


def read_prose(path: Path) -> str:
    """A file that people's editors write, which may be in a Windows code page too."""
    import chardet  # slow to import

    with reading(path):
        data = _read_bytes(path)
        found = chardet.detect(
            data, encoding_era=chardet.EncodingEra.MODERN_WEB, max_bytes=MAX_BYTES
        )
        return _plain(data.decode(found["encoding"] or "utf-8"))


def _read_bytes(path: Path) -> bytes:
    with path.open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    check_size(path, len(data))  # a pipe has no size until it is read
    return data


def _plain(text: str) -> str:
    """With one kind of line ending. A byte-order mark within is where `cat` joined two files."""
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    if "\ufeff" not in text:
        return text
    return re.sub(r"\n?\ufeff(?=\d+ *\n|SPEAKER |WEBVTT)", "\n", text).replace("\ufeff", "")
