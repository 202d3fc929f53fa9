"""`diarize` and `postprocess`: from files and options to the pipeline, and back to turns."""

import os
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Unpack

from numpy.typing import ArrayLike

from diarkit import pipeline
from diarkit.algorithms.agglomeration import Limits
from diarkit.audio import Audio
from diarkit.config.layers import Options
from diarkit.config.settings import Settings
from diarkit.core.intervals import speaker_spans, turn_spans, union
from diarkit.core.timing import Timing, anonymous_names
from diarkit.core.turns import Diarization
from diarkit.errors import DiarkitError, warn
from diarkit.features.analysis import analyse
from diarkit.features.speakers import enrolled_embedding
from diarkit.formats import enrolled
from diarkit.formats.belonging import check_length, speech_of, turns_of
from diarkit.models.catalogue import Models
from diarkit.runtime.files import PathLike
from diarkit.runtime.parallel import using_threads
from diarkit.runtime.progress import Progress, Tracker
from diarkit.stages.identification import identify

Observer = Callable[[str, Diarization], object]


def diarize(
    audio: PathLike | ArrayLike | Audio,
    rate: int | None = None,
    *,
    settings: Settings | None = None,
    speech: PathLike | Diarization | ArrayLike | None = None,
    voices: PathLike | None = None,
    threads: int | None = None,
    progress: Progress | None = None,
    observe: Observer | None = None,
    **options: Unpack[Options],
) -> Diarization:
    """Say who spoke when in an audio file, or in samples at `rate`.

    Give either `settings` or the options of `Settings.load`, such as `preset` and `num_speakers`.
    `speech` replaces speech detection: turns, UEM, a folder of them or (start, end) pairs.
    `voices` is a file of enrolled people, who are then named. `progress` is called with the current
    step and the fraction of the whole job done, and `observe` with each stage and its result.
    """
    source, settings = _as_audio(audio, rate), _settings(settings, options)
    if isinstance(speech, str | os.PathLike):
        speech = speech_of(Path(speech), source.path)
    given = {}
    if speech is not None:
        given = {"": union(turn_spans(speech) if isinstance(speech, Diarization) else speech)}
        settings = settings.without("refine")
    clips = {} if voices is None else enrolled.read(Path(voices))
    models, tracker = Models.load(settings.models), Tracker(progress, source.expected_seconds)

    with using_threads(threads):
        features = analyse(source.mono(), settings, models, tracker.heard, naming=bool(clips))
        if isinstance(speech, Diarization):
            check_length(speech, source, features.duration)
        timing = Timing(len(features), features.duration, given)
        found = timing.labels if given else None
        for last in pipeline.run(features, settings, models, found):
            tracker.finished(last.stage)
            if observe:
                observe(last.stage, _numbered(timing.diarization(source.recording, last.layers)))
        result = _numbered(timing.diarization(source.recording, last.layers))
        if clips:
            known = {
                name: enrolled_embedding(name, clips[name], settings, models) for name in clips
            }
            limits = Limits(settings.speakers.min, settings.speakers.max)
            result = identify(result, features, settings.names, limits, known)
    tracker.done()
    return _counted(result, last.doubt, settings, source)


def postprocess(
    turns: PathLike | Diarization,
    audio: PathLike | ArrayLike | Audio,
    rate: int | None = None,
    *,
    settings: Settings | None = None,
    threads: int | None = None,
    progress: Progress | None = None,
    observe: Observer | None = None,
    **options: Unpack[Options],
) -> Diarization:
    """Mend any system's turns of a recording. The arguments are those of `diarize`.

    Overlap and names are kept. `observe` is first called with "input" and the turns as read.
    """
    source, settings = _as_audio(audio, rate), _settings(settings, options).for_given_turns()
    given = turns_of(
        turns, source.path or Path(source.recording), any_lone=True, quiet=not source.path
    )
    models, tracker = Models.load(settings.models), Tracker(progress, source.expected_seconds)

    with using_threads(threads):
        features = analyse(source.mono(), settings, models, tracker.heard)
        check_length(given, source, features.duration)
        timing = Timing(len(features), features.duration, speaker_spans(given))
        last = pipeline.Result("input", (timing.labels,))
        if observe:
            observe("input", given)
        results = pipeline.postprocess(
            timing.labels, features, settings, models, timing.cannot_link()
        )
        for last in results:
            tracker.finished(last.stage)
            if observe:
                observe(last.stage, timing.diarization(given.recording, last.layers))
    tracker.done()
    return _counted(timing.diarization(given.recording, last.layers), last.doubt, settings, source)


def _as_audio(audio: PathLike | ArrayLike | Audio, rate: int | None) -> Audio:
    if isinstance(audio, str | os.PathLike | Audio):
        return Audio.open(audio)
    if rate is None:
        raise DiarkitError("samples need their `rate`")
    return Audio.from_samples(audio, rate)


def _settings(settings: Settings | None, options: Options) -> Settings:
    if settings is not None and options:
        raise TypeError(f"give `settings` or options such as {min(options)!r}, not both")
    return settings or Settings.load(**options)


def _numbered(diarization: Diarization) -> Diarization:
    return diarization.renamed(dict(zip(diarization.speakers, anonymous_names(), strict=False)))


def _counted(result: Diarization, doubt: int, settings: Settings, audio: Audio) -> Diarization:
    found = len(result.speakers)
    if max(found, 1) < settings.speakers.min:
        warn(f"{audio}: too little speech for {settings.speakers.min} speakers")
    possible = settings.speakers.min <= found + doubt <= (settings.speakers.max or found + 1)
    return replace(result, runner_up=found + doubt if doubt and possible else None)
