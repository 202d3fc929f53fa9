"""Fit the few settings that matter to a user's own annotated recordings."""

from dataclasses import dataclass
from functools import partial
from itertools import compress
from pathlib import Path

import numpy as np

from diarkit import pipeline
from diarkit.audio import Audio
from diarkit.config.layers import Options
from diarkit.config.settings import Settings
from diarkit.core.arrays import Doubles, Mask
from diarkit.core.intervals import Spans
from diarkit.core.timing import Timing
from diarkit.core.turns import Diarization, Seconds
from diarkit.errors import DiarkitError
from diarkit.features import Features
from diarkit.features.analysis import analyse
from diarkit.formats.belonging import check_length
from diarkit.models.catalogue import Models
from diarkit.runtime.files import PathLike, check_outputs, write_text
from diarkit.runtime.folders import files_in
from diarkit.runtime.parallel import in_parallel, using_threads
from diarkit.scoring import Score, check_durations
from diarkit.scoring.measures import measure
from diarkit.scoring.timeline import Timeline
from diarkit.tasks.collection.pairs import each_with_audio
from diarkit.tasks.evaluation.corpus import Regions, read_regions
from diarkit.tasks.tuning.search import Tuning, Values, search


@dataclass(frozen=True)
class _Example:
    reference: Diarization
    features: Features
    timing: Timing
    regions: Spans | None

    def score(self, found: Diarization, collar: Seconds) -> Score:
        return measure(Timeline(self.reference, found, collar, False, self.regions), 0)


def tune(
    audio: PathLike,
    reference: PathLike,
    output: PathLike | None = None,
    *,
    collar: Seconds = 0.25,
    uem: Regions | None = None,
    preset: str | None = None,
    voice_model: PathLike | None = None,
    segmentation_model: PathLike | None = None,
) -> Tuning:
    """Tune a preset to a folder of recordings and their true turns, and write a settings file.

    Each recording is analysed once. `collar` and `uem` are as in `score`.
    """
    check_durations(collar=collar)
    options = Options(preset=preset, voice_model=voice_model, segmentation_model=segmentation_model)
    given = Settings.load(**options)
    if output:
        check_outputs([Path(output)], files_in(audio, reference, uem))
    models, regions = Models.load(given.models), None if uem is None else read_regions(uem)

    def example(turns: Diarization, sound: Audio, _: str) -> _Example:
        if regions is not None and turns.recording not in regions:
            raise DiarkitError(f"the UEM has no region for {turns.recording}")
        features = analyse(sound.mono(), given, models)
        check_length(turns, sound, features.duration)
        timing = Timing(len(features), features.duration, {})
        return _Example(turns, features, timing, regions[turns.recording] if regions else None)

    def errors(values: Values, chosen: Mask, speakers: bool = True) -> Doubles:
        settings = Settings.load(**options | {"set": _lines(values)})

        def seconds(each: _Example) -> float:
            results = pipeline.run(each.features, settings, models, None)
            last = list(results)[-1] if speakers else next(results)
            found = each.score(each.timing.diarization("", last.layers), collar)
            return found.miss + found.false_alarm + speakers * found.confusion

        return np.array(list(in_parallel(seconds, compress(examples, chosen))))

    with using_threads():
        examples = each_with_audio(reference, audio, example)
        speech = np.array([each.score(Diarization(""), collar).speech for each in examples])
        if np.count_nonzero(speech) < 2:
            raise DiarkitError("tuning needs two or more recordings with turns, to check itself")
        found = search(given, speech, errors, partial(errors, speakers=False))
    if output:
        name = preset or ("neural" if voice_model or segmentation_model else "default")
        lines = [f"# Tuned for diarkit run --preset {name}", *_lines(found.values), ""]
        write_text(Path(output), "\n".join(lines))
    return found


def _lines(values: Values) -> list[str]:
    return [f"{key} = {value}" for key, value in values.items()]
