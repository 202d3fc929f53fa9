"""Array types, and small operations that know nothing of speech."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Doubles = NDArray[np.float64]
Integers = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]

BLOCK = 2048  # rows worked on at once, which bounds the size of temporary arrays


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


def unit(vectors: Doubles) -> Doubles:
    return vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-12)
