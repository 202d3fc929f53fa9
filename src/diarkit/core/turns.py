"""The nouns that every part shares: a turn, and the turns of one recording."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

Seconds = float

MAX_SECONDS = 10_000_000


@dataclass(frozen=True, order=True, slots=True)
class Turn:
    """One speaker talking from `start` to `end`, and the chance that it is that speaker."""

    start: Seconds
    end: Seconds
    speaker: str
    confidence: float | None = field(default=None, compare=False)

    @property
    def duration(self) -> Seconds:
        return self.end - self.start


@dataclass(frozen=True, init=False)
class Diarization:
    """Who spoke when in one recording. Turns are kept in order of time, and may overlap.

    Where the number of speakers was a close call, `runner_up` is the number that came second.
    """

    recording: str
    turns: tuple[Turn, ...]
    runner_up: int | None = field(compare=False)

    def __init__(
        self, recording: str, turns: Iterable[Turn] = (), runner_up: int | None = None
    ) -> None:
        object.__setattr__(self, "runner_up", runner_up)
        object.__setattr__(self, "recording", recording)
        object.__setattr__(self, "turns", tuple(sorted(turns)))

    @property
    def speakers(self) -> list[str]:
        """In order of first appearance."""
        return list(dict.fromkeys(turn.speaker for turn in self.turns))

    def renamed(self, names: Mapping[str, str]) -> "Diarization":
        """With other names for some or all of the speakers."""
        turns = (
            Turn(t.start, t.end, names.get(t.speaker, t.speaker), t.confidence) for t in self.turns
        )
        return Diarization(self.recording, turns, self.runner_up)
