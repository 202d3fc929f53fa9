"""Cut the speech into segments of one speaker each (Moraru and Besacier).

Two adjacent windows slide along the speech. The curve is the log likelihood ratio of one diagonal
Gaussian each against one for both, and its peaks are the changes.
"""

import numpy as np

from diarkit.algorithms.gaussian import diagonal_cost
from diarkit.config.settings import ChangeSettings
from diarkit.core.arrays import Doubles, Floats, Integers, Mask, blocks, sliding_max
from diarkit.core.grid import STEP, to_steps
from diarkit.core.labels import NOBODY, Labels, bridge, compact, segmented, subsegments
from diarkit.features import Features

VOICED = 0.35  # autocorrelation


def find_changes(speech: Labels, features: Features, settings: ChangeSettings) -> Labels:
    window = to_steps(settings.window)
    stretches = bridge(speech, to_steps(settings.pause))
    if settings.method == "fixed":
        segments = subsegments(segmented(stretches), window)
    else:
        cuts = np.zeros(len(speech), bool)
        steps, heights = change_peaks(speech, features, settings)
        cuts[steps[heights > settings.threshold]] = True
        segments = segmented(stretches, cuts)
    return compact(np.where(speech == NOBODY, NOBODY, segments))


def change_peaks(
    speech: Labels, features: Features, settings: ChangeSettings
) -> tuple[Integers, Doubles]:
    """The steps where the curve is highest within a window either way, and its height there."""
    used = features.loud & (speech != NOBODY)[:, None]
    if features.voicing.size:
        used &= features.voicing > VOICED
    steps = np.flatnonzero(used.any(axis=1))
    window = to_steps(settings.window)

    curve = np.zeros(len(steps) + 1)
    for block in blocks(len(steps) - 2 * window + 1):
        rows = steps[block.start : block.stop + 2 * window - 1]
        frames = features.mfccs[rows, :, : settings.cepstra]
        curve[block.start + window : block.stop + window] = _ratios(frames, used[rows], window)
    peaks = np.flatnonzero((curve == sliding_max(curve, window)) & (curve > 0))
    return steps[peaks], curve[peaks]


def _ratios(frames: Floats, used: Mask, window: int) -> Doubles:
    """The log likelihood ratio per frame, at each place where both windows fit."""
    weights = used[:, None, :].astype(np.float32)
    sums = np.c_[used.sum(axis=1), (weights @ frames)[:, 0], (weights @ frames**2)[:, 0]]
    so_far = np.cumulative_sum(sums, axis=0, include_initial=True)
    halves = diagonal_cost(so_far[window:] - so_far[:-window])
    both = diagonal_cost(so_far[2 * window :] - so_far[: -2 * window])
    return (both - halves[window:] - halves[:-window]) / (2 * window * STEP)
