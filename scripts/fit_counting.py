"""Fit the distances by which `voices` counts people, for any voice model, from training speakers.

    python scripts/fit_counting.py MANIFEST [--voice-model FILE]

It seats the speakers in simulated rooms, and measures how far apart the voice model puts two people
who share one. Prints TOML, for a preset or a --config file.
"""

import argparse
from itertools import islice
from pathlib import Path

import numpy as np
from voice_training.rooms import recordings

from diarkit import Settings
from diarkit.algorithms.evidence import distances
from diarkit.core.grid import to_steps
from diarkit.core.labels import NOBODY, compact, owners, subsegments
from diarkit.features.analysis import analyse
from diarkit.features.segments import embedded
from diarkit.models.catalogue import Models
from diarkit.runtime.parallel import using_threads

ROOMS = 100
CLOSEST = 5  # percent of pairs
SHARE = 0.27  # of their distance; what tuning gave was 0.22 for the built-in model, 0.32 for CAM++
# `postprocess` asks for more evidence, since its input may be right already.
RATIOS = {
    "voices.merge_under": 1,
    "voices.split_over": 1,
    "postprocess.voices.merge_under": 0.45,
    "postprocess.voices.split_over": 3,
}


def fit(manifest: Path, voice_model: Path | None) -> float:
    settings = Settings.load(
        voice_model=voice_model, config={"stages": ["voices"], "models": {"segmentation": "none"}}
    )
    models, apart = Models.load(settings.models), []
    with using_threads():
        for samples, people in islice(recordings(manifest, seed=0), ROOMS):
            features = analyse([samples], settings, models)
            labels = compact(np.where(features.speech > 0, people, NOBODY))
            parts = subsegments(labels, to_steps(settings.voices.excerpt))
            segments = embedded(parts, labels, features.embedder, features)
            found = distances(
                segments.statistics(owners(parts, labels)), segments.estimation_variance
            )
            apart += list(found[np.triu_indices(len(found), 1)])
    return SHARE * np.percentile(apart, CLOSEST)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("manifest", type=Path)
    parser.add_argument("--voice-model", type=Path, help="an ONNX file; built in if not given")
    distance = fit(**vars(parser.parse_args()))
    for key, ratio in RATIOS.items():
        print(f"{key} = {ratio * distance:.2f}")
