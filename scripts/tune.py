"""Search a preset's thresholds, one at a time, on assembled recordings of seeds 5 and up.

    python scripts/tune.py WORK_FOLDER default voices.merge_under=0.11,0.15 resegment.switch_cost=6

A value is kept when it lowers the mean over the sets of log DER, plus a price on wrong counts.
Features are computed once, so `features`, `models` and `changes.voiced_only` cannot be tried.
The benchmark reports seeds 0 to 2 and the real recordings, which this never reads.
"""

import argparse
import tomllib
from collections.abc import Callable
from itertools import product
from pathlib import Path

import numpy as np
import soundfile
from measuring.bench import ASSEMBLED, Bench, ders, every, reference

from diarkit import Diarization, Settings, Turn, pipeline, write
from diarkit.audio import Audio
from diarkit.core.timing import Timing
from diarkit.features.analysis import analyse
from diarkit.models.catalogue import Models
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


def excerpts(paths: list[Path], folder: Path) -> list[Path]:
    """Short clips of the recordings, since a setting that suits an hour can fail on 15 s."""
    folder.mkdir(exist_ok=True)
    clips = []
    for index, (path, (start, end)) in enumerate(product(paths, EXCERPTS)):
        rate = soundfile.info(path).samplerate
        clips.append(folder / f"{index}.wav")
        soundfile.write(
            clips[-1], soundfile.read(path, start=start * rate, stop=end * rate)[0], rate
        )
        turns = [
            Turn(max(turn.start, start) - start, min(turn.end, end) - start, turn.speaker)
            for turn in reference(path).turns
        ]
        write(Diarization(str(index), turns), clips[-1].with_suffix(".rttm"))
    return clips


def tune(options: dict, sets: dict[str, list[Path]], trials: list[str]) -> None:
    start = Settings.load(**options)
    models = Models.load(start.models)
    for name in STAGES:
        setattr(pipeline, name, remembering(getattr(pipeline, name)))

    def loss(values: dict[str, str]) -> float:
        text = "\n".join(f"{key} = {value}" for key, value in values.items())
        settings, results = Settings.load(config=tomllib.loads(text), **options), {}
        for path, features in recordings.items():
            *_, (_, layers, _) = pipeline.run(features, settings, models, None)
            results[path] = Timing(len(features), features.duration, {}).diarization(
                path.stem, layers
            )
        errors = ders(results, sets)
        ratios = [len(results[p].speakers) / len(reference(p).speakers) for p in results]
        miscount = np.abs(np.log(ratios)).mean()
        print(np.round(errors, 1), f"miscount {miscount:.2f}", values, flush=True)
        return np.log(np.add(errors, 1)).mean() + COUNT_PRICE * miscount

    with using_threads():
        recordings = {p: analyse(Audio.open(p).mono(), start, models) for p in every(sets)}
        best: dict[str, str] = {}
        lowest = loss(best)
        for key, _, values in (trial.partition("=") for trial in trials):
            for value in values.split(","):
                if (trial := loss(best | {key: value})) < lowest - LEAST_GAIN:
                    best, lowest = best | {key: value}, trial
    print(*(f"{key} = {value}" for key, value in best.items()), sep="\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument("preset")
    parser.add_argument("trials", nargs="*", metavar="KEY=VALUE,...")
    parser.add_argument("--sets", nargs="+", choices=ASSEMBLED, default=ASSEMBLED)
    parser.add_argument(
        "--seeds", nargs="+", type=int, choices=range(5, 100), default=[5, 6], metavar="N"
    )
    parser.add_argument("--no-postprocess", action="store_true", help="tune the base system")
    parser.add_argument("--voice-model", type=Path, help="a local CAM++ file")
    parser.add_argument("--excerpts", action="store_true", help="add a set of short clips")
    given = parser.parse_args()
    bench = Bench(given.work, given.voice_model)
    sets = {kind: bench.sets(*given.seeds)[kind] for kind in given.sets}
    if given.excerpts:
        sets["excerpts"] = excerpts(every(sets), given.work / "excerpts")
    tune(bench.options(given.preset) | {"no_postprocess": given.no_postprocess}, sets, given.trials)
