"""The order of the stages.

speech -> changes -> cluster -> refine -> assimilate -> fuse -> voices -> resegment -> overlap
                                '---------------------- postprocess ----------------------'

Both entries yield a `Result` after each stage.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from diarkit.algorithms.agglomeration import Limits
from diarkit.algorithms.constraints import keep_apart, keep_enough, make_enough
from diarkit.config.settings import Settings
from diarkit.core.arrays import Integers
from diarkit.core.labels import NOBODY, Labels, compact
from diarkit.features import Features
from diarkit.models.catalogue import Models
from diarkit.stages.assimilate import assimilate
from diarkit.stages.changes import find_changes
from diarkit.stages.cluster import cluster
from diarkit.stages.draft import draft
from diarkit.stages.fuse import fuse
from diarkit.stages.overlap import find_overlap
from diarkit.stages.refine import refine
from diarkit.stages.resegment import resegment
from diarkit.stages.speaker_clustering import cluster_speakers
from diarkit.stages.speech import find_speech


class Result(NamedTuple):
    stage: str
    layers: tuple[Labels, ...]  # who speaks, then who speaks over them
    doubt: int = 0  # 1 or -1 if one speaker more or fewer was a close call


Results = Iterator[Result]


def run(
    features: Features,
    settings: Settings,
    models: Models,
    speech: Labels | None,
    known: Labels | None = None,
) -> Results:
    """`speech` replaces the first stage. The speakers in `known` keep their steps."""
    labels = find_speech(features, settings.speech) if speech is None else speech
    yield Result("speech", (labels,))
    if (labels == NOBODY).all():
        return
    labels = make_enough(find_changes(labels, features, settings.changes), settings.speakers.min)
    yield Result("changes", (labels,))
    labels = cluster(labels, features, settings.cluster, _limits("cluster", settings))
    yield Result("cluster", (labels,))
    yield from postprocess(labels, features, settings, models, known=known)


def postprocess(
    labels: Labels,
    features: Features,
    settings: Settings,
    models: Models,
    cannot_link: Integers | None = None,
    known: Labels | None = None,
) -> Results:
    """`cannot_link` holds pairs of labels that are known to be different people."""
    given, doubt = labels, 0

    def voices(labels: Labels) -> Labels:
        nonlocal doubt
        if settings.voices.draft_under:
            labels = draft(labels, features, settings.voices)
            labels = resegment(labels, features, settings.resegment)
        limits = _limits("voices", settings)
        labels, doubt = cluster_speakers(labels, features, settings.voices, limits, known)
        return labels if known is None else resegment(labels, features, settings.resegment, known)

    stages: dict[str, Callable[[Labels], Labels]] = {
        "refine": lambda x: refine(x, features, settings.refine, models.non_speech),
        "assimilate": lambda x: assimilate(x, features, settings.assimilate),
        "fuse": lambda x: fuse(x, features, settings.fuse, _limits("fuse", settings)),
        "voices": voices,
        "resegment": lambda x: resegment(x, features, settings.resegment, known),
    }
    for name, stage in stages.items():
        if name in settings.stages and (labels != NOBODY).any():
            labels = compact(labels)
            labels = keep_enough(labels, stage(labels), settings.speakers.min)
            if cannot_link is not None and settings.speakers.max is None:
                labels = keep_apart(given, labels, cannot_link)
            yield Result(name, (labels,), doubt)
    if "overlap" in settings.stages and (labels != NOBODY).any():
        yield Result("overlap", (labels, find_overlap(labels, features, settings.overlap)), doubt)


def _limits(stage: str, settings: Settings) -> Limits:
    """No stage merges below the minimum. The maximum is left to the last, which knows best."""
    last = next((name for name in ("voices", "fuse") if name in settings.stages), "cluster")
    if stage == last:
        return Limits(settings.speakers.min, settings.speakers.max)
    return Limits(settings.speakers.min, local=last == "voices")
