"""Whether low confidence finds the errors, and whether high confidence can be trusted."""

import numpy as np
from manifests import Recording
from measuring.bench import COLLAR, Bench, regions_of, table

from diarkit import Diarization
from diarkit.core.intervals import covers, speaker_spans, time_within, turn_spans
from diarkit.scoring import error_spans

BANDS = ((0, 0.5), (0.5, 0.75), (0.75, 0.9), (0.9, 1))


def confidence(bench: Bench) -> None:
    """All the sets are pooled."""
    rows = {}
    for preset in ("default", "neural"):
        results = bench.diarize(preset)
        chances = np.array([turn.confidence for found in results.values() for turn in found.turns])
        seconds, spoken, right, confused = np.hstack([judged(*pair) for pair in results.items()])
        order = np.argsort(chances, kind="stable")
        fifth = order[np.cumsum(seconds[order]) <= seconds.sum() / 5]
        bands = ((low <= chances) & (chances < high) & (spoken > 0) for low, high in BANDS)
        rows[f"`{preset}`"] = [
            f"{100 * confused[fifth].sum() / confused.sum():.0f}",
            *(f"{100 * np.mean(2 * right[b] > spoken[b]):.0f} of {b.sum()}" for b in bands),
        ]
    columns = (f"right, of turns from {low} to {high}" for low, high in BANDS)
    table("Confidence, %", ["confusion in the least confident fifth", *columns], rows)


def judged(recording: Recording, found: Diarization) -> np.ndarray:
    """[4, turns]: seconds in all, of true speech, of the matched speaker, and of confusion."""
    reference, regions, spans = recording.reference, regions_of(recording), turn_spans(found)
    errors, truth = (
        error_spans(reference, found, collar=COLLAR, regions=regions),
        speaker_spans(reference),
    )
    right = np.zeros(len(spans))
    for name, match in errors.mapping.items():
        own = np.array([turn.speaker == name for turn in found.turns])
        right[own] = time_within(truth[match], spans[own])
    spoken, confused = (
        time_within(each, spans) for each in (turn_spans(reference), errors.confusion)
    )
    return np.stack([np.diff(spans).ravel(), spoken, right, confused]) * covers(
        regions, spans.mean(axis=1)
    )
