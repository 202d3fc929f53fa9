"""How far a hypothesis is from a reference: DER, JER, purity, coverage and change detection.

DER follows NIST's md-eval on exact intervals, JER follows DIHARD, and the rest follow Moraru and
Besacier. Times are seconds and rates are percent. docs/scoring.md gives the conventions.
"""

from dataclasses import dataclass

from numpy.typing import ArrayLike

from diarkit.core.intervals import Spans
from diarkit.core.turns import MAX_SECONDS, Diarization, Seconds
from diarkit.errors import DiarkitError
from diarkit.scoring.changes import change_points, match_changes
from diarkit.scoring.results import Changes, Score, Scores
from diarkit.scoring.timeline import Timeline

__all__ = [
    "Changes",
    "ErrorSpans",
    "Score",
    "Scores",
    "change_points",
    "check_durations",
    "error_spans",
    "match_changes",
]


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
    check_durations(collar=collar)
    timeline = Timeline(reference, hypothesis, collar, skip_overlap, regions)
    miss, false_alarm, confusion = map(timeline.spans, timeline.errors())
    ours, theirs = timeline.reference.names, timeline.hypothesis.names
    return ErrorSpans(miss, false_alarm, confusion, {theirs[j]: ours[i] for i, j in timeline.pairs})


def check_durations(**durations: Seconds) -> None:
    for name, value in durations.items():
        if not 0 <= value <= MAX_SECONDS:
            raise DiarkitError(f"the {name} must be from 0 to {MAX_SECONDS:,} seconds, not {value}")
