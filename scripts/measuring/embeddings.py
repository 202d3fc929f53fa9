"""How well a voice model tells people apart, before any clustering."""

from pathlib import Path

import numpy as np
from measuring.bench import SEEDS, Bench, reference, table
from sklearn.metrics import roc_curve

from diarkit import Settings
from diarkit.audio import Audio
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
from diarkit.features.analysis import analyse
from diarkit.models.catalogue import Models
from diarkit.runtime.parallel import using_threads

PIECE = to_steps(1.6)
MOST_PIECES = 200  # of one recording, evenly spread
KINDS = ("field", "real", "news", "panel", "call", "room")


def embeddings(bench: Bench) -> None:
    sets, rows = bench.sets(*SEEDS), {}
    for name, preset in {"built-in network": "default", "CAM++": "neural"}.items():
        only_voices = {"stages": ["voices"], "models": {"segmentation": "none"}}
        settings = Settings.load(config=only_voices, **bench.options(preset))
        with using_threads():
            rows[name] = [_equal_error([_pairs(p, settings) for p in sets[k]]) for k in KINDS]
    table("Pairs of 1.6 s pieces, equal error %", KINDS, rows)


def _pairs(path: Path, settings: Settings) -> np.ndarray:
    """[2, pairs]: whether the two pieces are of one person, and their cosine."""
    features = analyse(Audio.open(path).mono(), settings, Models.load(settings.models))
    times = (np.arange(len(features)) + 0.5) * STEP_SECONDS
    talking = np.array([covers(own, times) for own in speaker_spans(reference(path)).values()])
    alone = np.where(talking.sum(axis=0) == 1, talking.argmax(axis=0), NOBODY)
    pieces = _pieces(alone)
    if pieces.max() < 1:
        return np.zeros((2, 0))
    people, voices = owners(pieces, alone), features.embedder.embed(pieces)
    first, second = np.triu_indices(len(people), 1)
    return np.stack([people[first] == people[second], (voices @ voices.T)[first, second]])


def _pieces(alone: Labels) -> Labels:
    pieces = segmented(alone, positions(segmented(alone))[0] % PIECE == 0)
    whole = np.flatnonzero(sizes(pieces) == PIECE)
    chosen = whole[np.arange(len(whole)) * MOST_PIECES % max(len(whole), 1) < MOST_PIECES]
    numbers = np.arange(pieces.max() + 1)
    return compact(relabel(pieces, np.where(np.isin(numbers, chosen), numbers, NOBODY)))


def _equal_error(pairs: list[np.ndarray]) -> float:
    """With one threshold for all the recordings."""
    false_alarms, hits, _ = roc_curve(*np.hstack(pairs))
    return 100 * float(np.maximum(false_alarms, 1 - hits).min())
