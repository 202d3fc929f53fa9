"""Place the boundaries and recover short turns, by Viterbi over all speakers.

Each step is scored by its voice vector and by each speaker's GMM. A change of speaker costs less
where the signal dips, and least across a pause.
"""

import numpy as np

from diarkit.features import Features
from diarkit.frames import NOBODY, Floats, Labels, blocks, to_steps
from diarkit.labels import compact, sizes, speakers_in, totals
from diarkit.models.gmm import gains
from diarkit.models.pretrained import WINDOW
from diarkit.models.viterbi import viterbi
from diarkit.models.voices import unit
from diarkit.settings import ResegmentSettings

FREE_PAUSE = to_steps(2)  # after which nobody is expected
HALF_TRUSTED = to_steps(1.6)  # a speaker with this little speech fits it too well
DIP_SHARE = 0.4  # of the cost of a switch
STRETCH = to_steps(1800)  # decoded at once, which bounds memory


def resegment(labels: Labels, features: Features, settings: ResegmentSettings) -> Labels:
    given = labels
    for _ in range(settings.rounds):
        labels = _decode(labels, given, features, settings)
    return labels


def _decode(
    labels: Labels, given: Labels, features: Features, settings: ResegmentSettings
) -> Labels:
    speakers, dense = speakers_in(labels), compact(labels)
    lengths, sums = sizes(dense)[:, None], totals(dense, features.vectors.__getitem__)
    # Half of what all the voices share is taken away: it is the channel, or else one speaker.
    shared = sums.sum(axis=0) / lengths.sum() / 2
    centres = sums / lengths - shared
    scale = (np.linalg.norm(centres, axis=1) @ lengths).item() / lengths.sum() + 1e-12
    directions = (unit(centres) * np.sqrt(lengths / (lengths + HALF_TRUSTED)) / scale).T
    models = features.mixture.adapted(totals(dense, features.gmm_statistics))

    def scores(steps: slice) -> Floats:
        voice = features.vectors[steps] @ directions.astype(np.float32) - shared @ directions
        timbre = settings.gmm_weight * gains(features.gmm_statistics(steps), models)
        loyalty = settings.loyalty * (given[steps, None] == speakers)
        return (voice + timbre + loyalty).astype(np.float32)[labels[steps] != NOBODY]

    result = labels.copy()
    for stretch in blocks(len(labels), STRETCH):
        spoken = stretch.start + np.flatnonzero(labels[stretch] != NOBODY)
        if len(spoken):
            parts = blocks(stretch.stop, start=stretch.start)
            costs = _switch_costs(spoken, features, settings)
            result[spoken] = speakers[viterbi(np.concatenate(list(map(scores, parts))), costs)]
    return result


def _switch_costs(spoken: Labels, features: Features, settings: ResegmentSettings) -> Floats:
    costs = settings.switch_cost * np.where(features.prominent[spoken].any(axis=1), 1, DIP_SHARE)
    if features.slots.size:
        heard = features.slots[spoken].argmax(axis=1)
        costs[1:][(np.diff(heard) != 0) & (np.diff(spoken // WINDOW) == 0)] *= DIP_SHARE
    pauses = np.diff(spoken, prepend=spoken[0] - 1) - 1
    costs[pauses > 0] = settings.pause_cost
    costs[pauses >= FREE_PAUSE] = 0
    return costs.astype(np.float32)
