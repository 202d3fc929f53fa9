"""The embeddings of a diarization's speakers or turns, in rows."""

from collections.abc import Callable

import numpy as np

from diarkit.core.arrays import Doubles
from diarkit.core.embeddings import Embeddings
from diarkit.core.grid import STEP_SECONDS
from diarkit.core.intervals import as_spans, speaker_spans
from diarkit.core.labels import NOBODY, Labels, compact, sizes, speakers_in
from diarkit.core.timing import Timing
from diarkit.core.turns import Diarization
from diarkit.features import Features


def embedding_table(
    diarization: Diarization,
    features: Features,
    model: str,
    embed: Callable[[Labels], Doubles],
    per_turn: bool = False,
) -> Embeddings:
    spans = speaker_spans(diarization)
    labels = Timing(len(features), features.duration, spans).labels
    rows = list(spans.items())
    if per_turn:
        rows = [(turn.speaker, as_spans([turn.start, turn.end])) for turn in diarization.turns]
        labels = _by_turn(labels, diarization)

    heard, seconds = speakers_in(labels), np.zeros(len(rows))
    found = embed(compact(labels)) if len(heard) else np.zeros((0, 0))
    vectors = np.zeros((len(rows), found.shape[1]), np.float32)
    vectors[heard], seconds[heard] = found, sizes(labels)[heard] * STEP_SECONDS
    starts, ends = as_spans([(own[0, 0], own[-1, 1]) if len(own) else (0, 0) for _, own in rows]).T
    names = [name for name, _ in rows]
    return Embeddings(
        model, [diarization.recording] * len(rows), names, starts, ends, seconds.round(2), vectors
    )


def _by_turn(labels: Labels, diarization: Diarization) -> Labels:
    """Each step in which somebody talks alone gets the number of its turn."""
    numbers, middles = np.full(len(labels), NOBODY), (np.arange(len(labels)) + 0.5) * STEP_SECONDS
    speakers = {name: label for label, name in enumerate(diarization.speakers)}
    for number, turn in enumerate(diarization.turns):
        steps = slice(*np.searchsorted(middles, [turn.start, turn.end]))
        numbers[steps][labels[steps] == speakers[turn.speaker]] = number
    return numbers
