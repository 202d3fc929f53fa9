"""How the tiers of a Praat or ELAN annotation become speakers.

Each tier is a speaker, unless one called "speaker" or "speakers" has their names as its labels.
"""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from diarkit.errors import warn
from diarkit.formats.names import recording_id
from diarkit.formats.text import span
from diarkit.turns import Diarization, Turn

Mark = tuple[str, Any, Any, str]  # tier, start, end, label


def from_marks(path: Path, marks: Iterable[Mark]) -> dict[str, Diarization]:
    by_tier, by_label, labels = [], [], set()
    for tier, start, end, label in marks:
        times = span(start, end, f"{path}, tier {tier!r}")
        by_tier.append(Turn(*times, tier))
        labels.add(label := label.strip())
        if tier.lower() in ("speaker", "speakers") and label not in ("", tier):
            by_label.append(Turn(*times, label))
    if not by_label and len(labels) > 1 and len({turn.speaker for turn in by_tier}) == 1:
        warn(f"{path}: one tier is one speaker; if its labels are names, call it 'speakers'")
    name = recording_id(path)
    return {name: Diarization(name, by_label or by_tier)}
