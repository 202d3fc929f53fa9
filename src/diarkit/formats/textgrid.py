"""Praat's TextGrid, through praatio. An interval with a label is speech; points are ignored."""

from pathlib import Path

from praatio.textgrid import IntervalTier, openTextgrid
from praatio.utilities.textgrid_io import getTextgridAsStr

from diarkit.errors import warn
from diarkit.formats.text import reading
from diarkit.formats.tiers import Mark, from_marks
from diarkit.intervals import speaker_spans
from diarkit.turns import Diarization


def read(path: Path) -> dict[str, Diarization]:
    with reading(path, "TextGrid"):
        grid = openTextgrid(str(path), includeEmptyIntervals=True, reportingMode="silence")
    marks: list[Mark] = []
    for tier in grid.tiers:
        if isinstance(tier, IntervalTier):
            # Praat fills a tier to its end, and praatio reads half a file without a word.
            if not tier.entries or tier.entries[-1].end < tier.maxTimestamp:
                warn(f"{path}: tier {tier.name!r} stops before its end; is the file cut short?")
            marks += [(tier.name, *entry) for entry in tier.entries if entry.label]
    return from_marks(path, marks)


def dumps(diarization: Diarization) -> str:
    # Praat wants some time and a tier, even when nobody spoke.
    extent = {"xmin": 0, "xmax": max((turn.end for turn in diarization.turns), default=1)}
    entries = {
        name: [(start, end, name) for start, end in spans.tolist()]
        for name, spans in speaker_spans(diarization).items()
    } or {"speakers": []}
    tiers = [
        {"class": "IntervalTier", "name": name, "entries": intervals, **extent}
        for name, intervals in entries.items()
    ]
    return getTextgridAsStr({"tiers": tiers, **extent}, "long_textgrid", includeBlankSpaces=True)
