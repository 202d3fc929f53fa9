"""Turns that the user vouches for, which come out exactly as they were given."""

from dataclasses import replace

import numpy as np

from diarkit.core.intervals import difference, speaker_spans
from diarkit.core.labels import NOBODY, Labels, compact, speakers_in
from diarkit.core.turns import Diarization, Turn


def seeds_in(labels: Labels, known: Diarization) -> tuple[Labels | None, int]:
    """Of labels that start with the known speakers: theirs alone, and how many of them have none.

    Somebody has none who is never alone for as long as a step.
    """
    seeds = np.where(labels < len(known.speakers), labels, NOBODY)
    heard = len(speakers_in(seeds))
    return compact(seeds) if heard else None, len(known.speakers) - heard


def with_known(found: Diarization, known: Diarization) -> Diarization:
    """Each known turn stands on its own, and is certain."""
    given = {name: spans.round(3) for name, spans in speaker_spans(known).items()}
    turns = [replace(turn, confidence=1.0) for turn in known.turns]
    for name, spans in speaker_spans(found).items():
        turns += [Turn(a, b, name) for a, b in difference(spans, given.get(name, ())).tolist()]
    return Diarization(found.recording, turns)
