"""Take silence, music and noise out of the speech (Tavarez et al., first stage).

Each segment is decoded by Viterbi with two models, its own speaker's and that of non-speech.
"""

import numpy as np

from diarkit.algorithms.gmm import Gmm, paired_gains
from diarkit.algorithms.statistics import totals
from diarkit.algorithms.viterbi import viterbi
from diarkit.config.settings import RefineSettings
from diarkit.core.arrays import Floats, blocks, runs
from diarkit.core.grid import to_steps
from diarkit.core.labels import NOBODY, Labels
from diarkit.features import Features
from diarkit.runtime.parallel import in_parallel

MOST_EVIDENCE = 3  # per frame, so that one odd frame cannot outweigh its neighbours


def refine(labels: Labels, features: Features, settings: RefineSettings, non_speech: Gmm) -> Labels:
    speakers = features.ubm.adapted(totals(labels, features.gmm_statistics))

    def evidence(steps: slice) -> Floats:
        frames = features.gmm_frames(steps)
        ratios = features.ubm.log_likelihoods(frames) - non_speech.log_likelihoods(frames)
        own = paired_gains(features.gmm_statistics(steps), speakers[labels[steps]])
        per_frame = ratios.mean(axis=1) + own / frames.shape[1] - settings.threshold
        return per_frame.clip(-MOST_EVIDENCE, MOST_EVIDENCE)

    scores = np.zeros((len(labels), 2), np.float32)  # non-speech, then the speaker
    scores[:, 1] = np.concatenate(list(in_parallel(evidence, blocks(len(labels)))))
    if features.speech.size:
        scores[:, 1] += settings.network_weight * features.speech

    inside = (np.diff(labels, prepend=NOBODY) == 0) & (labels != NOBODY)
    dropped = viterbi(scores, np.float32(settings.switch_cost) * inside) == 0
    starts, ends, silent = runs(dropped & (labels != NOBODY))
    long = silent & (ends - starts >= to_steps(settings.shortest_silence))
    return np.where(long.repeat(ends - starts), NOBODY, labels)
