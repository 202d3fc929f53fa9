"""What every decoder hands over, and the simplest decoder: an array."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from diarkit.core.arrays import Floats
from diarkit.core.turns import Seconds
from diarkit.errors import DiarkitError, warn

BLOCK_SECONDS = 4


@dataclass(frozen=True)
class Source:
    rate: int
    channels: int
    seconds: Seconds | None
    bits: int | None
    read: Callable[[], Iterator[Floats]]  # blocks of [samples, channels], none empty


def from_array(samples: NDArray[Any], rate: int) -> Source:
    if samples.ndim not in (1, 2) or samples.dtype.kind not in "iuf":
        raise DiarkitError("samples must be numbers, shaped [samples] or [samples, channels]")
    if not rate > 0 or rate % 1:
        raise DiarkitError(f"the sample rate must be a positive whole number, not {rate}")
    rate, size = int(rate), int(rate) * BLOCK_SECONDS
    columns = samples[:, None] if samples.ndim == 1 else samples
    return Source(
        rate,
        channels=columns.shape[1],
        seconds=len(columns) / rate,
        bits=None if samples.dtype.kind == "f" else 8 * samples.itemsize,
        read=lambda: (to_floats(columns[at : at + size]) for at in range(0, len(columns), size)),
    )


def from_raw(
    opened: Callable[[], AbstractContextManager[Any]], rate: int, channels: int, dtype: str = "<i2"
) -> Source:
    """A pipe's blocks are whatever it holds. Half a frame at the end is dropped."""
    kind = np.dtype(dtype)
    frame = channels * kind.itemsize

    def read() -> Iterator[Floats]:
        rest = b""
        with opened() as file:
            while data := file.read(BLOCK_SECONDS * rate * frame):
                data = rest + data
                whole = len(data) - len(data) % frame
                if whole:
                    yield to_floats(np.frombuffer(data[:whole], kind).reshape(-1, channels))
                rest = data[whole:]

    return Source(rate, channels, None, 16 if kind.kind == "i" else None, read)


def to_floats(samples: NDArray[Any]) -> Floats:
    """A float32 copy with full scale 1."""
    floats = samples.astype(np.float32, order="C")
    if samples.dtype.kind != "f":
        floats *= 2.0 ** (1 - 8 * samples.itemsize)
    if samples.dtype.kind == "u":
        floats -= 1
    return floats


def warn_damaged(path: Path, seconds: Seconds) -> None:
    warn(f"{path}: is truncated or damaged; using the {seconds:.1f} s that can be read")
