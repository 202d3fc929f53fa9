"""Reading audio: any format, any length, a few seconds at a time.

soundfile reads PCM and FLAC, PyAV everything else. The format is told from the content, not the
name, and length is what decodes, not what a header says.
"""

import os
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from diarkit.audio import pcm
from diarkit.audio.joining import converted, end_to_end, mixed, side_by_side
from diarkit.audio.parts import Part, parts_of
from diarkit.audio.source import Source, from_array, from_raw
from diarkit.core.arrays import Floats
from diarkit.core.grid import RATE
from diarkit.core.turns import Seconds
from diarkit.errors import DiarkitError
from diarkit.formats import recording_id
from diarkit.runtime.files import PathLike

MAX_HOURS = 48
MIN_RATE, MAX_RATE = 1000, 768_000
MAX_CHANNELS = 64


@dataclass(frozen=True)
class Audio:
    """A recording that can be streamed any number of times. It holds no file open."""

    path: Path | None
    _source: Source
    label: str = ""  # for messages, in place of the path

    @classmethod
    def open(cls, path: PathLike | Self, track: int | None = None) -> Self:
        """Of several sound tracks, `track` alone, or else each as one channel."""
        if not isinstance(path, str | os.PathLike):
            return path
        path = Path(path)
        try:
            _check_file(path)
            return cls(path, end_to_end([_probe(part, track) for part in parts_of(path)]))
        except OSError as error:
            raise DiarkitError(f"{path}: cannot read: {error.strerror or error}") from error

    @classmethod
    def open_raw(cls, path: Path, rate: int, channels: int) -> Self:
        """Little-endian 16-bit PCM, with no header."""
        _check_file(path)
        seconds = path.stat().st_size / (2 * rate * channels)
        return cls(
            path, replace(from_raw(partial(path.open, "rb"), rate, channels), seconds=seconds)
        )

    @classmethod
    def from_samples(cls, samples: ArrayLike, rate: int) -> Self:
        """From [samples] or [samples, channels]: floats with full scale 1, or integer PCM."""
        return cls(None, from_array(np.asarray(samples), rate))

    def __post_init__(self) -> None:
        if not MIN_RATE <= self.rate <= MAX_RATE:
            raise DiarkitError(
                f"{self}: the sample rate, {self.rate} Hz, is not between {MIN_RATE} and {MAX_RATE}"
            )
        if not 1 <= self.channels <= MAX_CHANNELS:
            raise DiarkitError(
                f"{self}: has {self.channels} channels, not 1 to {MAX_CHANNELS}"
                + ("" if self.path else "; the shape must be [samples, channels]")
            )
        self._check_length(self.expected_seconds or 0)

    def __str__(self) -> str:
        return self.label or str(self.path or "the audio")

    @property
    def recording(self) -> str:
        """The id under which its turns are saved."""
        return recording_id(self.path or Path("audio"))

    @property
    def rate(self) -> int:
        return self._source.rate

    @property
    def channels(self) -> int:
        return self._source.channels

    @property
    def expected_seconds(self) -> Seconds | None:
        """The header's estimate, good for a progress bar. Count samples for the true length."""
        return self._source.seconds

    @property
    def bits(self) -> int | None:
        """The size of an integer that holds each sample exactly, or None for floats."""
        return self._source.bits

    def blocks(self, endless: bool = False) -> Iterator[Floats]:
        """The samples at their own rate, as [samples, channels] with full scale 1."""
        count = 0
        for block in self._source.read():
            if self.bits is None and not np.isfinite(block).all():
                at = (count + np.isfinite(block).all(axis=1).argmin()) / self.rate
                raise DiarkitError(f"{self}: has NaN or infinite samples at {at:.2f} s")
            count += len(block)
            self._check_length(0 if endless else count / self.rate)
            yield block

    def mono(self) -> Iterator[Floats]:
        """The samples at 16 kHz in one channel. Blocks vary in length, and none is empty."""
        return (block[:, 0] for block in mixed(self.blocks(), self.rate, RATE))

    def converted(self, rate: int | None = None, mono: bool = False) -> Self:
        return replace(self, _source=converted(self._source, rate or self.rate, mono))

    def _check_length(self, seconds: Seconds) -> None:
        if seconds > MAX_HOURS * 3600:
            raise DiarkitError(f"{self}: is longer than the limit of {MAX_HOURS} hours")


def _check_file(path: Path) -> None:
    size = path.stat().st_size
    if not path.is_file():
        raise DiarkitError(f"{path}: is a {'folder' if path.is_dir() else 'stream'}, not a file")
    if size == 0:
        raise DiarkitError(f"{path}: the file is empty")


def _probe(part: Part, track: int | None) -> Source:
    if part.stop is None and track in (None, 1) and (source := pcm.probe(part.path)):
        return source
    from diarkit.audio import media  # PyAV is slow to import

    return side_by_side(media.probe(part, track))
