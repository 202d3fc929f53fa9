"""Compressed audio and the sound of videos, through PyAV.

Time is the container's, as a player shows it: a late start or a hole in the sound is silence.
"""

import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property, partial
from io import RawIOBase
from itertools import chain, groupby, repeat
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import av
import numpy as np
from av.container import InputContainer

from diarkit.audio import bare
from diarkit.audio.clock import Clock, Packet
from diarkit.audio.parts import Part
from diarkit.audio.source import BLOCK_SECONDS, Source, warn_damaged
from diarkit.audio.tracks import choose_tracks
from diarkit.core.arrays import Floats
from diarkit.core.turns import Seconds
from diarkit.errors import DiarkitError

MIN_MISSING = 0.5  # ending this long before the stated end is truncation
MOST_FAILURES = 100  # in a row, after which reading on is hopeless
BITS = {"u8": 16, "s16": 16, "s32": 32}
# Older PyAV must be told to put up with tags that are not UTF-8. Newer PyAV cannot be.
LENIENT: dict[str, Any] = (
    {"metadata_errors": "replace"} if hasattr(InputContainer, "metadata_errors") else {}
)
# FFmpeg gets an open file with no name, and no protocols. So neither a name nor a playlist can make
# it open anything else.
SEALED = {"protocol_whitelist": "none"}
# Without these it listens for seconds before it starts, and believes a piped WAV's length.
PROMPTLY = SEALED | {
    "analyzeduration": "100000",
    "max_probe_packets": "1",
    "max_size": "1024",
    "ignore_length": "1",
}


def probe(part: Part, track: int | None) -> list[Source]:
    """The tracks that are heard."""
    with _open(part) as container:
        seconds = container.duration / av.time_base if container.duration else None
        sources = []
        for index in choose_tracks(part.path, container.streams.audio, track):
            codec = container.streams.audio[index].codec_context
            bits = BITS.get(codec.format.packed.name) if codec.format else None
            blocks = partial(read, part, index)
            sources.append(Source(codec.rate, codec.channels, seconds, bits, blocks))
        return sources


def from_stream(file: RawIOBase, name: str, track: int | None) -> Source:
    """The first track that is heard, a frame at a time. Nothing can be known of what is to come."""
    with _refusing(name), warnings.catch_warnings(action="ignore"):  # of options that only WAV has
        container = av.open(
            SimpleNamespace(read=file.read, name=""), "r", container_options=PROMPTLY, **LENIENT
        )
    stream = container.streams.audio[choose_tracks(Path(name), container.streams.audio, track)[0]]

    def blocks() -> Iterator[Floats]:
        with container, _refusing(name):
            yield from _as_floats(
                _Decoder(Part(Path(name)), container, stream).frames(seekable=False), stream, 0
            )

    return Source(stream.codec_context.rate, stream.codec_context.channels, None, None, blocks)


@contextmanager
def _open(part: Part) -> Iterator[InputContainer]:
    options = SEALED | ({"ignore_length": "1"} if part.wav else {})
    with (
        _refusing(part.path),
        part.open() as file,
        av.open(file, "r", container_options=options, **LENIENT) as opened,
    ):
        yield opened


@contextmanager
def _refusing(name: object) -> Iterator[None]:
    try:
        yield
    except (av.FFmpegError, OSError) as error:
        raise DiarkitError(f"{name}: is not audio, or is too damaged to read") from error


def _as_floats(
    frames: Iterator[av.AudioFrame], stream: av.AudioStream, seconds: Seconds
) -> Iterator[Floats]:
    rate, layout = stream.codec_context.rate, stream.codec_context.layout
    # Most codecs decode to planar floats, but PyAV can crash on eight or more planes.
    floats = "fltp" if layout.nb_channels < 8 else "flt"
    # Joined files and broadcasts change their rate or channels part-way, which crashes a FIFO.
    for _, alike in groupby(frames, _kind):
        yield from _convert(_gather(alike, seconds), av.AudioResampler(floats, layout, rate))


def read(part: Part, index: int = 0, damaged: bool = False) -> Iterator[Floats]:
    with _open(part) as container:
        stream = container.streams.audio[index]
        rate, decoder, count = stream.codec_context.rate, _Decoder(part, container, stream), 0
        for block in _as_floats(decoder.frames(), stream, BLOCK_SECONDS):
            count += len(block)
            yield block
        if count == 0 and decoder.damaged:
            raise DiarkitError(f"{part.path}: is not audio, or is too damaged to read")
        if damaged or decoder.damaged or decoder.ended_early():
            warn_damaged(part.path, count / rate)


