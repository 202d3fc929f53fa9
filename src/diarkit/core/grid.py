"""The grid: 16 kHz samples make 10 ms frames of 80 mel bands, and eight frames make a step."""

from diarkit.core.turns import Seconds

RATE = 16000
HOP = 160
BANDS = 80
STEP = 8
FRAMES_PER_SECOND = RATE // HOP
STEP_SECONDS = STEP / FRAMES_PER_SECOND


def to_frames(seconds: Seconds) -> int:
    return round(seconds * FRAMES_PER_SECOND)


def to_steps(seconds: Seconds) -> int:
    return round(seconds / STEP_SECONDS)
