"""Put enrolled people's names on speakers. A wrong name is worse than none."""

import io
from dataclasses import replace

import numpy as np
import soundfile

from diarkit.algorithms.statistics import pool
from diarkit.config.settings import Settings
from diarkit.core.arrays import Doubles, unit
from diarkit.core.grid import to_steps
from diarkit.core.intervals import speaker_spans
from diarkit.core.labels import (
    NOBODY,
    Labels,
    compact,
    nearest,
    owners,
    pieces,
    positions,
    relabel,
    sizes,
    turns,
)
from diarkit.core.timing import Timing
from diarkit.core.turns import Diarization, Turn
from diarkit.errors import DiarkitError
from diarkit.features import Features
from diarkit.features.analysis import analyse
from diarkit.formats.enrolled import People
from diarkit.models.catalogue import Models

PIECE = to_steps(3.2)
LONG_TURN = to_steps(5)  # shorter ones say too little about a voice
MOST_PIECES = 12  # heard of each speaker


def name_people(
    diarization: Diarization,
    features: Features,
    people: People,
    settings: Settings,
    models: Models,
) -> Diarization:
    """A speaker is named when one person's voice is close, and nobody else's nearly as close."""
    labels = Timing(len(features), features.duration, speaker_spans(diarization)).labels
    if (labels == NOBODY).all():
        return diarization
    models = replace(models, segmentation=None)  # enrolled clips are all speech
    enrolled = [_enrolled(name, clips, settings, models) for name, clips in people.items()]
    likeness = _voiceprints(labels, features) @ np.transpose(enrolled)
    *_, runner_up, best = np.sort(np.pad(likeness, ((0, 0), (1, 0)))).T
    sure = (best >= settings.names.threshold) & (best - runner_up >= settings.names.margin)

    names: dict[str, str] = {}
    spare = len(diarization.speakers) - settings.speakers.min
    for speaker in np.argsort(-best):
        name = list(people)[likeness[speaker].argmax()]
        repeated = name in names.values()
        if sure[speaker] and (spare > 0 or not repeated):
            names[diarization.speakers[speaker]] = name
            spare -= repeated
    if not (names and settings.names.turn_threshold) or settings.speakers.max:
        return diarization.renamed(names)

    # A stranger with a similar voice may have been merged in, so each long turn is checked too.
    floors = turns(labels)
    person = likeness.argmax(axis=1)[owners(floors, labels)]
    alike = (_voiceprints(floors, features) * np.array(enrolled)[person]).sum(axis=1)
    strange = (alike < settings.names.turn_threshold) & (sizes(floors) >= LONG_TURN)
    strange_steps = np.r_[strange[nearest(floors)], False]

    def named(turn: Turn) -> Turn:
        if strange_steps[to_steps((turn.start + turn.end) / 2)]:
            return turn
        return replace(turn, speaker=names.get(turn.speaker, turn.speaker))

    return Diarization(diarization.recording, map(named, diarization.turns))


def _enrolled(name: str, clips: list[bytes], settings: Settings, models: Models) -> Doubles:
    try:
        sounds = [soundfile.read(io.BytesIO(clip), dtype="float32")[0].ravel() for clip in clips]
    except soundfile.SoundFileError:
        sounds = []
    if not sum(map(len, sounds)):
        raise DiarkitError(f"the enrolled speech of {name} is damaged; enroll again with --replace")
    features = analyse(sounds, settings, models, naming=True)
    return _voiceprints(np.zeros(len(features), int), features)[0]


def _voiceprints(labels: Labels, features: Features) -> Doubles:
    """[speakers, d]: the direction of each voice, from pieces spread evenly over its speech."""
    parts = pieces(turns(labels), PIECE)
    speakers = owners(parts, labels)
    before, count = positions(speakers)
    chosen = before * MOST_PIECES % count < MOST_PIECES
    heard = compact(relabel(parts, np.where(chosen, np.arange(len(chosen)), NOBODY)))
    return unit(pool(features.voice_model.embed(heard) * sizes(heard)[:, None], speakers[chosen]))
