"""How the tiers of a Praat or ELAN annotation become speakers.

Each tier is a speaker, unless one called "speaker" or "speakers" has their names as its labels.
"""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np

from diarkit.core.intervals import as_spans, time_within
from diarkit.core.turns import Seconds, Turn
from diarkit.errors import warn
from diarkit.formats.names import among_names
from diarkit.formats.text import span


class Mark(NamedTuple):
    start: Seconds
    end: Seconds
    label: str
    tier: str


def from_marks(path: Path, marks: Iterable[Mark]) -> list[Turn]:
    """What lies before zero has no sound, and is left out."""
    marks = [
        Mark(*span(max(start, 0), end, f"{path}, tier {tier!r}"), label.strip(), tier)
        for start, end, label, tier in marks
        if not start <= end <= 0
    ]
    naming = [m for m in marks if m.tier.lower() in ("speaker", "speakers") and m.label]
    if naming and _holds_names(naming, [m for m in marks if m.tier != naming[0].tier]):
        return [Turn(mark.start, mark.end, mark.label) for mark in naming]
    if len({mark.tier for mark in marks}) == 1 and len({mark.label for mark in marks}) > 1:
        warn(f"{path}: one tier is one speaker; if its labels are names, call it 'speakers'")
    return [Turn(mark.start, mark.end, mark.tier) for mark in marks]


def _holds_names(marks: list[Mark], others: list[Mark]) -> bool:
    """A person can be called "Speaker" too. Then the other tiers have speech where it has none."""
    labels = [mark.label for mark in marks]
    if all(mark.label == mark.tier for mark in marks):
        return False
    if marks[0].tier.lower() == "speakers":
        return True
    own, theirs = (as_spans([(m.start, m.end) for m in each]) for each in (marks, others))
    beside = time_within(own, theirs).sum()
    elsewhere = np.diff(theirs).sum() - beside
    names = among_names(labels)
    allowed = beside + (np.diff(own).sum() / 3 if len(names) > 1 else 0)  # for a tier of notes
    return 2 * sum(label in names for label in labels) > len(labels) and elsewhere <= allowed
