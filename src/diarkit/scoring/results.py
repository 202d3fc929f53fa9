"""Scores, as seconds and counts that add up over recordings.

Rates are derived from them, in percent, and are None where there is nothing to divide by.
"""

from dataclasses import asdict, dataclass, fields
from typing import Any, Self

from diarkit.core.turns import Seconds


def percent(part: float, whole: float) -> float | None:
    return 100 * part / whole if whole > 1e-6 else None  # less is rounding error


@dataclass(frozen=True)
class _Tally:
    def __add__(self, other: Self) -> Self:
        return type(self)(*(getattr(self, f.name) + getattr(other, f.name) for f in fields(self)))


@dataclass(frozen=True)
class Changes(_Tally):
    """Changes of speaker: those in the reference, those in the hypothesis, and the pairs."""

    true: int = 0
    found: int = 0
    matched: int = 0

    @property
    def miss_rate(self) -> float | None:
        return percent(self.true - self.matched, self.true)

    @property
    def false_alarm_rate(self) -> float | None:
        """As Moraru and Besacier define it: FA / (true changes + FA)."""
        false_alarms = self.found - self.matched
        return percent(false_alarms, self.true + false_alarms)

    def as_dict(self) -> dict[str, Any]:
        return {"false_alarm": self.false_alarm_rate, "miss": self.miss_rate, **asdict(self)}


@dataclass(frozen=True)
class Score(_Tally):
    """One recording's score, or the sum of several."""

    speech: Seconds = 0.0  # scored reference speech; overlap counts once for each speaker
    miss: Seconds = 0.0
    false_alarm: Seconds = 0.0
    confusion: Seconds = 0.0
    reference_speakers: int = 0
    hypothesis_speakers: int = 0
    jaccard_error: float = 0.0  # summed over the reference's speakers
    solo: Seconds = 0.0  # when exactly one speaker talks on each side
    pure: Seconds = 0.0  # `solo`, weighted by each cluster's purity
    covered: Seconds = 0.0  # `solo`, weighted by each reference speaker's coverage
    changes_or: Changes = Changes()
    changes_xor: Changes = Changes()

    @property
    def der(self) -> float | None:
        return percent(self.miss + self.false_alarm + self.confusion, self.speech)

    @property
    def jer(self) -> float | None:
        return percent(self.jaccard_error, self.reference_speakers)

    @property
    def purity(self) -> float | None:
        return percent(self.pure, self.solo)

    @property
    def coverage(self) -> float | None:
        return percent(self.covered, self.solo)

    def as_dict(self) -> dict[str, Any]:
        errors = {"miss": self.miss, "false_alarm": self.false_alarm, "confusion": self.confusion}
        return {
            "der": self.der,
            **{kind: percent(seconds, self.speech) for kind, seconds in errors.items()},
            "jer": self.jer,
            "purity": self.purity,
            "coverage": self.coverage,
            "reference_speakers": self.reference_speakers,
            "hypothesis_speakers": self.hypothesis_speakers,
            "seconds": {"speech": self.speech, **errors},
            "changes": {"or": self.changes_or.as_dict(), "xor": self.changes_xor.as_dict()},
        }


@dataclass(frozen=True)
class Scores:
    """The score of each recording, by id."""

    files: dict[str, Score]

    @property
    def total(self) -> Score:
        return sum(self.files.values(), Score())

    def as_dict(self) -> dict[str, Any]:
        files = {name: score.as_dict() for name, score in self.files.items()}
        return {"total": self.total.as_dict(), "files": files}
