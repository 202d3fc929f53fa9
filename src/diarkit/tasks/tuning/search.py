"""Which values to try, and which to believe.

Each knob is turned alone, from the preset's values. The best of each are then checked together, on
recordings that had no say in choosing them.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import numpy as np

from diarkit.config.settings import Settings
from diarkit.core.arrays import Doubles, Mask

FOLDS = 5
LEAST_GAIN = 0.002  # of the reference's speech
PAUSES = (0.24, 0.4, 0.64, 1.0, 1.6)
STRICTNESS = (-3, -1.5, 0, 1.5, 3)  # added to the log odds that speech needs
COUNT_FACTORS = (0.55, 0.75, 1.3, 1.8)

Values = dict[str, float]  # by the keys of a settings file
# The seconds of error in the chosen recordings, with these values.
Errors = Callable[[Values, Mask], Doubles]


@dataclass(frozen=True)
class Tuning:
    values: Values  # none, if nothing beat the preset
    before: float  # DER in percent
    after: float  # the same with tuning, cross-validated


class Knob(NamedTuple):
    candidates: list[Values]
    gains: Doubles  # [candidates, recordings]: the seconds of error that each one saves


def search(preset: Settings, speech: Doubles, errors: Errors, detection: Errors) -> Tuning:
    """`speech` is each recording's. `detection` is quick, and counts speech detection alone."""
    everything = np.ones(len(speech), bool)
    before = errors({}, everything)

    def knob(candidates: list[Values], measure: Errors, base: Doubles) -> Knob:
        return Knob(candidates, base - [measure(values, everything) for values in candidates])

    knobs = [knob(list(_for_speech(preset)), detection, detection({}, everything))]
    knobs += [knob(candidates, errors, before) for candidates in _for_speakers(preset)]

    def best(chosen: Mask) -> Values:
        values: Values = {}
        for candidates, gains in knobs:
            # Less a standard error, so that one lucky recording decides nothing.
            safe = gains[:, chosen].sum(axis=1) - np.sqrt(chosen.sum()) * gains[:, chosen].std(
                axis=1
            )
            if safe.max() > LEAST_GAIN * speech[chosen].sum():
                values |= candidates[safe.argmax()]
        return values

    after, folds = before.copy(), np.arange(len(speech)) % FOLDS
    for held_out in (folds == fold for fold in np.unique(folds)):
        if values := best(~held_out):
            after[held_out] = errors(values, held_out)
    helps = before.sum() - after.sum() > LEAST_GAIN * speech.sum()
    rates = (100 * float(each.sum() / speech.sum()) for each in (before, after))
    return Tuning(best(everything) if helps else {}, *rates)


def _for_speech(preset: Settings) -> Iterator[Values]:
    by_network = preset.speech.detector == "network"
    for pause, strictness in product(PAUSES, STRICTNESS if by_network else [0]):
        values = {"speech.shortest_pause": pause}
        if "refine" in preset.stages and pause > preset.refine.shortest_silence:
            values["refine.shortest_silence"] = pause  # or it would open those pauses again
        if strictness:
            values["speech.possible"] = preset.speech.possible + strictness
            values["speech.sure"] = preset.speech.sure + strictness
        yield values


def _for_speakers(preset: Settings) -> Iterator[list[Values]]:
    def scaled(values: Values, factors: tuple[float, ...]) -> list[Values]:
        return [{key: round(value * f, 4) for key, value in values.items()} for f in factors]

    if "voices" in preset.stages:
        merge, split = preset.voices.merge_under, preset.voices.split_over
        yield scaled({"voices.merge_under": merge, "voices.split_over": split}, COUNT_FACTORS)
    elif preset.speakers.min != preset.speakers.max:
        yield scaled({"cluster.penalty": preset.cluster.penalty}, COUNT_FACTORS)
