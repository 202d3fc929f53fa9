"""The built-in network, in numpy: mel bands in; an embedding and a speech score per step out.

Everything after its pooling is linear, so the embedding of any stretch of speech is the sum of its
steps'. docs/models.md says how it was trained.
"""

from functools import cache
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.special import expit

from diarkit.core.arrays import Floats, blocks

WEIGHTS = Path(__file__).with_name("voice.npz")
EMBEDDING = 128
LEVEL_BANDS = 60  # up to 4 kHz, so that telephone and wide-band audio get the same level
LEVEL_REACH = 100  # frames
FLOATS_IN_CACHE = 200_000


def levelled(bands: Floats) -> Floats:
    """[..., frames, bands] energies -> the network's input: log energies over the local level."""
    count = bands.shape[-2]
    energy = bands[..., :LEVEL_BANDS].mean(axis=-1)
    total = np.cumulative_sum(energy, axis=-1, dtype=np.float64, include_initial=True)
    first = np.maximum(np.arange(count) - LEVEL_REACH, 0)
    last = np.minimum(np.arange(count) + LEVEL_REACH + 1, count)
    level = (total[..., last] - total[..., first]) / (last - first) + 1e-12
    relative = bands / level[..., None].astype(np.float32)
    relative += 1e-5
    np.log(relative, out=relative)
    relative += 4
    relative /= 4
    return relative


def forward(inputs: Floats) -> tuple[Floats, Floats]:
    """[8 * steps, bands] -> embeddings [steps, 128] and log odds of speech [steps]."""
    x = _layer("patches", inputs[..., None], stride=(2, 4))
    x = _layer("spectrum", _layer("shapes", x, stride=(2, 2)))
    for index, dilation in enumerate((1, 2, 3)):
        x += _layer(f"context.{index}", x, dilation=dilation)

    sounds = _layer("sounds", x, stride=(2, 1))
    speech = _layer("speech", sounds + _layer("rhythm", sounds), relu=False)

    trust = expit(_layer("trust", x, relu=False)).reshape(-1, 1, 2) / 2
    traits = _layer("traits", x).reshape(len(trust), 2, -1)
    weights, bias = _parameters("embedding")
    embeddings = (trust @ traits)[:, 0] @ weights[0, 0] + trust.sum(axis=2) * bias
    return embeddings, speech.ravel()


def _layer(
    name: str, x: Floats, stride: tuple[int, int] = (1, 1), dilation: int = 1, relu: bool = True
) -> Floats:
    """A convolution as matrix products: [time, frequency, channels] in and out, padded in time."""
    weights, bias = _parameters(name)
    reach = dilation * (len(weights) - 1) + 1
    padding, matrix = (reach - stride[0]) // 2, weights.reshape(-1, len(bias))
    width = (x.shape[1] - weights.shape[1]) // stride[1] + 1

    y = np.empty((len(x) // stride[0], width, len(bias)), np.float32)
    biases = np.tile(bias, (width, 1))
    for rows in blocks(len(y), FLOATS_IN_CACHE // (width * len(matrix))):
        heard = _rows(x, rows.start * stride[0] - padding, rows.stop * stride[0] + padding)
        windows = sliding_window_view(heard, (reach, *weights.shape[1:3]))
        patches, part = windows[:: stride[0], :: stride[1], 0, ::dilation], y[rows]
        np.matmul(patches.reshape(-1, len(matrix)), matrix, out=part.reshape(-1, len(bias)))
        part += biases
        if relu:
            np.maximum(part, 0, out=part)
    return y


def _rows(x: Floats, first: int, last: int) -> Floats:
    """With zeros beyond either end. Padding all of it at once would copy it."""
    if first >= 0 and last <= len(x):
        return x[first:last]
    rows = np.zeros((last - first, *x.shape[1:]), x.dtype)
    rows[max(-first, 0) : len(x) - first] = x[max(first, 0) : last]
    return rows


@cache
def _parameters(name: str) -> tuple[Floats, Floats]:
    with np.load(WEIGHTS) as stored:
        return stored[f"{name}.weights"].astype(np.float32), stored[f"{name}.bias"].astype("f4")
