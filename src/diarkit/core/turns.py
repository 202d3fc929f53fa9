"""The nouns that every part shares: a turn, and the turns of one recording."""

import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from operator import attrgetter
from typing import Any

Seconds = float

MAX_SECONDS = 10_000_000
NUMBERED = re.compile(r"(speaker|spk)[ _-]?\d+", re.IGNORECASE)
_IN_ORDER = attrgetter("start", "end", "speaker")  # as turns compare, but quicker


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
        object.__setattr__(self, "turns", tuple(sorted(turns, key=_IN_ORDER)))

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

    def to_pyannote(self) -> Any:
        """A `pyannote.core.Annotation`. That package must be installed."""
        from pyannote.core import Annotation, Segment

        annotation = Annotation(uri=self.recording)
        for track, turn in enumerate(self.turns):
            annotation[Segment(turn.start, turn.end), track] = turn.speaker
        return annotation

    @classmethod
    def from_pyannote(cls, annotation: Any) -> "Diarization":
        tracks = annotation.itertracks(yield_label=True)
        turns = (Turn(float(span.start), float(span.end), str(who)) for span, _, who in tracks)
        return cls(annotation.uri or "audio", turns)

    def to_dataframe(self) -> Any:
        """A pandas table, as whisperX's `assign_word_speakers` takes. pandas must be installed."""
        import pandas as pd

        rows = [(turn.start, turn.end, turn.speaker, turn.confidence) for turn in self.turns]
        return pd.DataFrame(rows, columns=["start", "end", "speaker", "confidence"])

    @classmethod
    def from_dataframe(cls, table: Any, recording: str = "audio") -> "Diarization":
        chances = table.get("confidence", [None] * len(table))
        rows = zip(table["start"], table["end"], table["speaker"], chances, strict=True)
        turns = (
            Turn(float(start), float(end), str(who), None if _is_missing(chance) else float(chance))
            for start, end, who, chance in rows
        )
        return cls(recording, turns)


def _is_missing(value: Any) -> bool:
    return not isinstance(value, int | float) or math.isnan(value)


def person(recording: str, speaker: str) -> str:
    """A name for a speaker among many recordings, each of which has a speaker_1 of its own."""
    return f"{recording}/{speaker}" if NUMBERED.fullmatch(speaker) else speaker
