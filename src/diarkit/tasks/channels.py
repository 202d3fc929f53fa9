"""Diarization of calls and interviews in which each person has a channel of their own.

This is how Moraru and Besacier make their reference: detect speech on each channel. A channel
counts only while it is louder than crosstalk from the others would make it. The crosstalk is
measured in the recording, so the channels' gains need not match. Levels are in decibels, one per
10 ms frame.
"""

import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, islice, permutations

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from diarkit.audio import Audio
from diarkit.audio.joining import resampled
from diarkit.core.arrays import Floats, Mask, runs
from diarkit.core.grid import FRAMES_PER_SECOND, to_frames
from diarkit.core.intervals import Spans, covers, union
from diarkit.core.timing import anonymous_names
from diarkit.core.turns import Diarization, Seconds, Turn
from diarkit.errors import DiarkitError, DiarkitWarning, warn
from diarkit.runtime.files import PathLike
from diarkit.runtime.progress import Progress

BAND_RATE = 8000  # the band under 4 kHz holds nearly all of a voice's energy
WINDOW = 50  # frames: long enough to hide delay and reverberation when comparing channels

SILENCE = -120.0
ABOVE_NOISE = 6.0
ABOVE_CROSSTALK = 6.0
LOUD = 15.0  # a sound within this of the channel's peak is speech
FAINT = 35.0  # and one within this is speech if a loud one is in REACH
MIN_SEPARATION = 10.0  # channels whose balance moves less than this hold the same sound
CLEAR_CROSSTALK = -12.0  # less than a stereo pair in a room gives

REACH: Seconds = 0.3
ECHO: Seconds = 0.2  # how long crosstalk can trail its source
MAX_CLICK: Seconds = 0.025
MIN_PAUSE: Seconds = 0.6
GLANCE: Seconds = 90.0


class MixedError(DiarkitError):
    """The speakers are not on channels of their own."""


def diarize_channels(
    audio: PathLike | Audio, *, names: Sequence[str] = (), progress: Progress | None = None
) -> Diarization:
    """Say when each channel's own speaker talks. They have `names`, or `speaker_1` and so on.

    `progress` is called with the name of the step and the fraction of it that is done.
    """
    audio = Audio.open(audio)
    if audio.channels == 1:
        raise MixedError(f"{audio}: is mono, so it does not have one speaker per channel")
    names = names or list(islice(anonymous_names(), audio.channels))
    if len(names) != audio.channels:
        raise DiarkitError(
            f"{audio}: has {audio.channels} channels, and there are {len(names)} names"
        )
    power = frame_power(_blocks(audio, progress=progress), audio)
    balances = _balances(power)
    for (a, b), balance in balances.items():
        if balance.is_copy:
            raise MixedError(
                f"{audio}: channels {a + 1} and {b + 1} carry the same sound, not one speaker each"
            )
    turns = []
    for number, speech in enumerate(_speech(power, balances), 1):
        if not len(speech):
            warn(f"{audio}: no speech on channel {number}")
        turns += [Turn(start, end, names[number - 1]) for start, end in speech.tolist()]
    return Diarization(audio.recording, turns)


def has_speaker_per_channel(audio: Audio) -> bool:
    """Whether, in its first minute and a half, the channels clearly take turns to speak."""
    if not 2 <= audio.channels <= 4:  # more is usually surround sound
        return False
    with warnings.catch_warnings(action="ignore", category=DiarkitWarning):  # the full read warns
        power = frame_power(_blocks(audio, until=GLANCE), audio)
    balances = _balances(power)
    talks = [np.diff(speech).sum() >= 1 for speech in _speech(power, balances)]
    pairs = list(combinations(np.flatnonzero(talks).tolist(), 2))
    crosstalk = [(balances[a, b].crosstalk + balances[b, a].crosstalk) / 2 for a, b in pairs]
    return bool(pairs) and max(crosstalk) < CLEAR_CROSSTALK


@dataclass(frozen=True)
class _Balance:
    """How much louder one channel is than another."""

    low: float  # at its lowest, which is while only the other's speaker talks
    high: float  # at its highest
    crosstalk: float  # typically, while the other's speaker talks

    @property
    def separation(self) -> float:
        return self.high - self.low

    @property
    def is_copy(self) -> bool:
        return self.separation < MIN_SEPARATION and abs(self.low + self.high) < MIN_SEPARATION

    @property
    def limit(self) -> float:
        """The balance above which the channel holds more than crosstalk."""
        one_is_always_louder = self.low * self.high > 0
        if self.separation < 2 * MIN_SEPARATION and one_is_always_louder:
            return -np.inf if self.low > 0 else np.inf  # only one of the two people talks
        return min(self.crosstalk + ABOVE_CROSSTALK, (self.low + self.high) / 2)


