"""Turns the steps of a job into the fraction of it that is done."""

from collections.abc import Callable

Progress = Callable[[str, float], object]

LISTENING = 0.7  # the share of the time that the pass over the audio takes


class Tracker:
    def __init__(self, callback: Progress | None, seconds: float | None) -> None:
        self._callback, self._expected, self._fraction = callback, seconds, 0.0

    def heard(self, seconds: float) -> None:
        self._report("listening", LISTENING * min(1, seconds / (self._expected or seconds + 600)))

    def finished(self, stage: str) -> None:
        self._report(stage, self._fraction + (1 - self._fraction) / 4)

    def done(self) -> None:
        self._report("done", 1.0)

    def _report(self, step: str, fraction: float) -> None:
        self._fraction = fraction
        if self._callback:
            self._callback(step, fraction)
