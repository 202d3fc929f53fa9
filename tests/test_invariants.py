"""What holds for any sound, any given turns and any count, on seeded random cases."""

import numpy as np
import pytest
from helpers import RATE, music

import diarkit
from diarkit import Diarization, Turn

pytestmark = pytest.mark.filterwarnings("ignore::diarkit.DiarkitWarning", "error::RuntimeWarning")


def jumble(samples, rng):
    """A few random stretches of speech, silence, noise, a tone and music, at random levels."""
    time = np.arange(5 * RATE)
    sources = [samples, samples, 0 * time, rng.normal(size=len(time)), np.sin(time / 3), music(5)]
    parts = []
    for source in (sources[index] for index in rng.integers(len(sources), size=rng.integers(1, 6))):
        start = rng.integers(len(source))
        end = start + 1 + int(rng.exponential(3 * RATE))
        parts.append(source[start:end] * 10 ** rng.uniform(-2, 0))
    return np.concatenate(parts)


def check(found, seconds, most):
    assert all(0 <= turn.start < turn.end <= seconds for turn in found.turns)
    assert len(found.speakers) <= most


@pytest.mark.parametrize("seed", range(25))
def test_turns_are_sound_and_counts_hold(samples, preset, seed):
    rng = np.random.default_rng(seed)
    sound, count = jumble(samples, rng), int(rng.integers(1, 5))
    seconds = len(sound) / RATE
    found = diarkit.diarize(sound, RATE, num_speakers=count, **preset)
    check(found, seconds, count)
    if sum(turn.duration for turn in found.turns) > 2 * count:
        assert len(found.speakers) == count

    spans = np.sort(rng.uniform(-0.5, seconds + 0.5, 2 * rng.integers(1, 9))).reshape(-1, 2)
    check(diarkit.diarize(sound, RATE, speech=spans, max_speakers=count, **preset), seconds, count)

    spans[:, 1] = np.minimum(spans[:, 1] + rng.exponential(0.5, len(spans)), seconds + 1)
    given = Diarization("x", [Turn(*span, str(rng.integers(3))) for span in spans.tolist()])
    check(diarkit.postprocess(given, sound, RATE, **preset), seconds, np.inf)
