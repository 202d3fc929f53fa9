"""One source out of several: the parts of a file end to end, or its tracks side by side."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import count, zip_longest

import numpy as np
import soxr

from diarkit.audio.downmix import downmix
from diarkit.audio.source import BLOCK_SECONDS, Source
from diarkit.core.arrays import Floats


def end_to_end(parts: Sequence[Source]) -> Source:
    if len(parts) == 1:
        return parts[0]
    rate, channels = max(p.rate for p in parts), max(p.channels for p in parts)
    seconds = sum(part.seconds or 0 for part in parts)
    return Source(rate, channels, seconds, _bits(parts), partial(_chain, parts, rate, channels))


def side_by_side(tracks: Sequence[Source]) -> Source:
    """Each track becomes one channel."""
    if len(tracks) == 1:
        return tracks[0]
    rate, seconds = max(t.rate for t in tracks), max(t.seconds or 0 for t in tracks)
    bits = _bits(tracks) if all(track.channels == 1 for track in tracks) else None
    return Source(rate, len(tracks), seconds or None, bits, partial(_stack, tracks, rate))


def converted(source: Source, rate: int, mono: bool) -> Source:
    channels = 1 if mono else source.channels
    read = partial(_chain, [source], rate, channels)
    return Source(rate, channels, source.seconds, source.bits, read)


def resampled(blocks: Iterator[Floats], old: int, new: int, channels: int) -> Iterator[Floats]:
    """Blocks of [samples, channels]. None is empty."""
    if old == new:
        yield from blocks
        return
    stream = soxr.ResampleStream(old, new, channels)
    yield from filter(len, (stream.resample_chunk(np.ascontiguousarray(b)) for b in blocks))
    yield from filter(len, [stream.resample_chunk(np.zeros((0, channels), np.float32), last=True)])


def mixed(blocks: Iterable[Floats], old: int, new: int) -> Iterator[Floats]:
    """Blocks of [samples, 1] at the new rate."""
    return resampled((block[:, None] for block in downmix(blocks)), old, new, 1)


class Mixer:
    """`mixed`, for blocks that are pushed as they come."""

    def __init__(self, old: int, new: int) -> None:
        self._inbox = inbox = list[Floats]()
        self._mix = downmix(inbox.pop() for _ in count())
        self._stream = None if old == new else soxr.ResampleStream(old, new, 1)

    def feed(self, block: Floats, last: bool) -> Floats:
        self._inbox.append(block)
        mono = np.ascontiguousarray(next(self._mix) if len(block) else block[:, 0])
        return self._stream.resample_chunk(mono, last) if self._stream else mono


def _bits(sources: Sequence[Source]) -> int | None:
    exact = len({source.rate for source in sources}) == 1 and all(s.bits for s in sources)
    return max(source.bits or 0 for source in sources) if exact else None


def _chain(parts: Sequence[Source], rate: int, channels: int) -> Iterator[Floats]:
    for part in parts:
        if part.channels == channels:
            yield from resampled(part.read(), part.rate, rate, channels)
        else:
            yield from (b.repeat(channels, axis=1) for b in mixed(part.read(), part.rate, rate))


def _stack(tracks: Sequence[Source], rate: int) -> Iterator[Floats]:
    each = (_even(mixed(t.read(), t.rate, rate), BLOCK_SECONDS * rate) for t in tracks)
    for columns in zip_longest(*each, fillvalue=np.zeros((0, 1), np.float32)):
        longest = max(map(len, columns))
        yield np.hstack([np.pad(c, ((0, longest - len(c)), (0, 0))) for c in columns])


def _even(blocks: Iterable[Floats], size: int) -> Iterator[Floats]:
    rest = np.zeros((0, 1), np.float32)
    for block in blocks:
        *whole, rest = np.split(rest := np.vstack([rest, block]), range(size, len(rest) + 1, size))
        yield from whole
    yield from filter(len, [rest])
