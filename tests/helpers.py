"""Small things that many tests do."""

import numpy as np

import diarkit

RATE = 16000


def der(reference, hypothesis, collar=0.25):
    renamed = diarkit.Diarization(reference.recording, hypothesis.turns)
    return diarkit.score(reference, renamed, collar=collar).total.der


def speech_of(samples, reference, speaker):
    """One speaker's turns, each followed by a short pause."""
    turns = [turn for turn in reference.turns if turn.speaker == speaker]
    return [samples[int(turn.start * RATE) : int((turn.end + 0.3) * RATE)] for turn in turns]


def as_arguments(options):
    return [
        word for key, value in options.items() for word in (f"--{key.replace('_', '-')}", value)
    ]


def music(seconds, seed=0):
    """Plucked chords over a bass line and a hi-hat."""
    rng = np.random.default_rng(seed)
    time = np.arange(RATE // 4) / RATE
    beats = []
    for _ in range(4 * seconds):
        root = 110 * 2 ** (rng.choice([0, 3, 5, 7, 10]) / 12)
        partials = np.outer(root * np.array([1, 2, 2.52, 3]), np.arange(1, 6)).ravel()
        chord = (np.sin(2 * np.pi * np.outer(time, partials)) / partials**0.5).sum(axis=1)
        hat = np.diff(rng.normal(size=len(time) + 1)) * np.exp(-60 * time)
        beats.append(0.3 * chord * np.exp(-4 * time) + 0.02 * hat)
    return np.concatenate(beats).astype(np.float32)
