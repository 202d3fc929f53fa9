"""Place the boundaries and recover short turns, by Viterbi over all speakers.

Each step is scored by its embedding, along the directions that best tell this recording's
speakers apart, and by each speaker's GMM. A change of speaker costs less where the signal dips,
and least across a pause.
"""

from collections.abc import Iterator

import numpy as np

from diarkit.algorithms.gmm import gains
from diarkit.algorithms.statistics import totals
from diarkit.algorithms.viterbi import viterbi
from diarkit.algorithms.whitening import whitening
from diarkit.config.settings import ResegmentSettings
from diarkit.core.arrays import Doubles, Floats, Integers, runs, unit
from diarkit.core.grid import to_steps
from diarkit.core.labels import (
    NOBODY,
    Labels,
    compact,
    owners,
    relabel,
    sizes,
    speakers_in,
    subsegments,
    turns,
)
from diarkit.features import Features
from diarkit.models.pretrained import WINDOW
from diarkit.runtime.parallel import in_parallel

FREE_PAUSE = to_steps(1)  # after which nobody is expected
LANE = to_steps(20)  # a free pause this often lets Viterbi decode the stretches side by side
HALF_TRUSTED = to_steps(1.6)  # a speaker with this little speech fits it too well
WORD = to_steps(0.64)
MEASURED = to_steps(3600)  # of a longer recording, some of the turns are enough
LOCAL_PRIOR = 3  # steps that score zero, so that a brief local speaker counts for little
DIP_SHARE = 0.4  # of the cost of a switch
REACH = to_steps(300)  # only people heard about this near can take a step, which bounds the work


def resegment(
    labels: Labels, features: Features, settings: ResegmentSettings, known: Labels | None = None
) -> Labels:
    """Steps that have a speaker in `known` keep their labels."""
    speakers, labels = speakers_in(labels), compact(labels)
    sums = totals(labels, features.embeddings.__getitem__)
    shared, directions = discriminants(sums, sizes(labels), _whitening(labels, features))
    if settings.gmm_weight:
        models = features.ubm.adapted(totals(labels, features.gmm_statistics))

    def decode(steps: slice) -> Labels:
        result = labels[steps].copy()
        spoken = result != NOBODY
        if spoken.any():
            near = speakers_in(labels[max(0, steps.start - REACH) : steps.stop + REACH])
            scores = np.inner(features.embeddings[steps] - shared, directions[near])
            if settings.gmm_weight:
                scores += settings.gmm_weight * gains(features.gmm_statistics(steps), models[near])
            if features.local_speakers.size:
                local = _by_local_speaker(scores * spoken[:, None], steps, features)
                scores += settings.local_speaker_weight * local
            scores += settings.label_prior * (result[:, None] == near)
            if known is not None:
                scores[(known[steps, None] != NOBODY) & (result[:, None] != near)] = -np.inf
            costs = switch_costs(steps.start + np.flatnonzero(spoken), features, settings)
            result[spoken] = near[viterbi(scores[spoken], costs)]
        return result

    return relabel(np.concatenate(list(in_parallel(decode, _stretches(labels)))), speakers)


def discriminants(sums: Doubles, steps: Integers, damping: Doubles) -> tuple[Floats, Floats]:
    """What to take from each embedding, and each speaker's direction to score the rest by."""
    lengths = steps[:, None]
    # Half of what all the voices share is taken away: it is the channel, or else one speaker.
    shared = sums.sum(axis=0) / lengths.sum() / 2
    centres = (sums / lengths - shared) @ damping
    scale = (np.linalg.norm(centres, axis=1) @ lengths).item() / lengths.sum() + 1e-12
    directions = unit(centres) * np.sqrt(lengths / (lengths + HALF_TRUSTED)) / scale
    return shared.astype(np.float32), (directions @ damping.T).astype(np.float32)


def _whitening(labels: Labels, features: Features) -> Doubles:
    """Damps the directions in which a turn varies from word to word, whoever's turn it is."""
    floors = turns(labels)
    floors = compact(np.where(floors % (1 + len(labels) // MEASURED), NOBODY, floors))
    words = subsegments(floors, WORD)
    first = np.flatnonzero(np.diff(owners(words, floors)) == 0)
    means = totals(words, features.embeddings.__getitem__) / sizes(words)[:, None]
    return whitening(means[first + 1] - means[first])


def _stretches(labels: Labels) -> Iterator[slice]:
    """Minutes that are decoded apart, cut in a pause where there is one."""
    start = 0
    while start < len(labels):
        pauses = np.flatnonzero(labels[start + REACH : start + 2 * REACH] == NOBODY)
        stop = start + REACH + (pauses[0] if len(pauses) else REACH)
        yield slice(start, stop)
        start = stop


def _by_local_speaker(scores: Floats, steps: slice, features: Features) -> Floats:
    """Each step gets the mean score of the segmentation model's local speaker who talks in it."""
    shared = np.empty_like(scores)
    talking, alone = features.local_speakers[steps], 1 - features.overlap[steps, None]
    for start, end, _ in zip(*runs((steps.start + np.arange(len(scores))) // WINDOW), strict=True):
        weights = (talking[start:end] * alone[start:end]).T
        means = weights @ scores[start:end] / (weights.sum(axis=1, keepdims=True) + LOCAL_PRIOR)
        shared[start:end] = talking[start:end] @ means
    return shared


def switch_costs(spoken: Labels, features: Features, settings: ResegmentSettings) -> Floats:
    costs = settings.switch_cost * np.where(features.prominent[spoken].any(axis=1), 1, DIP_SHARE)
    if features.local_speakers.size:
        heard = features.local_speakers[spoken].argmax(axis=1)
        costs[1:][(np.diff(heard) != 0) & (np.diff(spoken // WINDOW) == 0)] *= DIP_SHARE
    pauses = np.diff(spoken, prepend=spoken[0] - 1) - 1
    resumed = np.flatnonzero(pauses)
    costs[resumed] = settings.pause_cost
    costs[resumed[np.diff(spoken[resumed] // LANE, prepend=-1) > 0]] = 0
    costs[pauses >= FREE_PAUSE] = 0
    return costs.astype(np.float32)
