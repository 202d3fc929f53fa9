"""Compressed audio and the sound of videos, through PyAV.

Time is the container's, as a player shows it: a late start or a hole in the sound is silence.
"""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import chain, groupby
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer

from diarkit.audio.pcm import outgrew_header
from diarkit.audio.source import BLOCK_SECONDS, Source, warn_damaged
from diarkit.errors import DiarkitError
from diarkit.frames import Floats
from diarkit.turns import Seconds

MIN_GAP = 0.1  # timestamps jitter by less than this
MAX_BROADCAST_GAP = 10.0  # a longer jump in a broadcast stream is a new clock, as for ffmpeg
MIN_MISSING = 0.5  # ending this long before the stated end is truncation
TS_DISCONT = 0x200  # AVFMT_TS_DISCONT: the flag of formats whose clock may jump
BITS = {"u8": 16, "s16": 16, "s32": 32}


def probe(path: Path) -> Source:
    with _open(path) as (container, stream):
        codec = stream.codec_context
        if codec is None or not codec.rate or codec.format is None:
            raise DiarkitError(f"{path}: is not audio that can be decoded")
        seconds = container.duration / av.time_base if container.duration else None
        bits = BITS.get(codec.format.packed.name)
        return Source(codec.rate, codec.channels, seconds, bits, partial(read, path))


@contextmanager
def _open(path: Path) -> Iterator[tuple[InputContainer, av.AudioStream]]:
    # FFmpeg gets an open file with no name, and no protocols. So it goes by content alone, and
    # neither a name nor a playlist can make it open anything else.
    options = {"protocol_whitelist": "none", "ignore_length": str(int(outgrew_header(path)))}
    try:
        with ExitStack() as stack:
            file = stack.enter_context(path.open("rb", buffering=0))
            file.name = ""
            container = av.open(file, "r", container_options=options, metadata_errors="replace")
            stack.enter_context(container)
            if not container.streams.audio:
                raise DiarkitError(f"{path}: has no sound track")
            default = av.stream.Disposition.default
            yield container, max(container.streams.audio, key=lambda s: default in s.disposition)
    except (av.FFmpegError, OSError) as error:
        raise DiarkitError(f"{path}: is not audio, or is too damaged to read") from error


def read(path: Path, damaged: bool = False) -> Iterator[Floats]:
    with _open(path) as (container, stream):
        rate, layout = stream.codec_context.rate, stream.codec_context.layout
        # Most codecs decode to planar floats, but PyAV can crash on eight or more planes.
        floats = "fltp" if layout.nb_channels < 8 else "flt"
        decoder = _Decoder(container, stream)
        count = 0
        # Joined files and broadcasts change their rate or channels part-way, which crashes a FIFO.
        for _, frames in groupby(decoder.frames(), _kind):
            resampler = av.AudioResampler(floats, layout, rate)
            for block in _convert(_gather(frames), resampler):
                count += len(block)
                yield block
        if count == 0 and decoder.damaged:
            raise DiarkitError(f"{path}: is not audio, or is too damaged to read")
        if damaged or decoder.damaged or decoder.ended_early() or _is_cut_ogg(path, container):
            warn_damaged(path, count / rate)


class _Decoder:
    """Decodes what it can of one stream, and remembers whether anything was lost."""

    def __init__(self, container: InputContainer, stream: av.AudioStream) -> None:
        self.container, self.stream = container, stream
        self.origin: Seconds = (container.start_time or 0) / av.time_base
        self.end: Seconds = 0.0  # of the longest stream
        self.damaged = False

    def frames(self) -> Iterator[av.AudioFrame]:
        """The stream's frames, with silent ones where its timestamps leave a gap."""
        is_broadcast = self.container.format.flags & TS_DISCONT
        clock = self.origin
        for frame in self._decode():
            gap = (frame.time or 0) - clock
            if gap > MIN_GAP:
                clock += gap
                if gap < MAX_BROADCAST_GAP or not is_broadcast:
                    yield from _silence(frame, round(gap * frame.rate))
            clock += frame.samples / frame.rate
            yield frame
        self.end = max(self.end, clock)

    def ended_early(self) -> bool:
        """Only some formats state their length. For the others it is a guess from the bit rate."""
        name = self.container.format.name.split(",")[0]
        has_mp3_header = name == "mp3" and bool(self.stream.start_time)
        stated = (self.container.duration or 0) / av.time_base
        is_stated = has_mp3_header or name in ("mov", "matroska", "flac", "asf", "flv")
        return is_stated and self.end < stated - MIN_MISSING

    def _decode(self) -> Iterator[av.AudioFrame]:
        stream, codec = self.stream, self.stream.codec_context.codec.canonical_name
        try:
            for packet in self.container.demux():
                if packet.stream is not stream:
                    if packet.pts and packet.time_base:
                        ticks = packet.pts + (packet.duration or 0)
                        self.end = max(self.end, ticks * float(packet.time_base))
                    continue
                if packet.is_corrupt and not codec.startswith("pcm"):  # PCM may end on a short one
                    self.damaged = True
                try:
                    yield from stream.decode(packet)
                except av.FFmpegError:
                    # An MP3's tags come as packets too, where two files were joined.
                    self.damaged |= codec != "mp3"
        except (av.FFmpegError, IndexError):  # IndexError: a stream appeared part-way
            self.damaged = True


def _silence(like: av.AudioFrame, samples: int) -> Iterator[av.AudioFrame]:
    size = BLOCK_SECONDS * like.rate
    for at in range(0, samples, size):
        frame = av.AudioFrame("flt", like.layout, min(size, samples - at))
        frame.rate = like.rate
        frame.planes[0].update(bytes(frame.planes[0].buffer_size))
        yield frame


def _gather(frames: Iterator[av.AudioFrame]) -> Iterator[av.AudioFrame]:
    """Join small frames inside FFmpeg: converting each one would cost more than decoding it."""
    fifo = av.AudioFifo()
    for frame in frames:
        frame.pts = None
        fifo.write(frame)
        if fifo.samples >= BLOCK_SECONDS * frame.rate:
            yield from filter(None, [fifo.read()])
    yield from filter(None, [fifo.read()])


def _kind(frame: av.AudioFrame) -> tuple[str, av.AudioLayout, int]:
    return frame.format.name, frame.layout, frame.rate


def _convert(frames: Iterator[av.AudioFrame], resampler: av.AudioResampler) -> Iterator[Floats]:
    for frame in chain(frames, [None]):
        for converted in resampler.resample(frame):
            planes = np.asarray(converted.to_ndarray(), np.float32)
            yield planes.T.reshape(converted.samples, -1)


def _is_cut_ogg(path: Path, container: InputContainer) -> bool:
    """Ogg states no length, but its last page is flagged, and lists its own size (RFC 3533)."""
    if container.format.name != "ogg":
        return False
    with path.open("rb") as file:
        file.seek(max(0, path.stat().st_size - 2**16))
        page = b"OggS\0" + file.read().rpartition(b"OggS\0")[2]
    return (
        len(page) < 27 or not page[5] & 4 or len(page) < 27 + page[26] + sum(page[27:][: page[26]])
    )
