"""Search a preset's thresholds, one at a time, on sets that the benchmark does not report.

    python scripts/tune.py default MANIFEST... --try voices.merge_under=0.11,0.15 speech.sure=3

A value is kept when it lowers the mean over the sets of log DER, plus a price on wrong counts.
Features are computed once, so `features`, `models` and `changes.voiced_only` cannot be tried.
"""

import argparse
import tempfile
import tomllib
from collections.abc import Callable
from itertools import product
from pathlib import Path

import numpy as np
import soundfile
from manifests import Recording
from measuring.bench import Draw, Sets, every, features_of, read_sets, score, through_pipeline

from diarkit import Diarization, Settings, Turn, pipeline, write
from diarkit.audio import Audio
from diarkit.core.grid import RATE
from diarkit.runtime.parallel import using_threads

EXCERPTS = ((40, 55), (100, 140))  # seconds
COUNT_PRICE = 0.5
LEAST_GAIN = 0.005
STAGES = ("find_changes", "cluster", "refine", "assimilate", "fuse")


def remembering(stage: Callable) -> Callable:
    """Most trials leave the earlier stages' inputs as they were."""
    results = {}

    def remembered(labels: np.ndarray, features: object, *rest: object) -> np.ndarray:
        key = (hash(labels.tobytes()), id(features), repr(rest))
        if key not in results:
            results[key] = stage(labels, features, *rest)
        return results[key]

    return remembered


def excerpts(recordings: list[Recording], folder: Path) -> Draw:
    """Short clips of the recordings, since a setting that suits an hour can fail on 15 s."""
    clips = []
    for index, (recording, (start, end)) in enumerate(product(recordings, EXCERPTS)):
        turns = [
            Turn(max(turn.start, start) - start, min(turn.end, end) - start, turn.speaker)
            for turn in recording.reference.turns
            if turn.start < end and turn.end > start
        ]
        if turns:
            clips.append(Recording(folder / f"{index}.wav", folder / f"{index}.rttm"))
            samples = np.concatenate(list(Audio.open(recording.audio).mono()))
            soundfile.write(clips[-1].audio, samples[start * RATE : end * RATE], RATE)
            write(Diarization(str(index), turns), clips[-1].rttm)
    return clips


def tune(options: dict, sets: Sets, trials: list[str]) -> None:
    for name in STAGES:
        setattr(pipeline, name, remembering(getattr(pipeline, name)))

    def loss(values: dict[str, str]) -> float:
        text = "\n".join(f"{key} = {value}" for key, value in values.items())
        settings = Settings.load(config=tomllib.loads(text), **options)
        results = {each: through_pipeline(own, settings) for each, own in features.items()}
        errors = [np.mean([score(results, draw).der for draw in own]) for own in sets.values()]
        ratios = [max(len(results[r].speakers), 1) / len(r.reference.speakers) for r in results]
        miscount = np.abs(np.log(ratios)).mean()
        print(np.round(errors, 1), f"miscount {miscount:.2f}", values, flush=True)
        return np.log(np.add(errors, 1)).mean() + COUNT_PRICE * miscount

    with using_threads():
        features = {each: features_of(each, Settings.load(**options)) for each in every(sets)}
        best: dict[str, str] = {}
        lowest = loss(best)
        for key, _, values in (trial.partition("=") for trial in trials):
            for value in values.split(","):
                if (trial := loss(best | {key: value})) < lowest - LEAST_GAIN:
                    best, lowest = best | {key: value}, trial
    print(*(f"{key} = {value}" for key, value in best.items()), sep="\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("preset")
    parser.add_argument("manifests", type=Path, nargs="+")
    parser.add_argument("--try", dest="trials", nargs="+", default=[], metavar="KEY=VALUE,...")
    parser.add_argument("--no-postprocess", action="store_true", help="tune the base system")
    parser.add_argument("--voice-model", type=Path, help="a local CAM++ file, for neural")
    parser.add_argument("--excerpts", action="store_true", help="add a set of short clips")
    given = parser.parse_args()
    options = {key: getattr(given, key) for key in ("preset", "voice_model", "no_postprocess")}
    with tempfile.TemporaryDirectory() as folder:
        sets = read_sets(given.manifests)
        if given.excerpts:
            sets["excerpts"] = [excerpts(every(sets), Path(folder))]
        tune(options, sets, given.trials)
