"""How well an embedder tells people apart, before any clustering."""

from functools import partial

import numpy as np
from manifests import Recording
from measuring.bench import Bench, Draw, features_of, table
from sklearn.metrics import roc_curve

from diarkit import Settings
from diarkit.core.grid import STEP_SECONDS, to_steps
from diarkit.core.intervals import covers, speaker_spans
from diarkit.core.labels import (
    NOBODY,
    Labels,
    compact,
    owners,
    positions,
    relabel,
    segmented,
    sizes,
)
from diarkit.runtime.parallel import using_threads

SEGMENT = to_steps(1.6)
MOST_SEGMENTS = 200  # of one recording, evenly spread


def embeddings(bench: Bench) -> None:
    rows = {}
    for name, preset in {"built-in network": "default", "CAM++": "neural"}.items():
        only_voices = {"stages": ["voices"], "models": {"segmentation": "none"}}
        settings = Settings.load(config=only_voices, **bench.options(preset))
        with using_threads():
            rows[name] = bench.row(partial(_equal_error, settings))
    table("Pairs of 1.6 s segments, equal error %", bench.sets, rows)


def _equal_error(settings: Settings, draw: Draw) -> float:
    """With one threshold for all the recordings."""
    false_alarms, hits, _ = roc_curve(*np.hstack([_pairs(each, settings) for each in draw]))
    return 100 * float(np.maximum(false_alarms, 1 - hits).min())


def _pairs(recording: Recording, settings: Settings) -> np.ndarray:
    """[2, pairs]: whether the two segments are of one person, and their cosine."""
    features = features_of(recording, settings)
    times = (np.arange(len(features)) + 0.5) * STEP_SECONDS
    talking = np.array([covers(own, times) for own in speaker_spans(recording.reference).values()])
    alone = np.where(talking.sum(axis=0) == 1, talking.argmax(axis=0), NOBODY)
    segments = _segments(alone)
    if segments.max() < 1:
        return np.zeros((2, 0))
    speakers, embedded = owners(segments, alone), features.embedder.embed(segments)
    first, second = np.triu_indices(len(speakers), 1)
    return np.stack([speakers[first] == speakers[second], (embedded @ embedded.T)[first, second]])


def _segments(alone: Labels) -> Labels:
    segments = segmented(alone, positions(segmented(alone))[0] % SEGMENT == 0)
    whole = np.flatnonzero(sizes(segments) == SEGMENT)
    chosen = whole[np.arange(len(whole)) * MOST_SEGMENTS % max(len(whole), 1) < MOST_SEGMENTS]
    numbers = np.arange(segments.max() + 1)
    return compact(relabel(segments, np.where(np.isin(numbers, chosen), numbers, NOBODY)))
