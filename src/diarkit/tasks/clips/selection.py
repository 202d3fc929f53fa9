"""Which stretches of a recording are worth a clip."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from diarkit.audio import Audio
from diarkit.core.arrays import Doubles
from diarkit.core.grid import FRAMES_PER_SECOND, to_frames
from diarkit.core.intervals import difference, overlapped
from diarkit.core.turns import Diarization, Seconds, Turn
from diarkit.errors import DiarkitError
from diarkit.tasks.channels import frame_power

PAUSE = to_frames(0.2)  # longer than the silence within a word
SHORTEST_LIMIT = 0.5  # seconds


@dataclass(frozen=True)
class Selection:
    min_duration: Seconds
    max_duration: Seconds | None
    no_overlap: bool
    min_confidence: float

    def __post_init__(self) -> None:
        if self.max_duration is not None and not self.max_duration >= max(
            self.min_duration, SHORTEST_LIMIT
        ):
            raise DiarkitError(f"the maximum duration is under the minimum, or {SHORTEST_LIMIT} s")

    def of(self, diarization: Diarization, audio: Audio) -> Diarization:
        turns = list(diarization.turns)
        if self.min_confidence:
            if any(turn.confidence is None for turn in turns):
                raise DiarkitError(
                    f"the turns of {diarization.recording} have no confidence;"
                    " save them as JSON, or as RTTM with --confidence"
                )
            turns = [turn for turn in turns if (turn.confidence or 0) >= self.min_confidence]
        if self.no_overlap:
            crowded = overlapped(diarization)
            turns = [
                replace(turn, start=start, end=end)
                for turn in turns
                for start, end in difference([turn.start, turn.end], crowded).tolist()
            ]
        if self.max_duration and any(turn.duration > self.max_duration for turn in turns):
            window = np.hanning(PAUSE + 2)
            power = np.convolve(
                np.pad(frame_power(audio.blocks(), audio).sum(axis=0), (0, PAUSE)), window, "same"
            )
            turns = [part for turn in turns for part in self._cut(turn, power, self.max_duration)]
        long_enough = (turn for turn in turns if round(turn.duration, 6) >= self.min_duration)
        return Diarization(diarization.recording, long_enough)

    def _cut(self, turn: Turn, power: Doubles, longest: Seconds) -> Iterator[Turn]:
        """Each cut is at the quietest moment that leaves no scrap on either side."""
        shortest = min(max(self.min_duration, longest / 4), longest / 2)
        while turn.duration > longest:
            first = turn.start + max(shortest, self.min_duration)
            last = max(first, min(turn.start + longest, turn.end - shortest))
            times = np.linspace(first, last, to_frames(last - first) + 1)
            frames = np.minimum(times * FRAMES_PER_SECOND, len(power) - 1).astype(int)
            cut = float(times[power[frames].argmin()])
            yield replace(turn, end=cut)
            turn = replace(turn, start=cut)
        yield turn
