"""Diarization of audio as it arrives."""

from dataclasses import replace
from pathlib import Path
from typing import Unpack

import numpy as np
from numpy.typing import ArrayLike

from diarkit import api
from diarkit.audio import Audio
from diarkit.audio.joining import Mixer
from diarkit.config.layers import Options
from diarkit.config.settings import Settings
from diarkit.core.arrays import Floats, runs
from diarkit.core.grid import RATE, STEP_SECONDS
from diarkit.core.labels import NOBODY
from diarkit.core.turns import Diarization, Seconds, Turn
from diarkit.errors import DiarkitError
from diarkit.features.speakers import enrolled_embedding
from diarkit.formats import enrolled
from diarkit.models.catalogue import Models
from diarkit.runtime.files import PathLike
from diarkit.runtime.parallel import using_threads
from diarkit.stages.identification import recognised
from diarkit.tasks.live.spool import Spool
from diarkit.tasks.live.tracking import Tracker
from diarkit.tasks.live.window import Window

LATENCIES = (0.5, 30)
LONGEST_HOP = 25  # steps; any more latency goes to looking ahead


class Live:
    """Feed it samples at `rate`, and get each moment's speaker within `latency` seconds.

    With `offline`, it keeps the sound in a temporary file, and `finish` gives what `diarize` would.
    The options are those of `Settings.load`. A preset counts for that result only: the live turns
    always come from the built-in network.
    """

    def __init__(
        self,
        rate: int = RATE,
        *,
        latency: Seconds = 2,
        offline: bool = True,
        voices: PathLike | None = None,
        recording: str = "audio",
        **options: Unpack[Options],
    ) -> None:
        if not LATENCIES[0] <= latency <= LATENCIES[1]:
            raise DiarkitError("the latency must be from {} to {} seconds".format(*LATENCIES))
        self._rate, self._voices = Audio.from_samples([], rate).rate, voices
        self._recording, self._chosen = recording, Settings.load(**options)
        Models.load(self._chosen.models)  # so that it cannot fail when the input is over
        self._settings = self._chosen.for_live()
        models = Models.load(self._settings.models)
        with using_threads(1):
            clips = enrolled.read(Path(voices)) if voices else {}
            self._enrolled = {
                name: enrolled_embedding(name, own, self._settings, models)
                for name, own in clips.items()
            }

        steps = int(round(latency / STEP_SECONDS, 6))
        hop = min(steps // 2, LONGEST_HOP)
        self._block, self._ahead = int(round(hop * STEP_SECONDS * self._rate, 6)), steps - hop
        self._mixer, self._spool = Mixer(self._rate, RATE), Spool() if offline else None
        self._window, self._tracker = Window(self._settings, models), Tracker(self._settings)
        self._waiting: list[Floats] = []
        self._spare = self._heard = 0  # samples that are waiting, and that were passed on
        self._names: dict[int, str] = {}
        self._turns: list[Turn] = []
        self._result: Diarization | None = None
        self._ended = False
        self.talking: str | None = None  # at the last moment that is final

    def feed(self, samples: ArrayLike) -> list[Turn]:
        """The turns that became final. Samples are as for `diarize`, and may be any number."""
        if self._ended:
            raise DiarkitError("the input has ended already")
        turns = []
        for block in Audio.from_samples(samples, self._rate).blocks():
            if self._waiting and block.shape[1] != self._waiting[0].shape[1]:
                raise DiarkitError("the number of channels has changed")
            self._waiting.append(block)
            self._spare += len(block)
            # Blocks of one size make the result the same however the input is cut.
            while self._spare >= self._block:
                whole, rest = np.split(np.vstack(self._waiting), [self._block])
                self._waiting, self._spare = [rest], len(rest)
                turns += self._hear(whole)
        return turns

    def flush(self) -> list[Turn]:
        """End the input, and return the last turns."""
        ended, self._ended = self._ended, True
        return [] if ended or not self._waiting else self._hear(np.vstack(self._waiting))

    def finish(self) -> Diarization:
        """End the input, and return the whole result. Without `offline`, that is the live turns."""
        self.flush()
        if self._spool and (audio := self._spool.audio()):
            found = api.diarize(audio, settings=self._chosen, voices=self._voices)
            self._result = replace(found, recording=self._recording)
            self._spool.close()
        return self._result or Diarization(self._recording, self._turns)

    def _hear(self, block: Floats) -> list[Turn]:
        samples = self._mixer.feed(block, last=self._ended)
        self._heard += len(block)
        self._window.add(samples)
        if self._spool:
            self._spool.add(samples)
        seconds, first = self._heard / self._rate, self._window.steps
        due = int(np.ceil(round(seconds / STEP_SECONDS, 6))) - (0 if self._ended else self._ahead)
        with using_threads(1):
            if not (settled := self._window.settle(due)):
                return []
            starts, ends, labels = runs(self._tracker.decide(*settled))
        self._identify()
        times = (first + np.c_[starts, ends]) * STEP_SECONDS
        times = times.round(3).clip(max=int(seconds * 1000) / 1000)
        turns = [
            Turn(start, end, self._names.get(label, f"speaker_{label + 1}"))
            for (start, end), label in zip(times.tolist(), labels.tolist(), strict=True)
            if label != NOBODY and end > start
        ]
        self.talking = turns[-1].speaker if turns and labels[-1] != NOBODY else None
        for turn in turns:
            last = self._turns[-1] if self._turns else None
            if last and (last.end, last.speaker) == (turn.start, turn.speaker):
                self._turns[-1] = replace(last, end=turn.end)
            else:
                self._turns.append(turn)
        return turns

    def _identify(self) -> None:
        for label, embedding in self._tracker.embeddings.items():
            if self._enrolled and label not in self._names:
                cosines = np.array(list(self._enrolled.values())) @ embedding
                if recognised(cosines[None], self._settings.names)[0]:
                    self._names[label] = list(self._enrolled)[cosines.argmax()]
