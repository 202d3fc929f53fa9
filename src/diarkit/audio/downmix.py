"""Mixing channels down to one without losing what is in opposite phase."""

from collections.abc import Iterable, Iterator

import numpy as np

from diarkit.core.arrays import Floats

CANCELLATION = 4.0  # invert a channel only if that makes the mix this much more powerful
FADE = 256  # samples over which a channel is inverted, so that it does not click


def downmix(blocks: Iterable[Floats]) -> Iterator[Floats]:
    """The mean of the channels. Only signs adapt, never gains, so the level holds steady."""
    weights = None
    for block in blocks:
        channels = block.shape[1]
        if channels == 1:
            yield block[:, 0]
            continue
        before = weights
        equal = np.full(channels, 1 / channels, np.float32)
        weights = _in_phase(block, equal if before is None else before)
        mix = block @ weights
        if before is not None and weights is not before:
            head = block[:FADE]
            mix[:FADE] += np.linspace(1, 0, len(head)) * (head @ (before - weights))
        yield mix


def _in_phase(block: Floats, weights: Floats) -> Floats:
    """`weights`, with any channel that cancels the others inverted."""
    sample = block[:: len(block) // 2000 + 1].T.astype(np.float64, order="C")
    sample -= sample.mean(axis=1, keepdims=True)
    scatter = sample @ sample.T
    for channel in reversed(range(len(weights))):
        other = weights.copy()
        other[channel] *= -1
        if other @ scatter @ other > CANCELLATION * (weights @ scatter @ weights):
            weights = other
    return weights
