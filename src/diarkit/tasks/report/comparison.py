"""A reference beside the turns: its lanes, and the errors in words."""

import numpy as np

from diarkit.core.arrays import Doubles
from diarkit.core.intervals import Spans, covers, speaker_spans, talk_time, turn_spans
from diarkit.core.turns import Diarization
from diarkit.errors import listing
from diarkit.scoring import ErrorSpans, error_spans
from diarkit.tasks.evaluation import score
from diarkit.tasks.report.content import Json, as_span

UNMATCHED = "#8b93a7"
LISTED_ERRORS = 100


def comparison(found: Diarization, reference: Diarization) -> Json:
    total = score(Diarization(found.recording, reference.turns), found).total
    errors = error_spans(reference, found)
    described = _described(found, reference, errors)
    kinds = {
        "Miss": ("#e0a000", total.miss),
        "False alarm": ("#a855f7", total.false_alarm),
        "Confusion": ("#e11d48", total.confusion),
    }
    error_lanes = [
        {"name": kind, "color": color, "seconds": seconds, "spans": described[kind]}
        for kind, (color, seconds) in kinds.items()
    ]
    matches = {theirs: found.speakers.index(ours) for ours, theirs in errors.mapping.items()}
    talk = talk_time(reference)
    true_lanes = [
        {"name": name, "seconds": talk[name], "spans": [as_span(*span) for span in spans]}
        | ({"match": matches[name]} if name in matches else {"color": UNMATCHED})
        for name, spans in speaker_spans(reference).items()
    ]
    groups = {
        "Errors before any edit, as a share of the reference's speech": error_lanes,
        "Reference, coloured by match": true_lanes,
    }
    largest = sorted(
        (e for own in described.values() for e in own), key=lambda e: e["start"] - e["end"]
    )
    return {
        "der": "n/a" if total.der is None else f"{total.der:.1f}%",
        "groups": [
            {"title": t, "lanes": own, "seconds": total.speech} for t, own in groups.items()
        ],
        "seconds": float(max((turn.end for turn in found.turns + reference.turns), default=0)),
        "errors": largest[:LISTED_ERRORS],
    }


def _described(
    found: Diarization, reference: Diarization, errors: ErrorSpans
) -> dict[str, list[Json]]:
    """Each kind of error, cut wherever the people in it change, and put in words."""
    edges = np.union1d(turn_spans(found), turn_spans(reference))
    pieces = np.c_[edges[:-1], edges[1:]]
    middles = pieces.mean(axis=1)
    said, true = _talking(found, middles), _talking(reference, middles)

    def in_words(spans: Spans, phrase: str) -> list[Json]:
        described: list[Json] = []
        for piece in np.flatnonzero(covers(spans, middles)):
            right = {name for name in said[piece] if errors.mapping.get(name) in true[piece]}
            missed = [n for n in true[piece] if n not in {errors.mapping[name] for name in right}]
            extra = [name for name in said[piece] if name not in right]
            error = as_span(*pieces[piece]) | {
                "text": phrase.format(listing(missed), listing(extra))
            }
            last = described[-1] if described else {}
            if (last.get("end"), last.get("text")) == (error["start"], error["text"]):
                last["end"] = error["end"]
            else:
                described.append(error)
        return described

    return {
        "Miss": in_words(errors.miss, "{0} was missed"),
        "False alarm": in_words(errors.false_alarm, "{1} was not speaking"),
        "Confusion": in_words(errors.confusion, "{0} was taken for {1}"),
    }


def _talking(diarization: Diarization, times: Doubles) -> list[list[str]]:
    names: list[list[str]] = [[] for _ in times]
    for name, spans in speaker_spans(diarization).items():
        for index in np.flatnonzero(covers(spans, times)):
            names[index].append(name)
    return names
