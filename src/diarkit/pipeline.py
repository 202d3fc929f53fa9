"""The order of the stages.

speech -> changes -> cluster -> refine -> assimilate -> fuse -> voices -> resegment -> overlap
                                '---------------------- postprocess ----------------------'

Both entries yield, after each stage, its name and the labels so far.
"""

from collections.abc import Callable, Iterator

from diarkit.features import Features
from diarkit.frames import NOBODY, Integers, Labels
from diarkit.labels import compact
from diarkit.models.catalogue import Models
from diarkit.models.merging import Limits
from diarkit.settings import Settings
from diarkit.stages.assimilate import assimilate
from diarkit.stages.changes import find_changes
from diarkit.stages.cluster import cluster
from diarkit.stages.constraints import keep_apart, keep_enough, make_enough
from diarkit.stages.fuse import fuse
from diarkit.stages.overlap import find_overlap
from diarkit.stages.refine import refine
from diarkit.stages.resegment import resegment
from diarkit.stages.speech import find_speech
from diarkit.stages.voices import regroup

Layers = tuple[Labels, ...]  # who speaks, then who speaks over them
Results = Iterator[tuple[str, Layers]]


def run(features: Features, settings: Settings, models: Models, speech: Labels | None) -> Results:
    labels = find_speech(features, settings.speech) if speech is None else speech
    yield "speech", (labels,)
    if (labels == NOBODY).all():
        return
    labels = make_enough(find_changes(labels, features, settings.changes), settings.speakers.min)
    yield "changes", (labels,)
    labels = cluster(labels, features, settings.cluster, _limits("cluster", settings))
    yield "cluster", (labels,)
    yield from postprocess(labels, features, settings, models)


def postprocess(
    labels: Labels,
    features: Features,
    settings: Settings,
    models: Models,
    rivals: Integers | None = None,
) -> Results:
    """`rivals` are pairs of labels that are known to be different people."""
    given = labels
    stages: dict[str, Callable[[Labels], Labels]] = {
        "refine": lambda x: refine(x, features, settings.refine, models.non_speech),
        "assimilate": lambda x: assimilate(x, features, settings.assimilate),
        "fuse": lambda x: fuse(x, features, settings.fuse, _limits("fuse", settings)),
        "voices": lambda x: regroup(x, features, settings, _limits("voices", settings)),
        "resegment": lambda x: resegment(x, features, settings.resegment),
    }
    for name, stage in stages.items():
        if name in settings.stages and (labels != NOBODY).any():
            labels = compact(labels)
            labels = keep_enough(labels, stage(labels), settings.speakers.min)
            if rivals is not None and settings.speakers.max is None:
                labels = keep_apart(given, labels, rivals)
            yield name, (labels,)
    if "overlap" in settings.stages and (labels != NOBODY).any():
        yield "overlap", (labels, find_overlap(labels, features, settings.overlap))


def _limits(stage: str, settings: Settings) -> Limits:
    """No stage merges below the minimum. The maximum is left to the last, which knows best."""
    last = next((name for name in ("voices", "fuse") if name in settings.stages), "cluster")
    if stage == last:
        return Limits(settings.speakers.min, settings.speakers.max)
    return Limits(settings.speakers.min, local=last == "voices")
