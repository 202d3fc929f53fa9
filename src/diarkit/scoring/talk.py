"""Who talks how much, and how they take turns. docs/archives.md defines each measure.

All the recordings are laid on one line of whole milliseconds, end to end, and measured at once.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from diarkit.core.arrays import Doubles, Integers
from diarkit.core.intervals import union
from diarkit.core.turns import Diarization, Seconds, person


@dataclass(frozen=True)
class RecordingTalk:
    recording: str
    speakers: int
    speech: Seconds
    silence: Seconds
    overlap: Seconds


@dataclass(frozen=True)
class SpeakerTalk:
    speaker: str
    recordings: tuple[str, ...]
    talk: Seconds
    share: float  # percent
    turns: int
    median_turn: Seconds
    longest_turn: Seconds
    overlap: Seconds
    interruptions_made: int
    interruptions_suffered: int
    response_time: Seconds | None


@dataclass(frozen=True)
class Talk:
    recordings: list[RecordingTalk]
    speakers: list[SpeakerTalk]


class _Turns(NamedTuple):
    apart: int  # the distance from the start of one recording to that of the next
    starts: Integers
    ends: Integers
    speakers: Integers  # one number for each speaker of each recording


def measure_talk(diarizations: Sequence[Diarization], pooled: bool = False) -> Talk:
    """`pooled` gives a row to each person, in place of each speaker of each recording."""
    turns, speakers = _laid_out(diarizations)
    places, count = turns.starts // turns.apart, len(diarizations)
    spoken, crowded, overlaps = _coverage(turns, count)
    lengths = np.zeros(count, np.int64)
    np.maximum.at(lengths, places, turns.ends % turns.apart)
    people = np.bincount(places[np.unique(turns.speakers, return_index=True)[1]], minlength=count)
    ids = [each.recording for each in diarizations]
    seconds = (np.array([spoken, lengths - spoken, crowded]) / 1000).tolist()
    recordings = list(map(RecordingTalk, ids, people.tolist(), *seconds))

    members = defaultdict(list)
    for number in np.unique(turns.speakers).tolist():
        place, name = speakers[number]
        members[(0, person(ids[place], name)) if pooled else (place, name)].append(number)
    row_of = np.zeros(len(speakers), np.int64)
    for row, own in enumerate(members.values()):
        row_of[own] = row
    rows, durations = row_of[turns.speakers], (turns.ends - turns.starts) / 1000

    def total(groups: Integers, values: Doubles | None = None) -> list[Any]:
        return np.bincount(groups, values, len(members)).round(3).tolist()

    before, after, gaps = _handovers(turns)
    scope = np.zeros_like(places) if pooled else places
    longest = np.zeros(len(members))
    np.maximum.at(longest, rows, durations)
    columns = (
        [name for _, name in members],
        [tuple(ids[speakers[number][0]] for number in own) for own in members.values()],
        total(rows, durations),
        total(rows, 100 * durations / np.bincount(scope, durations)[scope]),
        total(rows),
        _medians(rows, durations, len(members)),
        longest.tolist(),
        total(rows, overlaps / 1000),
        total(rows[after[gaps < 0]]),
        total(rows[before[gaps < 0]]),
        _medians(rows[after], gaps / 1000, len(members)),
    )
    return Talk(recordings, list(map(SpeakerTalk, *columns)))


def _laid_out(diarizations: Sequence[Diarization]) -> tuple[_Turns, list[tuple[int, str]]]:
    """In order of time, the longest first; and the recording and name of each speaker."""
    numbers: dict[tuple[int, str], int] = {}
    who = [
        numbers.setdefault((place, turn.speaker), len(numbers))
        for place, each in enumerate(diarizations)
        for turn in each.turns
    ]
    times = [time for each in diarizations for t in each.turns for time in (t.start, t.end)]
    spans = np.rint(1000 * np.reshape(times, (-1, 2)))
    apart = int(spans.max(initial=0)) + 1
    # With the speakers far apart, one union joins each one's own turns.
    by_speaker = union(spans + apart * np.array(who)[:, None]).astype(np.int64)
    speakers = by_speaker[:, 0] // apart
    places = np.array([place for place, _ in numbers], np.int64)[speakers]
    starts, ends = by_speaker.T + apart * (places - speakers)
    order = np.lexsort((speakers, -ends, starts))
    return _Turns(apart, starts[order], ends[order], speakers[order]), list(numbers)


def _coverage(turns: _Turns, recordings: int) -> tuple[Integers, Integers, Integers]:
    """The speech and the overlap in each recording, and the overlap in each turn."""
    edges, indices = np.unique(np.r_[turns.starts, turns.ends], return_inverse=True)
    first, last = indices.reshape(2, -1)
    talking = (np.bincount(first, None, len(edges)) - np.bincount(last, None, len(edges))).cumsum()
    widths = np.diff(edges, append=edges[-1:])
    spoken, crowded = widths * (talking > 0), widths * (talking > 1)
    so_far = crowded.cumsum() - crowded
    speech, overlap = (
        np.bincount(edges // turns.apart, each, recordings) for each in (spoken, crowded)
    )
    return speech, overlap, so_far[last] - so_far[first]


def _handovers(turns: _Turns) -> tuple[Integers, Integers, Integers]:
    """The turns between which the floor passes to another speaker, and the gaps between them."""
    floor = np.flatnonzero(np.diff(np.maximum.accumulate(turns.ends), prepend=0) > 0)
    together = np.diff(turns.starts[floor] // turns.apart) == 0
    passes = np.flatnonzero(together & (np.diff(turns.speakers[floor]) != 0))
    before, after = floor[passes], floor[passes + 1]
    return before, after, turns.starts[after] - turns.ends[before]


def _medians(groups: Integers, values: Doubles, count: int) -> list[float | None]:
    ordered, sizes = (
        np.r_[values[np.lexsort((values, groups))], 0],
        np.bincount(groups, None, count),
    )
    firsts = sizes.cumsum() - sizes
    middles = (ordered[firsts + (sizes - 1) // 2] + ordered[firsts + sizes // 2]) / 2
    return [
        middle if size else None
        for middle, size in zip(middles.round(4).tolist(), sizes, strict=True)
    ]
