"""What a page shows: a few facts, and groups of lanes. A lane is one row of the timeline."""

from collections import defaultdict
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from diarkit.core.intervals import talk_time
from diarkit.core.turns import Diarization, Seconds
from diarkit.scoring import error_spans
from diarkit.tasks.evaluation import score

Json = dict[str, Any]

UNMATCHED = "#8b93a7"


def content(diarization: Diarization, reference: Diarization | None) -> Json:
    # Hues a golden angle apart keep neighbours distinct, however many speakers there are.
    colors = {
        speaker: f"oklch(0.65 0.14 {(255 + 137.5 * number) % 360})"
        for number, speaker in enumerate(diarization.speakers)
    }
    facts = {"Speakers": str(len(colors)), "Turns": str(len(diarization.turns))}
    groups = [{"title": "", "lanes": _speaker_lanes(diarization, colors)}]
    turns = diarization.turns
    if reference is not None:
        turns += reference.turns
        total = score(Diarization(diarization.recording, reference.turns), diarization).total
        errors = error_spans(reference, diarization)
        matches = {theirs: colors[ours] for ours, theirs in errors.mapping.items()}
        kinds = [
            _lane("Miss", "#e0a000", errors.miss, total.miss, total.speech),
            _lane("False alarm", "#a855f7", errors.false_alarm, total.false_alarm, total.speech),
            _lane("Confusion", "#e11d48", errors.confusion, total.confusion, total.speech),
        ]
        facts["DER, no collar"] = "n/a" if total.der is None else f"{total.der:.1f}%"
        groups += [
            {"title": "Errors, as a share of the reference's speech", "lanes": kinds},
            {"title": "Reference, coloured by match", "lanes": _speaker_lanes(reference, matches)},
        ]
    seconds = float(max((turn.end for turn in turns), default=0))
    return {"seconds": seconds, "facts": facts, "groups": groups}


def _speaker_lanes(diarization: Diarization, colors: dict[str, str]) -> list[Json]:
    spans = defaultdict(list)
    for turn in diarization.turns:
        spans[turn.speaker].append((turn.start, turn.end))
    times = talk_time(diarization)
    total = sum(times.values())
    return [_lane(s, colors.get(s, UNMATCHED), spans[s], times[s], total) for s in spans]


def _lane(name: str, color: str, spans: ArrayLike, seconds: Seconds, total: Seconds) -> Json:
    return {
        "name": name,
        "color": color,
        "spans": np.round(np.asarray(spans, float), 3).tolist(),
        "seconds": round(seconds, 3),
        "share": f"{seconds / total:.1%}" if total else "n/a",
    }
