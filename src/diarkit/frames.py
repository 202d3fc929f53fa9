"""The time grid. Audio is analysed at 16 kHz in 10 ms frames, and decoded in 80 ms steps.

Stages pass around *labels*: one integer per frame, a speaker's number or NOBODY.
"""

from typing import Any

import numpy as np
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
NOBODY = -1


def to_frames(seconds: Seconds) -> int:
    return round(seconds * FRAMES_PER_SECOND)


def to_seconds(frames: float) -> Seconds:
    return float(frames / FRAMES_PER_SECOND)


def runs(values: NDArray[Any]) -> tuple[Integers, Integers, NDArray[Any]]:
    """The start, end and value of each stretch of equal values."""
    changes = np.flatnonzero(values[1:] != values[:-1]) + 1
    edges = np.r_[0, changes, len(values)] if len(values) else changes
    return edges[:-1], edges[1:], values[edges[:-1]]
