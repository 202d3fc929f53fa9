"""What `--link` knows of the people in a folder of results.

It is a hidden file there, readable by its owner alone, with a line of JSON for each recording.
"""

import os
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import Literal

import msgspec
import numpy as np

from diarkit.config.settings import Settings
from diarkit.core.embeddings import Embeddings
from diarkit.errors import DiarkitError, listing
from diarkit.tasks.collection import ledger
from diarkit.tasks.linking import Linker

NAME = ".diarkit-people.jsonl"
STORED = np.dtype("<f2")


class Line(msgspec.Struct):
    version: Literal[1]
    recording: str
    model: str
    labels: list[str]
    seconds: list[float]
    vectors: bytes

    def embeddings(self) -> Embeddings:
        rows = len(self.labels)
        vectors = np.frombuffer(self.vectors, STORED).reshape(rows, -1 if self.vectors else 0)
        times, seconds = np.zeros(rows), np.array(self.seconds)
        names = [self.recording] * rows, self.labels
        return Embeddings(self.model, *names, times, times, seconds, vectors.astype(np.float32))


class People:
    def __init__(
        self, folder: Path, settings: Settings, model: str, redone: Collection[str]
    ) -> None:
        """`redone` are the recordings of this run. Any others there must be linked already."""
        self._path, self._linker = folder / NAME, Linker(settings)
        lines = self._read()
        linked = {name for name, line in lines.items() if line.model == model}
        if apart := {entry.recording for entry in ledger.read(folder)} - linked - set(redone):
            cause = "with another voice model" if apart & lines.keys() else "without --link"
            raise DiarkitError(
                f"{folder}: has results made {cause} ({listing(sorted(apart), 3)});"
                " do them again with --overwrite, or choose another folder"
            )
        for line in lines.values():
            if line.model != model:  # its labels are not given out again
                line = Line(1, line.recording, model, line.labels, [0] * len(line.labels), b"")
            self._linker.remember(line.embeddings(), line.labels)

    def link(self, recording: str, speakers: Embeddings) -> dict[str, str]:
        vectors = speakers.vectors.astype(STORED)  # so that later runs decide as this one would
        labels = self._linker(replace(speakers, vectors=vectors.astype(np.float32)))
        seconds = speakers.seconds.tolist()
        line = Line(1, recording, speakers.model, [*labels.values()], seconds, vectors.tobytes())
        # Starting with a new line keeps it apart from one that a full disk cut short.
        with open(self._path, "ab", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
            file.write(b"\n" + msgspec.json.encode(line))
        return labels

    def _read(self) -> dict[str, Line]:
        lines = {}
        for text in self._path.read_bytes().splitlines() if self._path.exists() else []:
            try:
                line = msgspec.json.decode(text, type=Line)
            except msgspec.ValidationError as error:
                raise DiarkitError(f"{self._path}: is damaged, or from a later release") from error
            except msgspec.DecodeError:
                continue
            lines[line.recording] = line
        return lines
