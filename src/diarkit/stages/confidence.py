"""The chance that each turn has the right speaker: a logistic regression on two cues.

They come from the built-in network in every preset. `scripts/fit_confidence.py` fits the weights.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from diarkit.algorithms.evidence import evidence
from diarkit.algorithms.statistics import pool
from diarkit.config.settings import ConfidenceSettings
from diarkit.core.arrays import Doubles, Integers, unit
from diarkit.core.grid import STEP_SECONDS, to_steps
from diarkit.core.intervals import turn_spans
from diarkit.core.labels import NOBODY, compact, owners, speakers_in, subsegments, turns
from diarkit.core.turns import Diarization
from diarkit.features import Features
from diarkit.features.segments import SEGMENT, embedded
from diarkit.models.embedder import BuiltInEmbedder

PLAINLY_APART = 0.43  # a distance between speakers, beyond which more tells nothing
SUREST = 0.99  # 1 is for turns that the user vouches for


class Cues(NamedTuple):
    """Each is [turns]."""

    distinctness: Doubles  # the evidence that its speaker is not part of one who talks more
    typicality: Doubles  # its cosine with the rest of its speaker's talk, less the usual


def with_confidence(
    diarization: Diarization, features: Features, settings: ConfidenceSettings
) -> Diarization:
    if not (diarization.turns and features.embeddings.size):
        return diarization
    distinctness, typicality = cues(diarization, features)
    odds = settings.bias + settings.distinctness * distinctness + settings.typicality * typicality
    chances = expit(odds).clip(max=SUREST)
    rated = (
        turn if turn.confidence == 1 else replace(turn, confidence=chance)
        for turn, chance in zip(diarization.turns, chances.round(2).tolist(), strict=True)
    )
    return replace(diarization, turns=tuple(rated))


def cues(diarization: Diarization, features: Features) -> Cues:
    numbers = {name: number for number, name in enumerate(diarization.speakers)}
    speakers = np.array([numbers[turn.speaker] for turn in diarization.turns])
    starts, ends = (turn_spans(diarization).T / STEP_SECONDS).round().astype(int)
    starts = starts.clip(max=len(features) - 1)
    stretches = list(map(slice, starts, np.maximum(ends, starts + 1)))
    sums = np.array([features.embeddings[steps].sum(axis=0) for steps in stretches], float)

    lengths = np.array([steps.stop - steps.start for steps in stretches])
    embeddings = unit(sums)
    weighted = lengths[:, None] * embeddings
    centres = pool(weighted, speakers)
    # All but a trace of the turn is left out, so that a speaker's only turn is typical of them.
    own = (embeddings * unit(centres[speakers] - 0.999 * weighted)).sum(axis=1)
    return Cues(
        _distinctness(stretches, speakers, features)[speakers],
        own - np.average(own, weights=lengths),
    )


def _distinctness(stretches: list[slice], speakers: Integers, features: Features) -> Doubles:
    labels = np.full(len(features), NOBODY)
    for steps, speaker in zip(stretches, speakers, strict=True):
        labels[steps] = speaker
    present, labels = speakers_in(labels), compact(labels)
    segments = subsegments(turns(labels), to_steps(SEGMENT))
    heard = embedded(segments, labels, BuiltInEmbedder(features.embeddings), features)
    clusters = owners(segments, labels)
    talk = pool(heard.seconds, clusters)
    found = np.zeros(speakers.max() + 1)
    found[present] = np.min(
        evidence(heard, clusters, PLAINLY_APART), axis=1, where=talk > talk[:, None], initial=0
    )
    return found
