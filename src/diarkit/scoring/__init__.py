"""How far a hypothesis is from a reference: DER, JER, purity, coverage and change detection.

DER follows NIST's md-eval on exact intervals, JER follows DIHARD, and the rest follow Moraru and
Besacier. Times are seconds and rates are percent. docs/scoring.md gives the conventions.
"""

from collections.abc import Callable
from dataclasses import dataclass

from numpy.typing import ArrayLike

from diarkit.errors import DiarkitError
from diarkit.formats.text import MAX_SECONDS
from diarkit.intervals import Spans
from diarkit.scoring.changes import change_points, match_changes
from diarkit.scoring.corpus import Corpus, Regions, Source, pair_up, read_regions
from diarkit.scoring.measures import measure
from diarkit.scoring.results import Changes, Score, Scores
from diarkit.scoring.timeline import Timeline
from diarkit.turns import Diarization, Seconds

__all__ = [
    "Changes",
    "ErrorSpans",
    "Score",
    "Scores",
    "change_points",
    "error_spans",
    "match_changes",
    "score",
]


def score(
    reference: Source,
    hypothesis: Source,
    *,
    collar: Seconds = 0.0,
    skip_overlap: bool = False,
    uem: Regions | None = None,
    tolerance: Seconds = 0.5,
    progress: Callable[[str, float], object] | None = None,
) -> Scores:
    """Score each recording. A side is a Diarization, a file, a folder, or a list of those.

    `collar` is left out on each side of every reference boundary. `uem` is a file, a folder or
    spans by id, and limits scoring to them. Changes of speaker match within `tolerance`.
    `progress` is called after each recording, with its id and the fraction done.
    """
    _check(collar=collar, tolerance=tolerance)
    ours, theirs = Corpus().add(reference), Corpus().add(hypothesis)
    regions = None if uem is None else read_regions(uem)
    names = pair_up(ours, theirs, regions)
    files = {}
    for name in names:
        within, excluded = (regions or {}).get(name), ours.excluded.get(name, ())
        timeline = Timeline(ours[name], theirs[name], collar, skip_overlap, within, excluded)
        files[name] = measure(timeline, tolerance)
        if progress:
            progress(name, len(files) / len(names))
    return Scores(files)


@dataclass(frozen=True)
class ErrorSpans:
    """Where DER's errors are. In overlap, kinds can coincide and a span can count twice in DER."""

    miss: Spans
    false_alarm: Spans
    confusion: Spans
    mapping: dict[str, str]  # from the hypothesis's names to the reference's


def error_spans(
    reference: Diarization,
    hypothesis: Diarization,
    *,
    collar: Seconds = 0.0,
    skip_overlap: bool = False,
    regions: ArrayLike | None = None,
) -> ErrorSpans:
    """Locate the errors that `score` adds up, in one recording."""
    _check(collar=collar)
    timeline = Timeline(reference, hypothesis, collar, skip_overlap, regions)
    miss, false_alarm, confusion = map(timeline.spans, timeline.errors())
    ours, theirs = timeline.reference.names, timeline.hypothesis.names
    return ErrorSpans(miss, false_alarm, confusion, {theirs[j]: ours[i] for i, j in timeline.pairs})


def _check(**durations: Seconds) -> None:
    for name, value in durations.items():
        if not 0 <= value <= MAX_SECONDS:
            raise DiarkitError(f"the {name} must be from 0 to {MAX_SECONDS:,} seconds, not {value}")
