"""A copy of the sound so far, in a file that has no name and goes with the process."""

import tempfile
import weakref
from contextlib import nullcontext, suppress

from diarkit.audio import MAX_HOURS, Audio
from diarkit.audio.source import from_raw
from diarkit.core.arrays import Floats
from diarkit.core.grid import RATE
from diarkit.errors import warn


class Spool:
    def __init__(self) -> None:
        self._file = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
        self.close = weakref.finalize(self, self._file.close)

    def add(self, samples: Floats) -> None:
        if self._file.closed:
            return
        with suppress(OSError):
            whole = self._file.write(samples.tobytes()) == samples.nbytes
            if whole and self._file.tell() <= MAX_HOURS * 3600 * RATE * samples.itemsize:
                return
        self.close()
        warn(
            f"the disk is full or {MAX_HOURS} hours are over, so the result will be the live turns"
        )

    def audio(self) -> Audio | None:
        if self._file.closed:
            return None
        self._file.seek(0)
        return Audio(None, from_raw(lambda: nullcontext(self._file), RATE, 1, "f4"))
