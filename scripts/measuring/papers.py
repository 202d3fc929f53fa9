"""The two papers' presets, and what each departure from a paper is worth.

A row puts one thing back as the paper has it: a setting, or a stage written here to the letter.
"""

from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from itertools import combinations
from unittest.mock import patch

import numpy as np
from measuring.bench import Bench, Draw, Results, features_of, score, table, through_pipeline

from diarkit import Settings, pipeline
from diarkit.algorithms.agglomeration import Limits
from diarkit.algorithms.gaussian import Gaussians, step_moments
from diarkit.algorithms.gmm import Gmm
from diarkit.algorithms.statistics import totals
from diarkit.core.grid import STEP_SECONDS, to_steps
from diarkit.core.labels import Labels, relabel
from diarkit.features import Features
from diarkit.runtime.parallel import using_threads
from diarkit.scoring import Changes, change_points, match_changes
from diarkit.stages.changes import change_peaks
from diarkit.stages.speech import find_speech

MINUTE = to_steps(60)
# The paper gives no thresholds. These were tuned as the preset's were.
ABSOLUTE, RELATIVE = 2.0, 0.4


def calls(bench: Bench) -> None:
    variants = {
        "`bic-call`": {},
        "windows of 1 s": {"changes": {"window": 1.0}},
        "no cut at pauses": {"changes": {"pause": 1e6}},
        "plain likelihood ratio, one merge at a time": {"cluster": cluster_by_ratio},
    }
    variants["all three"] = {"changes": {"window": 1.0, "pause": 1e6}, "cluster": cluster_by_ratio}
    results = {name: run(bench, "bic-call", variant) for name, variant in variants.items()}
    table("DER %", bench.sets, {name: bench.ders(found) for name, found in results.items()})
    purities = {name: bench.row(partial(_purity, found)) for name, found in results.items()}
    table("Mean purity %", bench.sets, purities)

    settings, peaks = Settings.load(preset="bic-call"), {}
    for recording in bench.recordings:
        features = features_of(recording, settings)
        speech = find_speech(features, settings.speech)
        peaks[recording] = change_peaks(speech, features, settings.changes)
    rows = {
        f"{kind} reference, within {within} s": bench.row(
            partial(_equal_error, peaks, kind == "XOR", within)
        )
        for kind in ("OR", "XOR")
        for within in (0.5, 1.5)
    }
    table("Change detection, equal error %", bench.sets, rows)


def broadcasts(bench: Bench) -> None:
    variants = {
        "base system": {"stages": []},
        "`bic-broadcast`": {},
        "changes on voiced frames": {"changes": {"voiced_only": True}},
        "`refine` with no threshold": {"refine": {"threshold": 0}},
        "`fuse` with a GMM trained for each cluster": {"fuse": fuse_own_gmms},
    }
    results = {name: run(bench, "bic-broadcast", variant) for name, variant in variants.items()}
    rows = {name: bench.ders(found) for name, found in results.items()}
    before, after = results["base system"], results["`bic-broadcast`"]
    rows["cut by post-processing"] = bench.row(
        lambda draw: 100 * (1 - score(after, draw).der / score(before, draw).der)
    )
    table("DER %", bench.sets, rows)


def run(bench: Bench, preset: str, variant: dict[str, dict | list | Callable]) -> Results:
    config = {key: value for key, value in variant.items() if not callable(value)}
    settings = Settings.load(preset=preset, config=config)
    with using_threads(), ExitStack() as stack:
        for stage in variant.keys() - config.keys():
            stack.enter_context(patch.object(pipeline, stage, variant[stage]))
        return {r: through_pipeline(features_of(r, settings), settings) for r in bench.recordings}


def cluster_by_ratio(labels: Labels, features: Features, _: object, limits: Limits) -> Labels:
    """Moraru and Besacier, section 2.2."""
    loud = features.loud.astype(np.float32)
    moments = totals(labels, lambda s: step_moments(features.cepstra[s, :, :17], loud[s]))
    clusters, left = np.arange(len(moments)), np.ones(len(moments), bool)

    def ratios(one: int) -> np.ndarray:
        alone, merged = (
            Gaussians.fit(moments).costs(),
            Gaussians.fit(moments + moments[one]).costs(),
        )
        return np.where(left & (np.arange(len(left)) != one), merged - alone - alone[one], np.inf)

    distances = np.array([ratios(one) for one in clusters])
    while left.sum() > limits.fewest:
        kept, gone = np.unravel_index(distances.argmin(), distances.shape)
        moments[kept] += moments[gone]
        clusters[clusters == gone], left[gone] = kept, False
        distances[gone] = distances[:, gone] = np.inf
        distances[kept] = distances[:, kept] = ratios(kept)
    return relabel(labels, clusters)


def fuse_own_gmms(labels: Labels, features: Features, *_: object) -> Labels:
    """Tavarez et al., section 4.3. A cluster of under two minutes is cut in half."""
    models, held_out = [], []
    for cluster in range(labels.max() + 1):
        frames = features.gmm_frames(np.flatnonzero(labels == cluster))
        size = max(1, min(len(frames) // 2, MINUTE))
        models.append(Gmm.fit(np.concatenate(frames[:size]), 16, 8))
        held_out.append(frames[-size:])
    fit = np.array([[model.log_likelihoods(own).mean() for model in models] for own in held_out])
    differences = fit.diagonal()[:, None] - fit
    low = (differences < ABSOLUTE) & (differences < RELATIVE * np.median(differences, 1)[:, None])
    clusters = np.arange(len(models))
    for first, second in combinations(range(len(models)), 2):
        if low[first, second] and low[second, first]:
            clusters[clusters == clusters[second]] = clusters[first]
    return relabel(labels, clusters)


def _purity(results: Results, draw: Draw) -> float:
    return np.mean([score(results, [recording]).purity for recording in draw])


def _equal_error(peaks: dict, xor: bool, tolerance: float, draw: Draw) -> float:
    true, rates = {each: change_points(each.reference, xor=xor) for each in draw}, []
    for threshold in np.arange(0, 5, 0.02):
        total = Changes()
        for recording in draw:
            steps, heights = peaks[recording]
            found = steps[heights > threshold] * STEP_SECONDS
            total += match_changes(true[recording], found, tolerance)
        rates.append((total.miss_rate, total.false_alarm_rate))
    return sum(min(rates, key=lambda pair: abs(pair[0] - pair[1]))) / 2
