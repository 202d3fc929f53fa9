"""Put enrolled speakers' names on the turns. A wrong name is worse than none."""

from collections.abc import Container
from dataclasses import replace

import numpy as np

from diarkit.algorithms.agglomeration import Limits
from diarkit.config.settings import NameSettings
from diarkit.core.arrays import Doubles, Mask
from diarkit.core.grid import to_steps
from diarkit.core.intervals import speaker_spans
from diarkit.core.labels import NOBODY, nearest, owners, sizes, turns
from diarkit.core.timing import Timing
from diarkit.core.turns import Diarization, Turn
from diarkit.features import Features
from diarkit.features.speakers import speaker_embeddings

LONG_TURN = to_steps(5)  # shorter ones say too little about a voice


def recognised(cosines: Doubles, settings: NameSettings) -> Mask:
    """For [speakers, enrolled]: whether one enrolled embedding is close, and no other nearly as."""
    *_, runner_up, best = np.sort(np.pad(cosines, ((0, 0), (1, 0)))).T
    return (best >= settings.threshold) & (best - runner_up >= settings.margin)


def identify(
    diarization: Diarization,
    features: Features,
    settings: NameSettings,
    limits: Limits,
    enrolled: dict[str, Doubles],
    named_already: Container[str] = (),
) -> Diarization:
    labels = Timing(len(features), features.duration, speaker_spans(diarization)).labels
    if (labels == NOBODY).all():
        return diarization
    models = np.array(list(enrolled.values()))
    cosines = speaker_embeddings(labels, features) @ models.T
    sure = recognised(cosines, settings)
    sure &= [speaker not in named_already for speaker in diarization.speakers]

    names: dict[str, str] = {}
    spare = len(diarization.speakers) - limits.fewest
    for speaker in np.argsort(-cosines.max(axis=1)):
        name = list(enrolled)[cosines[speaker].argmax()]
        repeated = name in names.values()
        if sure[speaker] and (spare > 0 or not repeated):
            names[diarization.speakers[speaker]] = name
            spare -= repeated
    if not (names and settings.turn_threshold) or limits.most:
        return diarization.renamed(names)

    # A stranger with a similar voice may have been merged in, so each long turn is checked too.
    floors = turns(labels)
    claimed = models[cosines.argmax(axis=1)[owners(floors, labels)]]
    alike = (speaker_embeddings(floors, features) * claimed).sum(axis=1)
    strange = (alike < settings.turn_threshold) & (sizes(floors) >= LONG_TURN)
    strange_steps = np.r_[strange[nearest(floors)], False]

    def named(turn: Turn) -> Turn:
        if strange_steps[to_steps((turn.start + turn.end) / 2)]:
            return turn
        return replace(turn, speaker=names.get(turn.speaker, turn.speaker))

    return Diarization(diarization.recording, map(named, diarization.turns))
