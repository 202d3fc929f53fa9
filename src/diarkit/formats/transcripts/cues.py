"""A transcript, whatever its format: cues of plain text, some with times for their words."""

from dataclasses import dataclass, field
from typing import Any

from diarkit.core.turns import Seconds


@dataclass(frozen=True)
class Word:
    start: Seconds
    end: Seconds
    text: str
    speaker: str = ""
    original: Any = field(default=None, repr=False, compare=False)


@dataclass(frozen=True)
class Cue:
    start: Seconds
    end: Seconds
    text: str
    speaker: str = ""
    words: tuple[Word, ...] = ()
    original: Any = field(default=None, repr=False, compare=False)


@dataclass(frozen=True)
class Transcript:
    """Each `original` is the part as it was read. Writing the same format again starts from it,
    and so keeps what only that format can say: styles, positions, comments, confidences.
    """

    cues: tuple[Cue, ...]
    original: Any = field(default=None, repr=False, compare=False)


def lines_of(text: str) -> list[str]:
    """Text for a subtitle, which an empty line would end."""
    return [line for line in text.strip().splitlines() if line.strip()]
