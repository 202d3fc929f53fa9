"""Fit a preset's `confidence` weights, on sets that the benchmark does not report. Prints TOML.

python scripts/fit_confidence.py PRESET MANIFEST... [--voice-model FILE]
"""

import argparse
from pathlib import Path

import numpy as np
from measuring.bench import Sets, features_of, read_sets, through_pipeline
from measuring.confidence import judged
from sklearn.linear_model import LogisticRegression

from diarkit import Settings
from diarkit.runtime.parallel import using_threads
from diarkit.stages.confidence import Cues, cues


def fit(settings: Settings, sets: Sets) -> dict[str, float]:
    """Each second is right or wrong, and each set counts the same."""
    rows, rights, wrongs = [], [], []
    for draws in sets.values():
        verdicts = []
        for recording in (each for draw in draws for each in draw):
            features = features_of(recording, settings)
            if (found := through_pipeline(features, settings)).turns:
                rows.append(np.transpose(cues(found, features)))
                verdicts.append(judged(recording, found))
        _, spoken, right, _ = np.hstack(verdicts)
        rights.append(right / spoken.sum())
        wrongs.append((spoken - right).clip(0) / spoken.sum())
    inputs = np.vstack(rows * 2)
    targets = np.arange(len(inputs)) < len(inputs) / 2
    model = LogisticRegression(C=1e4).fit(inputs, targets, np.concatenate(rights + wrongs))
    return {"bias": model.intercept_[0], **dict(zip(Cues._fields, model.coef_[0], strict=True))}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("preset")
    parser.add_argument("manifests", type=Path, nargs="+")
    parser.add_argument("--voice-model", type=Path, help="a local CAM++ file, for neural")
    given = parser.parse_args()
    with using_threads():
        chosen = Settings.load(preset=given.preset, voice_model=given.voice_model)
        weights = fit(chosen, read_sets(given.manifests))
    print("[confidence]", *(f"{key} = {value:.1f}" for key, value in weights.items()), sep="\n")
