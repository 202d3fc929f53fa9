"""The two ONNX models of the neural preset: pyannote's segmentation-3.0, and CAM++ for voices."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from diarkit.core.arrays import Doubles, Floats, Integers, blocks, runs, unit
from diarkit.core.grid import BANDS, HOP, RATE, STEP
from diarkit.core.labels import NOBODY, Labels, compact, positions, sizes
from diarkit.errors import DiarkitError
from diarkit.runtime.parallel import in_parallel

OLDEST_RUNTIME = (1, 29)
WINDOW = 125  # steps: the 10 s that the segmentation model hears at once
BATCH = 3  # windows; its LSTM is a quarter faster with several, and more would only take memory
# Its frame i is made from 991 samples that start at sample 270 i.
FRAME_STEP, FRAME_CENTRE = 270, 495
# Which of its three local speakers talk in each of its seven classes.
CLASSES = np.array([[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1], [1, 1, 0], [1, 0, 1], [0, 1, 1]])
USUAL_LEVEL = 0.05  # root mean square; both models go wrong on very quiet input

SHORTEST_INPUT = 5  # steps; the voice model's pooling needs a few frames
PURE = 0.8  # of a segment must be one speaker's, for its embedding to be theirs
GLIMPSE = 40  # steps that are heard of a speaker who has no embedding yet
KALDI_FLOOR = np.log(np.finfo(np.float32).eps)
USUAL_LOG_PEAK = 1.5
DEPTH_UNIT = 0.07  # of log energy; 255 of them reach down to the floor


class OnnxModel:
    def __init__(self, path: Path, kind: str, trial: tuple[int, ...], output_rank: int) -> None:
        import onnxruntime

        if tuple(map(int, onnxruntime.__version__.split(".")[:2])) < OLDEST_RUNTIME:
            raise DiarkitError(
                f"onnxruntime {onnxruntime.__version__} computes CAM++ wrongly; upgrade it"
            )
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # our own threads each run whole inputs, which scales
        options.log_severity_level = 4  # its errors are raised, and need not be printed too
        if not path.is_file():
            raise DiarkitError(f"{path}: no such model file")
        try:
            self._session = onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
            fits = self.run(np.zeros(trial, np.float32)).ndim == output_rank
        except Exception:  # ONNX Runtime's errors share no narrower base
            fits = False
        if not fits:
            raise DiarkitError(f"{path}: is not an ONNX {kind} model of the kind that diarkit runs")

    def run(self, inputs: Floats) -> Floats:
        return self._session.run(None, {self._session.get_inputs()[0].name: inputs})[0]


class SegmentationModel(OnnxModel):
    def __init__(self, path: Path) -> None:
        super().__init__(path, "segmentation", (BATCH, 1, RATE), 3)

    def listen(self, samples: Floats, own: slice) -> dict[str, Floats]:
        """`Features.speech`, `.overlap` and `.local_speakers`, filled in for the steps in `own`."""
        hops = (samples - samples.mean()).reshape(-1, STEP * HOP)
        hops *= USUAL_LEVEL / (hops.std() + 1e-9)
        classes = np.zeros((len(hops), len(CLASSES)), np.float32)
        count = -(-(own.stop - own.start) // WINDOW)
        heard = slice(own.start, min(own.start + count * WINDOW, len(hops)))
        windows = np.pad(hops[heard], ((0, own.start + count * WINDOW - heard.stop), (0, 0)))
        batches = (windows.reshape(count, 1, -1)[rows] for rows in blocks(count, BATCH))
        classes[heard] = np.vstack([self._classify(each) for each in batches])[: len(hops[heard])]
        silence = classes[:, 0].clip(1e-4, 1 - 1e-4)
        return {
            "speech": np.log((1 - silence) / silence),
            "overlap": classes[:, 4:].sum(axis=1),
            "local_speakers": (classes @ CLASSES).astype(np.float32),
        }

    def _classify(self, windows: Floats) -> Floats:
        """[n, 1, samples] -> [n * WINDOW, classes]: the mean of the frames centred in each step."""
        chances = np.exp(self.run(windows))
        steps = (FRAME_CENTRE + FRAME_STEP * np.arange(chances.shape[1])) // (STEP * HOP)
        starts, ends, _ = runs(steps)
        return np.vstack(np.add.reduceat(chances, starts, axis=1) / (ends - starts)[:, None])


class EmbeddingNetwork(OnnxModel):
    def __init__(self, path: Path) -> None:
        super().__init__(path, "voice", (1, SHORTEST_INPUT * STEP, BANDS), 2)
        self.path = path


@dataclass(frozen=True)
class PretrainedEmbedder:
    network: EmbeddingNetwork
    peaks: Floats  # these two come from `packed`
    depths: NDArray[np.uint8]
    heard: dict[bytes, Floats] = field(default_factory=dict)  # embeddings, by their steps

    def embed(self, segments: Labels) -> Doubles:
        spoken = np.flatnonzero(segments != NOBODY)
        in_order = spoken[np.argsort(segments[spoken], kind="stable")]
        each = np.split(in_order, sizes(segments).cumsum()[:-1])
        return unit(np.array(list(in_parallel(self._embed_one, each)), np.float64))

    def recall(self, speakers: Labels) -> Doubles:
        found: list[list[Doubles]] = [[] for _ in sizes(speakers)]
        for key, embedding in self.heard.items():
            steps = np.frombuffer(key, int)
            shares = sizes(speakers[steps]) / len(steps)
            if shares.max(initial=0) >= PURE:
                found[shares.argmax()].append(len(steps) * unit(embedding.astype(np.float64)))
        if unheard := [speaker for speaker, own in enumerate(found) if not own]:
            glimpsed = np.isin(speakers, unheard) & (positions(speakers)[0] < GLIMPSE)
            glimpses = self.embed(compact(np.where(glimpsed, speakers, NOBODY)))
            for speaker, glimpse in zip(unheard, glimpses, strict=True):
                found[speaker].append(glimpse)
        return unit(np.array([np.sum(own, axis=0) for own in found]))

    def _embed_one(self, steps: Integers) -> Floats:
        if (key := steps.astype(int).tobytes()) not in self.heard:
            repeated = np.resize(steps, max(len(steps), SHORTEST_INPUT))
            inputs = model_input(self.peaks[repeated], self.depths[repeated])
            self.heard[key] = self.network.run(inputs)[0]
        return self.heard[key]


def packed(log_bands: Floats) -> tuple[Floats, NDArray[np.uint8]]:
    """[frames, bands] log energies in a byte each: each step's peak, and the depths below it."""
    logs = log_bands.reshape(-1, STEP, BANDS)
    peaks = logs.max(axis=(1, 2), keepdims=True)
    return peaks, np.minimum((peaks - logs) / DEPTH_UNIT + 0.5, 255).astype(np.uint8)


def model_input(peaks: Floats, depths: NDArray[np.uint8]) -> Floats:
    """Packed steps -> log energies [1, frames, bands], less their mean over time.

    Kaldi's floor is put where it would lie at a usual level, so that gain changes nothing.
    """
    frames = (peaks - np.float32(DEPTH_UNIT) * depths).reshape(1, -1, BANDS)
    frames = np.maximum(frames, frames.max() - USUAL_LOG_PEAK + KALDI_FLOOR)
    return frames - frames.mean(axis=1)
