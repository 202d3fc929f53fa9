"""Give short segments to the speaker before them, if they fit (Tavarez et al., second stage).

A short segment that follows a long one is suspect. It is scored by a GMM of its own cluster,
trained without it, and by the GMM of the previous speaker.
"""

import numpy as np

from diarkit.algorithms.gmm import paired_gains
from diarkit.algorithms.statistics import pool, totals, unpack
from diarkit.config.settings import AssimilateSettings
from diarkit.core.grid import to_steps
from diarkit.core.labels import Labels, owners, relabel, sizes, turns
from diarkit.features import Features


def assimilate(labels: Labels, features: Features, settings: AssimilateSettings) -> Labels:
    segments = turns(labels)
    speaker, lengths = owners(segments, labels), sizes(segments)
    short, long = lengths <= to_steps(settings.short), lengths >= to_steps(settings.long)
    suspects = 1 + np.flatnonzero(short[1:] & long[:-1])

    statistics = totals(segments, features.gmm_statistics)
    clusters, suspect = pool(statistics, speaker), statistics[suspects]
    own = features.ubm.adapted(clusters[speaker[suspects]] - suspect)
    previous = features.ubm.adapted(clusters[speaker[suspects - 1]])
    advantage = paired_gains(suspect, previous - own)
    moved = suspects[advantage > settings.margin * unpack(suspect).counts.sum(axis=1)]
    speaker[moved] = speaker[moved - 1]
    return relabel(segments, speaker)
