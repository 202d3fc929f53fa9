"""How well enrolled speakers are named. A name in the references must be one person throughout."""

from functools import partial

import manifests
import numpy as np
from measuring.bench import Bench, Draw, Results, table

import diarkit
from diarkit.core.intervals import speaker_spans, time_within
from diarkit.core.timing import ANONYMOUS


def names(bench: Bench) -> None:
    """Everybody in `--speakers` is enrolled, from speech that the sets must not contain."""
    voices, enrolled, rows = bench.work / "voices.json", set(), {}
    voices.unlink(missing_ok=True)
    for recording in manifests.read(bench.speakers):
        for name in recording.reference.speakers:
            diarkit.enroll(name, recording.audio, voices, turns=recording.reference, speaker=name)
            enrolled.add(name)
    for preset in ("default", "neural"):
        found = bench.diarize(preset, voices=voices)
        rows[f"`{preset}`, wrong, of named speech"] = bench.row(partial(wrong, found))
        rows[f"`{preset}`, named, of enrolled speech"] = bench.row(partial(named, found, enrolled))
    table("Names, %", bench.sets, rows)


def wrong(results: Results, draw: Draw) -> float:
    claimed, right = _named_seconds(results, draw)
    return 100 * (1 - right / max(claimed, 1e-9))


def named(results: Results, enrolled: set[str], draw: Draw) -> float:
    talks = (speaker_spans(recording.reference) for recording in draw)
    wanted = sum(np.diff(talk[name]).sum() for talk in talks for name in talk.keys() & enrolled)
    return 100 * _named_seconds(results, draw)[1] / wanted


def _named_seconds(results: Results, draw: Draw) -> tuple[float, float]:
    """In all, and rightly. Only time in which somebody truly speaks counts, with no collar."""
    claimed = right = 0.0
    for recording in draw:
        truth = speaker_spans(recording.reference)
        for name, spans in speaker_spans(results[recording]).items():
            if not ANONYMOUS.fullmatch(name):
                claimed += time_within(np.concatenate(list(truth.values())), spans).sum()
                right += time_within(truth.get(name, []), spans).sum()
    return claimed, right
