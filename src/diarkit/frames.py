"""The time grid: 16 kHz samples make 10 ms frames, and eight frames make a step.

Stages pass around *labels*: one integer per step, a speaker's number or NOBODY.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from diarkit.turns import Seconds

Floats = NDArray[np.float32]
Doubles = NDArray[np.float64]
Integers = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]
Labels = Integers

RATE = 16000
HOP = 160
STEP = 8
FRAMES_PER_SECOND = RATE // HOP
STEP_SECONDS = STEP / FRAMES_PER_SECOND
NOBODY = -1
BLOCK = 2048  # steps worked on at once, which bounds the size of temporary arrays


def to_frames(seconds: Seconds) -> int:
    return round(seconds * FRAMES_PER_SECOND)


def to_steps(seconds: Seconds) -> int:
    return round(seconds / STEP_SECONDS)


def blocks(stop: int, size: int = BLOCK) -> Iterator[slice]:
    return (slice(first, min(first + size, stop)) for first in range(0, stop, size))


def runs(values: NDArray[Any]) -> tuple[Integers, Integers, NDArray[Any]]:
    """The start, end and value of each stretch of equal values."""
    changes = np.flatnonzero(values[1:] != values[:-1]) + 1
    edges = np.r_[0, changes, len(values)] if len(values) else changes
    return edges[:-1], edges[1:], values[edges[:-1]]


def sliding_max(values: NDArray[Any], reach: int) -> NDArray[Any]:
    """The largest value within `reach` places either way."""
    return sliding_window_view(np.pad(values, reach, "edge"), 2 * reach + 1).max(axis=1)
