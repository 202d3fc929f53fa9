"""Find the speech: by energy, or by a network's score. All of it gets the label 0."""

import numpy as np

from diarkit.config.settings import SpeechSettings
from diarkit.core.arrays import Floats, runs
from diarkit.core.grid import to_steps
from diarkit.core.labels import NOBODY, Labels, bridge
from diarkit.features import DECIBEL, Features

FAINT = (16 * DECIBEL, 26 * DECIBEL)  # under the recording's speech


def find_speech(features: Features, settings: SpeechSettings) -> Labels:
    if not len(features):
        return np.zeros(0, int)
    if settings.detector == "energy":
        sure = possible = features.loud.mean(axis=1) >= 0.5
    else:
        odds = features.speech - settings.faint_penalty * _faintness(features)
        sure, possible = odds > settings.sure, odds > settings.possible

    labels = bridge(np.where(possible, 0, NOBODY), to_steps(settings.shortest_pause))
    starts, ends, values = runs(labels)
    too_little = np.add.reduceat(sure, starts) < max(1, to_steps(settings.shortest_speech))
    return np.where(too_little, NOBODY, values).repeat(ends - starts)


def _faintness(features: Features) -> Floats:
    """From 0 to 1. The networks ignore level, and so hear speech in far-off murmurs and rustles."""
    heard = features.peaks[features.speech > 0]
    usual = np.percentile(heard, 80) if len(heard) else 0
    return np.interp(usual - features.peaks, FAINT, (0, 1)).astype(np.float32)
