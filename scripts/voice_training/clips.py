"""The stretches of a labelled recording in which one person talks alone."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from manifests import Recording

from diarkit.audio import Audio
from diarkit.core.arrays import runs, sliding_max
from diarkit.core.grid import HOP, to_frames
from diarkit.core.intervals import speaker_spans
from diarkit.core.labels import NOBODY, nearest

LONGEST_PAUSE = to_frames(2)
SHORTEST_CLIP = to_frames(0.4)


class Clip(NamedTuple):
    speaker: str  # a name is one person in all the recordings
    frames: np.ndarray  # [frames, HOP], 16-bit samples
    speech: np.ndarray  # whether each frame holds speech


def clips_of(recording: Recording) -> list[Clip]:
    frames, spans = frames_of(recording.audio), speaker_spans(recording.reference)
    names, who = list(spans), np.full(len(frames), NOBODY)
    several = len(names)
    for index, own in enumerate(spans.values()):
        for start, end in own:
            turn = who[to_frames(start) : to_frames(end)]
            turn[:] = np.where(turn == NOBODY, index, several)
    speech = who != NOBODY
    floors = np.where(sliding_max(speech, LONGEST_PAUSE // 2), nearest(who), several)
    return [
        Clip(names[speaker], frames[first:last], speech[first:last])
        for first, last, speaker in zip(*runs(floors), strict=True)
        if speaker != several and last - first >= SHORTEST_CLIP
    ]


def frames_of(audio: Path) -> np.ndarray:
    samples = np.concatenate(list(Audio.open(audio).mono())).clip(-1, 1) * 32767
    return np.pad(samples.astype(np.int16), (0, -len(samples) % HOP)).reshape(-1, HOP)