class _Decoder:
    """Decodes what it can of one stream, and remembers whether anything was lost."""

    def __init__(self, part: Part, container: InputContainer, stream: av.AudioStream) -> None:
        self.part, self.container, self.stream = part, container, stream
        self.format = container.format.name.split(",")[0]
        self.clock, self.damaged = Clock(container), False

    def frames(self, seekable: bool = True) -> Iterator[av.AudioFrame]:
        """The stream's frames, with silent ones where some are missing."""
        is_bare, missing = seekable and self.format in bare.FORMATS, 0.0
        for lost, packet in self._intact() if is_bare else zip(repeat(0), self._packets()):
            if lost:
                missing += lost * self._seconds_per_lost_byte
            try:
                frames = self.stream.decode(packet)
            except av.FFmpegError:
                self.damaged, frames = True, []
                missing += float((packet.duration or 0) * (packet.time_base or 0))
            for frame in frames:
                if is_bare:
                    frame.pts = None
                    self.clock.now += missing
                    self.damaged |= missing > 0.05
                if gap := self.clock.gap_before(frame) or missing * is_bare:
                    yield from _silence(frame, round(gap * frame.rate))
                missing = 0.0
                yield frame

    def ended_early(self) -> bool:
        if self.format == "ogg":
            return _is_cut_ogg(self.part)
        return max(self.clock.now, self.clock.end) < (self._stated_seconds or 0) - MIN_MISSING

    @property
    def _stated_seconds(self) -> Seconds | None:
        """Only some formats state their length. For the others it is a guess from the bit rate."""
        has_mp3_header = self.format == "mp3" and bool(self.stream.start_time)
        is_stated = has_mp3_header or self.format in ("mov", "matroska", "flac", "asf", "flv")
        return (self.container.duration or 0) / av.time_base if is_stated else None

    @cached_property
    def _seconds_per_lost_byte(self) -> Seconds:
        with _open(self.part) as again:
            frames = _Decoder(self.part, again, again.streams.audio[0])._intact()
            return bare.seconds_per_lost_byte(frames, self._stated_seconds)

    def _intact(self) -> Iterable[tuple[int, Packet]]:
        return bare.intact(self._packets(), self.part, self.format)

    def _packets(self) -> Iterable[Packet]:
        is_pcm = self.stream.codec_context.name.startswith("pcm")  # which may end on a short one
        failures = 0
        while failures < MOST_FAILURES:
            try:
                for packet in self.container.demux():
                    if packet.stream is self.stream:
                        failures = 0 if packet.size else failures  # an empty one only flushes
                        self.damaged |= packet.is_corrupt and not is_pcm
                        yield packet
                    else:
                        self.clock.passed(packet)
                return
            except (av.FFmpegError, IndexError):  # IndexError: a stream appeared part-way
                self.damaged, failures = True, failures + 1


def _silence(like: av.AudioFrame, samples: int) -> Iterator[av.AudioFrame]:
    size = BLOCK_SECONDS * like.rate
    for at in range(0, samples, size):
        frame = av.AudioFrame("flt", like.layout, min(size, samples - at))
        frame.rate = like.rate
        frame.planes[0].update(bytes(frame.planes[0].buffer_size))
        yield frame


def _gather(frames: Iterator[av.AudioFrame], seconds: Seconds) -> Iterator[av.AudioFrame]:
    """Join small frames inside FFmpeg: converting each one would cost more than decoding it."""
    fifo = av.AudioFifo()
    for frame in frames:
        frame.pts = None
        fifo.write(frame)
        if fifo.samples >= seconds * frame.rate:
            yield from filter(None, [fifo.read()])
    yield from filter(None, [fifo.read()])


def _kind(frame: av.AudioFrame) -> tuple[str, av.AudioLayout, int]:
    return frame.format.name, frame.layout, frame.rate


def _convert(frames: Iterator[av.AudioFrame], resampler: av.AudioResampler) -> Iterator[Floats]:
    for frame in chain(frames, [None]):
        for converted in resampler.resample(frame):
            planes = np.asarray(converted.to_ndarray(), np.float32)
            yield planes.T.reshape(converted.samples, -1)


def _is_cut_ogg(part: Part) -> bool:
    """Ogg states no length, but its last page is flagged, and lists its own size (RFC 3533)."""
    with part.open() as file:
        file.seek(max(0, part.path.stat().st_size - 2**16))
        page = b"OggS\0" + file.read().rpartition(b"OggS\0")[2]
    return (
        len(page) < 27 or not page[5] & 4 or len(page) < 27 + page[26] + sum(page[27:][: page[26]])
    )
