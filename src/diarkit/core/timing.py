"""From turns in exact seconds to labels on the grid of steps, and back."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import count

import numpy as np

from diarkit.core.arrays import Doubles, Integers, runs
from diarkit.core.grid import STEP_SECONDS
from diarkit.core.intervals import Spans, covers, speaker_spans
from diarkit.core.labels import NOBODY, Labels, owners
from diarkit.core.turns import Diarization, Seconds, Turn

ANONYMOUS = re.compile(r"speaker_\d+")
SEVERAL = -2
LEAST_OVERLAP = 0.5  # seconds; less may be a sloppy boundary


class Timing:
    """The grid of one recording, bent to pass through the edges of the turns that were given.

    So a turn that no stage touches comes back exactly as it was, and so does all given overlap.
    """

    def __init__(self, steps: int, duration: Seconds, given: Mapping[str, Spans]) -> None:
        end = int(round(duration, 6) * 1000) / 1000  # rounded down, as files hold milliseconds
        self._given = {name: spans.round(3).clip(0, end) for name, spans in given.items()}
        exact = np.concatenate([[0, end], *(spans.ravel() for spans in self._given.values())])
        free = np.setdiff1d(np.arange(steps), np.round(exact / STEP_SECONDS))
        edges = np.union1d(exact, np.round(free * STEP_SECONDS, 3))
        self._cells = np.c_[edges[:-1], edges[1:]]
        middles = self._cells.mean(axis=1)
        self._steps = (middles / STEP_SECONDS).astype(int)

        at_steps = self._who_speaks((np.arange(steps) + 0.5) * STEP_SECONDS)
        at_cells = self._who_speaks(middles)
        self.labels: Labels = np.maximum(at_steps, NOBODY)
        # The stages see neither overlap nor what is too short to have a step of its own.
        self._unseen = (at_cells == SEVERAL) | (at_cells != at_steps[self._steps])

    def cannot_link(self) -> Integers:
        """[pairs, 2]: the given speakers who talk at once, and so cannot be one person."""
        cells = self._cells[self._unseen]
        talks = np.zeros((len(self._given), len(cells)), np.float32)
        for row, own in zip(talks, self._given.values(), strict=True):
            row[:] = covers(own, cells.mean(axis=1))
        together = (talks * np.diff(cells).ravel()) @ talks.T
        return np.argwhere(np.triu(together, 1) >= LEAST_OVERLAP)

    def diarization(self, recording: str, layers: Sequence[Labels]) -> Diarization:
        """Given speakers keep their names. Where several became one, the longest names it."""
        successors = self._successors(layers[0])
        names = self._names(successors, layers[0].max(initial=NOBODY) + 1)
        turns = []
        for layer in layers:
            starts, ends, labels = runs(np.where(self._unseen, NOBODY, layer[self._steps]))
            edges = self._cells[starts, 0].tolist(), self._cells[ends - 1, 1].tolist()
            spans = zip(*edges, labels.tolist(), strict=True)
            turns += [Turn(start, end, names[who]) for start, end, who in spans if who != NOBODY]

        unseen = self._cells[self._unseen]
        for (name, own), successor in zip(self._given.items(), successors, strict=True):
            heir = name if successor == NOBODY else names[successor]
            kept = unseen[covers(own, unseen.mean(axis=1))]
            turns += [Turn(start, end, heir) for start, end in kept.tolist()]

        joined = speaker_spans(Diarization(recording, turns)).items()
        return Diarization(
            recording, (Turn(a, b, name) for name, spans in joined for a, b in spans.tolist())
        )

    def _who_speaks(self, times: Doubles) -> Integers:
        """The index of the given speaker at each of the sorted times, NOBODY or SEVERAL."""
        who = np.full(len(times), NOBODY)
        for index, spans in enumerate(self._given.values()):
            for first, last in np.searchsorted(times, spans):
                who[first:last] = np.where(who[first:last] == NOBODY, index, SEVERAL)
        return who

    def _successors(self, labels: Labels) -> Integers:
        found = owners(self.labels, labels)
        return np.pad(found, (0, len(self._given) - len(found)), constant_values=NOBODY)

    def _names(self, successors: Integers, size: int) -> list[str]:
        talk = [np.diff(spans).sum() if name else 0 for name, spans in self._given.items()]
        longest_last = sorted(zip(talk, self._given, successors.tolist(), strict=True))
        inherited = {successor: name for _, name, successor in longest_last}
        unused = (name for name in anonymous_names() if name not in self._given)
        return [inherited[label] if label in inherited else next(unused) for label in range(size)]


def anonymous_names() -> Iterator[str]:
    return (f"speaker_{number}" for number in count(1))
