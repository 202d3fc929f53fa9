"""`diarize` and `postprocess`: from files and options to the pipeline, and back to turns."""

import os
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Unpack

from numpy.typing import ArrayLike

from diarkit import pipeline
from diarkit.algorithms.agglomeration import Limits
from diarkit.audio import Audio
from diarkit.config.layers import Options
from diarkit.config.settings import Settings
from diarkit.core.embeddings import Embeddings
from diarkit.core.intervals import difference, speaker_spans, turn_spans
from diarkit.core.known import seeds_in, with_known
from diarkit.core.timing import Timing, anonymous_names
from diarkit.core.turns import Diarization
from diarkit.errors import DiarkitError, listing, warn
from diarkit.features.analysis import analyse
from diarkit.features.speakers import enrolled_embedding
from diarkit.features.table import embedding_table
from diarkit.formats import enrolled
from diarkit.formats.belonging import check_length, speech_of, turns_of
from diarkit.models.catalogue import Models
from diarkit.runtime.files import PathLike
from diarkit.runtime.parallel import using_threads
from diarkit.runtime.progress import Progress, Tracker
from diarkit.stages.confidence import with_confidence
from diarkit.stages.identification import identify

Observer = Callable[[str, Diarization], object]


def diarize(
    audio: PathLike | ArrayLike | Audio,
    rate: int | None = None,
    *,
    settings: Settings | None = None,
    speech: PathLike | Diarization | ArrayLike | None = None,
    known: PathLike | Diarization | None = None,
    voices: PathLike | None = None,
    link: Callable[[Embeddings], Mapping[str, str]] | None = None,
    threads: int | None = None,
    progress: Progress | None = None,
    observe: Observer | None = None,
    **options: Unpack[Options],
) -> Diarization:
    """Say who spoke when in an audio file, or in samples at `rate`.

    Give either `settings` or the options of `Settings.load`, such as `preset` and `num_speakers`.
    `speech` replaces speech detection: turns, UEM, a folder of them or (start, end) pairs.
    `known` holds turns that come out as given, and from which their speakers are learnt.
    `voices` is a file of enrolled people, who are then named. `link`, such as a `Linker`, gets the
    speakers' embeddings and returns new names for them. `progress` is called with the current step
    and the fraction of the whole job done, and `observe` with each stage and its result.
    """
    source, settings = _as_audio(audio, rate), _settings(settings, options)
    if isinstance(speech, str | os.PathLike):
        speech = speech_of(Path(speech), source.path)
    known = Diarization("") if known is None else _known_turns(known, source, settings)
    given = speaker_spans(known)
    if speech is not None:
        spans = turn_spans(speech) if isinstance(speech, Diarization) else speech
        given[""] = difference(spans, turn_spans(known))
        settings = settings.without("refine")
    if known.turns:
        settings = settings.with_stage("voices")
    clips = {} if voices is None else enrolled.read(Path(voices))
    models, tracker = Models.load(settings.models), Tracker(progress, source.expected_seconds)

    with using_threads(threads):
        features = analyse(
            source.mono(), settings, models, tracker.heard, naming=bool(clips or link)
        )
        for turns in (speech, known):
            if isinstance(turns, Diarization):
                check_length(turns, source, features.duration)
        timing = Timing(len(features), features.duration, given)

        def as_turns(result: pipeline.Result) -> Diarization:
            found = timing.diarization(source.recording, result.layers)
            return with_known(_numbered(found, known.speakers), known)

        spoken = None if speech is None else timing.labels.clip(max=0)
        seeds, unheard = seeds_in(timing.labels, known)
        for last in pipeline.run(features, settings.with_fewer(unheard), models, spoken, seeds):
            tracker.finished(last.stage)
            if observe:
                observe(last.stage, as_turns(last))
        result = as_turns(last)
        if clips:
            heard = {
                name: enrolled_embedding(name, clips[name], settings, models) for name in clips
            }
            limits = Limits(settings.speakers.min, settings.speakers.max)
            result = identify(result, features, settings.names, limits, heard, known.speakers)
        result = with_confidence(result, features, settings.confidence)
        if link:
            recall = features.embedder.recall
            speakers = embedding_table(result, features, models.embedder_name, recall)
            result = result.renamed(link(speakers))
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
        result = timing.diarization(given.recording, last.layers)
        result = with_confidence(result, features, settings.confidence)
    tracker.done()
    return _counted(result, last.doubt, settings, source)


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


def _known_turns(known: PathLike | Diarization, audio: Audio, settings: Settings) -> Diarization:
    turns = turns_of(known, audio.path)
    if len(turns.speakers) > (most := settings.speakers.max or len(turns.speakers)):
        raise DiarkitError(
            f"the known turns are of {len(turns.speakers)} people ({listing(turns.speakers)}),"
            f" but the most speakers allowed is {most}"
        )
    return turns


def _numbered(diarization: Diarization, named: list[str]) -> Diarization:
    """Everybody who is not `named` gets a number, by first appearance."""
    unused = (name for name in anonymous_names() if name not in named)
    others = (speaker for speaker in diarization.speakers if speaker not in named)
    return diarization.renamed(dict(zip(others, unused, strict=False)))


def _counted(result: Diarization, doubt: int, settings: Settings, audio: Audio) -> Diarization:
    found = len(result.speakers)
    if max(found, 1) < settings.speakers.min:
        warn(f"{audio}: too little speech for {settings.speakers.min} speakers")
    possible = settings.speakers.min <= found + doubt <= (settings.speakers.max or found + 1)
    return replace(result, runner_up=found + doubt if doubt and possible else None)
