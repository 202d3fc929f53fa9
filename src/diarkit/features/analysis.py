"""The one pass over the audio: stream it in chunks, and measure each on a pool of threads."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from diarkit.config.settings import Settings
from diarkit.core.arrays import Floats
from diarkit.core.grid import HOP, RATE, STEP, to_steps
from diarkit.core.turns import Seconds
from diarkit.features import Features, nothing, spectra
from diarkit.models import network
from diarkit.models.catalogue import Models
from diarkit.models.embedder import BuiltInEmbedder, Embedder
from diarkit.models.pretrained import PretrainedEmbedder, packed
from diarkit.runtime.parallel import in_parallel

STEP_SAMPLES = STEP * HOP
CHUNK = to_steps(60) * STEP_SAMPLES
MARGIN = to_steps(2) * STEP_SAMPLES  # as far as the built-in network hears either way
# Beside the segmentation model, the built-in speech score sharpens the edges.
BUILT_IN_SAY, SUREST = 0.35, 7

Arrays = dict[str, NDArray[Any]]


@dataclass(frozen=True)
class Chunk:
    samples: Floats  # with a margin on each side, where the recording has one
    own: slice  # of the samples


def analyse(
    blocks: Iterable[Floats],
    settings: Settings,
    models: Models,
    reached: Callable[[Seconds], object] = lambda _: None,
    naming: bool = False,
) -> Features:
    """Features of 16 kHz mono blocks, of any sizes: the result does not depend on them.

    `naming` asks for embeddings even where no stage needs them.
    """
    each = partial(measure, settings, models, naming or settings.needs_network)
    stores: dict[str, bytearray] = defaultdict(bytearray)  # they grow without being copied
    arrays: Arrays = {"cepstra": np.zeros((0, STEP, 1 + spectra.CEPSTRA), np.float32)}
    count = 0
    for samples, arrays in in_parallel(each, chunks(blocks)):
        for name, array in arrays.items():
            stores[name] += array.tobytes()
        count += samples
        reached(count / RATE)
    whole = {
        name: np.frombuffer(stores[name], like.dtype).reshape(-1, *like.shape[1:])
        for name, like in arrays.items()
    }

    embedder: Embedder = BuiltInEmbedder(whole.get("embeddings", nothing()))
    if models.embedding and count:
        embedder = PretrainedEmbedder(models.embedding, whole.pop("peaks"), whole.pop("depths"))
    return Features(count / RATE, embedder, **whole)


def chunks(blocks: Iterable[Floats]) -> Iterator[Chunk]:
    waiting: list[Floats] = [np.zeros(0, np.float32)]
    size = lead = 0
    for block in blocks:
        waiting.append(block)
        size += len(block)
        while size >= lead + CHUNK + MARGIN:
            samples = np.concatenate(waiting) if len(waiting) > 1 else waiting[0]
            yield Chunk(samples[: lead + CHUNK + MARGIN], slice(lead, lead + CHUNK))
            waiting = [samples[lead + CHUNK - MARGIN :]]
            size, lead = len(waiting[0]), MARGIN
    if size > lead:
        yield Chunk(np.concatenate(waiting), slice(lead, size))


def measure(settings: Settings, models: Models, listen: bool, chunk: Chunk) -> tuple[int, Arrays]:
    """The chunk's number of samples, and its features by name."""
    short = -len(chunk.samples) % STEP_SAMPLES
    samples = np.pad(chunk.samples, (0, short), "edge") if short else chunk.samples
    window = round(settings.features.window * RATE)
    power = spectra.power_spectra(samples, window)
    frames = {"cepstra": spectra.cepstra(power)}
    steps: Arrays = {}
    if settings.changes.voiced_only:
        frames["voicing"] = spectra.voicing(power)
    if listen or models.embedding:
        bands = spectra.mel_bands(
            power if window == spectra.WINDOW else spectra.power_spectra(samples)
        )
        steps["embeddings"], steps["speech"] = network.forward(network.levelled(bands))
        if models.embedding:
            steps["peaks"], steps["depths"] = packed(np.log(bands + spectra.SILENCE))
    steps |= {name: array.reshape(-1, STEP, *array.shape[1:]) for name, array in frames.items()}

    own = slice(chunk.own.start // STEP_SAMPLES, -(-chunk.own.stop // STEP_SAMPLES))
    if models.segmentation:
        heard = models.segmentation.listen(samples, own)
        second_opinion = steps.get("speech", heard["speech"]).clip(-SUREST, SUREST)
        heard["speech"] += BUILT_IN_SAY * (second_opinion - heard["speech"])
        steps |= heard
    return chunk.own.stop - chunk.own.start, {name: array[own] for name, array in steps.items()}
