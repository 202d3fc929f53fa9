"""MP3, AAC and AC-3 outside a container have no timestamps: time is a count of frames.

Damage would shift all that follows it, so the bytes that it spoils are counted instead.
"""

import mmap
import re
from collections.abc import Iterable, Iterator

from diarkit.audio.clock import Packet
from diarkit.audio.parts import Part, id3_size
from diarkit.core.turns import Seconds

FORMATS = {"mp3": 2, "aac": 3, "ac3": 2, "eac3": 2}  # the bytes with which all frames start alike
TAG = re.compile(rb"ID3[\x02-\x04]\x00.{5}|APETAGEX|^TAG", re.DOTALL)
SYNC = b"\xff\x0b"


def intact(packets: Iterable[Packet], part: Part, format: str) -> Iterator[tuple[int, Packet]]:
    """Each packet that is a frame, after the number of bytes of sound that were lost before it."""
    header, previous, fixed = b"", b"", FORMATS[format]
    reached = None  # the end of the last frame or tag
    for at, packet in _located(packets, part) if format == "aac" else ((p.pos, p) for p in packets):
        data = bytes(packet)
        if at is None or not data:
            yield 0, packet
        elif at >= (reached or 0):
            # Damage can look like a header, but not twice running, as that of a joined file does.
            if data[0] in SYNC and (not header or data[:fixed] == previous[:fixed]):
                header = data[:fixed]
            has_junk = "ac3" in format and len(data) > 1.5 * len(previous) > 0  # its size is fixed
            if data[:fixed] == header and not has_junk:
                yield (0 if reached is None else at - reached), packet
                reached = at + len(data)
            elif tags := [at + tag.start() + id3_size(tag[0]) for tag in TAG.finditer(data)]:
                header, reached = b"", max(at + len(data), *tags)
            previous = data


def _located(packets: Iterable[Packet], part: Part) -> Iterator[tuple[int, Packet]]:
    """FFmpeg's own positions leave out what it skips between AAC frames: tags and damage."""
    with part.open() as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as view:
        searched = tags = 0
        for packet in packets:
            at = max(searched, view.find(bytes(packet), searched))
            if tag := TAG.search(view[searched:at]):
                tags += at - searched - tag.start()
            yield at - tags, packet
            searched = at + packet.size


def seconds_per_lost_byte(frames: Iterable[tuple[int, Packet]], stated: Seconds | None) -> Seconds:
    """The stated length tells what is missing in all. Without one, the mean bit rate has to do."""
    lost = size = seconds = 0.0
    for missing, packet in frames:
        lost, size = lost + missing, size + packet.size
        seconds += float((packet.duration or 0) * (packet.time_base or 0))
    usual = seconds / size
    if stated and -0.1 < stated - seconds < 4 * usual * lost:
        return max(0, stated - seconds) / lost
    return usual
