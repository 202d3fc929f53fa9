"""Where in a recording each decoded frame belongs: at the time that a player shows."""

from typing import Any, TypeAlias

import av
from av.container import InputContainer

from diarkit.core.turns import Seconds

Packet: TypeAlias = "av.Packet[Any]"

JITTER = 0.1  # of timestamps, at most
RESET = 0.5  # a clock that goes back this far has started afresh
LONGEST_HOLE = 3600  # in a broadcast stream, a longer jump is another clock
TS_DISCONT = 0x200  # AVFMT_TS_DISCONT: the flag of formats whose clock may jump


class Clock:
    """Files that were joined each bring a clock. Each starts where the last one's streams end."""

    def __init__(self, container: InputContainer) -> None:
        self._may_jump = bool(container.format.flags & TS_DISCONT)
        self._origin: Seconds = (container.start_time or 0) / av.time_base
        self._others: dict[int, Seconds] = {}  # the latest timestamp of each other stream
        self._restarts: dict[int, Seconds] = {}  # and the first, if it is on a new clock already
        self.now: Seconds = 0.0
        self.end: Seconds = 0.0  # of the other streams

    def passed(self, packet: Packet) -> None:
        """Note a packet of another stream."""
        if packet.pts is None or not packet.time_base:
            return
        index, tick = packet.stream_index, float(packet.time_base)
        time = packet.pts * tick
        if self._may_jump and self._is_new(time - self._others.get(index, time), RESET * 4):
            self._restarts[index] = time
        self._others[index] = time
        if index not in self._restarts:
            self.end = max(self.end, time + (packet.duration or 0) * tick - self._origin)

    def gap_before(self, frame: av.AudioFrame) -> Seconds:
        """The silence to put before the frame."""
        time, gap = frame.time, 0.0
        if time is not None and abs(jump := time - self._origin - self.now) > JITTER:
            if self._is_new(jump, RESET):
                starts = [start for start in self._restarts.values() if abs(start - time) < 60]
                self._origin = min([time, *starts]) - max(self.now, self.end * self._may_jump)
                self._others, self._restarts = {}, {}
            gap = max(0.0, time - self._origin - self.now)
        self.now += gap + frame.samples / frame.rate
        return gap

    def _is_new(self, jump: Seconds, back: Seconds) -> bool:
        return jump < -back or (self._may_jump and jump > LONGEST_HOLE)
