"""Find the speech: by energy, or by a network's score. All of it gets the label 0."""

import numpy as np

from diarkit.features import Features
from diarkit.frames import NOBODY, Labels, runs, to_steps
from diarkit.labels import bridge
from diarkit.settings import SpeechSettings


def find_speech(features: Features, settings: SpeechSettings) -> Labels:
    if settings.detector == "energy":
        sure = possible = features.loud.mean(axis=1) >= 0.5
    else:
        sure, possible = features.speech > settings.sure, features.speech > settings.possible

    labels = bridge(np.where(possible, 0, NOBODY), to_steps(settings.shortest_pause))
    starts, ends, values = runs(labels)
    too_little = np.add.reduceat(sure, starts) < max(1, to_steps(settings.shortest_speech))
    return np.where(too_little, NOBODY, values).repeat(ends - starts)