def _balances(power: Floats) -> dict[tuple[int, int], _Balance]:
    """For each ordered pair of channels that hold more than steady noise."""
    levels = _window_levels(power)
    live = np.flatnonzero(_audible(power).any(axis=1)).tolist()
    balances = {}
    for a, b in permutations(live, 2):
        pair = levels[[a, b]]
        loud = (pair >= np.percentile(pair, 99, axis=1, keepdims=True) - LOUD).any(axis=0)
        difference = (levels[a] - levels[b])[loud]
        low, high = np.percentile(difference, [1, 99]).tolist()
        crosstalk = np.median(difference[difference <= (low + high) / 2])
        balances[a, b] = _Balance(low, high, float(crosstalk))
    return balances


def _speech(power: Floats, balances: dict[tuple[int, int], _Balance]) -> list[Spans]:
    """When each channel's own speaker talks."""
    levels = _decibels(power)
    own = _audible(power)
    for (a, b), balance in balances.items():
        padded = np.pad(levels[b], (to_frames(ECHO), 1), "edge")
        recent = sliding_window_view(padded, to_frames(ECHO) + 2).max(axis=1)
        own[a] &= levels[a] - recent > balance.limit
    return [_phrases(level, mask) for level, mask in zip(levels, own, strict=True)]


def _phrases(level: Floats, own: Mask) -> Spans:
    """Join a channel's own frames across pauses. Faint sounds count only next to loud ones."""
    peak = np.percentile(level[own], 90) if own.any() else np.inf
    loud = _spans(own & (level > peak - LOUD))
    near = loud[loud[:, 1] - loud[:, 0] > MAX_CLICK] + [-REACH, REACH]
    times = np.arange(len(own)) / FRAMES_PER_SECOND
    return union(_spans(own & (level > peak - FAINT) & covers(near, times)), MIN_PAUSE)


def _spans(mask: Mask) -> Spans:
    starts, ends, values = runs(mask)
    return np.c_[starts, ends][values] / FRAMES_PER_SECOND


def _audible(power: Floats) -> Mask:
    """Where each channel is above its noise, if it ever rises well above it."""
    levels = _decibels(power)
    unmuted = levels[:, (levels > SILENCE + 1).any(axis=0)]  # muting says nothing about the noise
    if unmuted.size == 0:
        return np.zeros(levels.shape, bool)
    noise = np.percentile(unmuted, 10, axis=1, keepdims=True)
    rises = (_window_levels(power) > noise + 2 * ABOVE_NOISE).any(axis=1, keepdims=True)
    return rises & (levels > noise + ABOVE_NOISE)


def _window_levels(power: Floats) -> Floats:
    sums: Floats = np.add.reduceat(power, np.arange(0, power.shape[1], WINDOW), axis=1)
    return _decibels(sums * np.float32(1 / WINDOW))


def _decibels(power: Floats) -> Floats:
    return 10 * np.log10(power + 10 ** (SILENCE / 10))


def frame_power(blocks: Iterator[Floats], audio: Audio) -> Floats:
    """[channels, frames]: the variance of each frame, which leaves out any DC offset."""
    size = BAND_RATE // FRAMES_PER_SECOND
    rest = np.zeros((0, audio.channels), np.float32)
    powers = [rest.T]
    for block in resampled(blocks, audio.rate, BAND_RATE, audio.channels):
        samples = np.vstack([rest, block])
        whole, rest = np.split(samples, [len(samples) // size * size])
        powers.append(whole.T.copy("C").reshape(audio.channels, -1, size).var(axis=2))
    return np.hstack(powers)


def _blocks(
    audio: Audio, until: Seconds = np.inf, progress: Progress | None = None
) -> Iterator[Floats]:
    seconds = 0.0
    for block in audio.blocks():
        yield block
        seconds += len(block) / audio.rate
        if progress and seconds < (total := audio.expected_seconds or 0):
            progress("channels", seconds / total)
        if seconds >= until:
            break
    if progress:
        progress("channels", 1.0)
