"""The measures of one recording. Only DER heeds the collar and the skipping of overlap."""

import numpy as np

from diarkit.core.turns import Seconds
from diarkit.scoring.assignment import best_pairs
from diarkit.scoring.changes import changes_in, match_changes
from diarkit.scoring.results import Changes, Score
from diarkit.scoring.timeline import Timeline, Values


def measure(timeline: Timeline, tolerance: Seconds) -> Score:
    reference, hypothesis = timeline.reference, timeline.hypothesis
    miss, false_alarm, confusion = (float(n @ timeline.scored) for n in timeline.errors())
    talk, claimed = reference.total(timeline.evaluated), hypothesis.total(timeline.evaluated)
    solo = timeline.together(timeline.evaluated * (reference.count == 1) * (hypothesis.count == 1))
    return Score(
        speech=float(reference.count @ timeline.scored),
        miss=miss,
        false_alarm=false_alarm,
        confusion=confusion,
        reference_speakers=int(np.count_nonzero(talk)),
        hypothesis_speakers=int(np.count_nonzero(claimed)),
        jaccard_error=_jaccard_error(timeline.shared[talk > 0], talk[talk > 0], claimed),
        solo=float(solo.sum()),
        pure=_pure_seconds(solo.T),
        covered=_pure_seconds(solo),
        changes_or=_changes(timeline, tolerance, xor=False),
        changes_xor=_changes(timeline, tolerance, xor=True),
    )


def _jaccard_error(shared: Values, talk: Values, claimed: Values) -> float:
    """DIHARD's JER: 1 - intersection / union for each speaker, under a mapping of its own."""
    index = np.minimum(shared / (talk[:, None] + claimed - shared), 1)
    return len(talk) - float(sum(index[pair] for pair in best_pairs(index)))


def _pure_seconds(shared: Values) -> Seconds:
    """Moraru and Besacier's purity of each row, sum_j (n_ij / n_i)^2, weighted by n_i."""
    shared = shared[shared.any(axis=1)]
    return float(((shared**2).sum(axis=1) / shared.sum(axis=1)).sum())


def _changes(timeline: Timeline, tolerance: Seconds, xor: bool) -> Changes:
    sides = (changes_in(side, xor) for side in (timeline.reference, timeline.hypothesis))
    true, found = (times[timeline.evaluates(times)] for times in sides)
    return match_changes(true, found, tolerance)
