"""The file that holds a non-speech GMM: versioned JSON."""

from pathlib import Path
from typing import Literal

import msgspec
import numpy as np

from diarkit.algorithms.gmm import Gmm
from diarkit.errors import DiarkitError
from diarkit.runtime.files import write_text
from diarkit.runtime.reading import read_text, reading

BUILT_IN = Path(__file__).with_name("non_speech.json")
DIMENSIONS = 27  # of `Features.gmm_frames`; other features need another version


class Stored(msgspec.Struct):
    format: Literal["diarkit non-speech model"]
    version: Literal[1]
    weights: list[float]
    means: list[list[float]]
    variances: list[list[float]]


def save(gmm: Gmm, path: Path) -> None:
    arrays = (gmm.weights, gmm.means, gmm.variances)
    stored = Stored("diarkit non-speech model", 1, *(array.tolist() for array in arrays))
    write_text(path, msgspec.json.encode(stored).decode() + "\n")


def load(path: Path) -> Gmm:
    with reading(path, "as a non-speech model"):
        stored = msgspec.json.decode(read_text(path), type=Stored)
        weights, means, variances = (
            np.array(values, np.float32)
            for values in (stored.weights, stored.means, stored.variances)
        )
    if not means.shape == variances.shape == (len(weights), DIMENSIONS):
        raise DiarkitError(f"{path}: the non-speech model's arrays have the wrong sizes")
    if min(weights.min(), variances.min()) <= 0:
        raise DiarkitError(f"{path}: the non-speech model's weights and variances must be over 0")
    return Gmm(weights, means, variances)
