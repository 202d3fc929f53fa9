"""Audio from a pipe: heard as it comes, or saved first and then read as any file is."""

import shutil
import tempfile
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from io import RawIOBase
from pathlib import Path
from typing import BinaryIO

from diarkit.audio import Audio
from diarkit.audio.source import from_raw
from diarkit.errors import DiarkitError


def arriving(
    stream: RawIOBase, name: str, raw: int | None, channels: int, track: int | None
) -> Audio:
    """It can be read once. Each block comes as soon as its bytes have."""
    if raw:
        return Audio(None, from_raw(lambda: nullcontext(stream), raw, channels), name)
    from diarkit.audio import media  # PyAV is slow to import

    return Audio(None, media.from_stream(stream, name, track), name)


@contextmanager
def saved(stream: BinaryIO, name: str) -> Iterator[Path]:
    """All of it, in a temporary file. Messages about that file call it `name`."""
    with tempfile.TemporaryDirectory() as folder:
        path, show = Path(folder, "input"), warnings.showwarning
        with path.open("wb") as file:
            shutil.copyfileobj(stream, file)
        try:
            warnings.showwarning = lambda text, *rest: show(
                str(text).replace(str(path), name), *rest
            )
            yield path
        except DiarkitError as error:
            raise DiarkitError(str(error).replace(str(path), name)) from error
        finally:
            warnings.showwarning = show
