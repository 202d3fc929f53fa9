"""Gathering the recordings of each side, and deciding which are scored against which."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from numpy.typing import ArrayLike

from diarkit.core.intervals import Spans, turn_spans, union
from diarkit.core.turns import Diarization
from diarkit.errors import DiarkitError, listing, warn
from diarkit.formats import SUFFIXES, input_format, read_all, recording_id, rttm, uem
from diarkit.formats.folder import read_folder
from diarkit.formats.names import one_spelling
from diarkit.runtime.files import PathLike

Source = Diarization | PathLike | Iterable[Diarization | PathLike]
Regions = PathLike | Mapping[str, ArrayLike]
Annotation = tuple[Diarization, Spans]  # with RTTM's NOSCORE records

NO_TIME = union([])


@dataclass
class Corpus:
    recordings: dict[str, Diarization] = field(default_factory=dict)
    excluded: dict[str, Spans] = field(default_factory=dict)

    def __getitem__(self, name: str) -> Diarization:
        return self.recordings.get(name, Diarization(name))

    def add(self, source: Source) -> "Corpus":
        if isinstance(source, Diarization):
            self._keep(source.recording, (source, NO_TIME), "the turns given")
        elif not isinstance(source, str | os.PathLike):
            for item in source:
                self.add(item)
        elif (path := Path(source)).is_dir():
            # An empty file in a folder stands for a recording in which nobody talks.
            silent = {"": (Diarization(""), NO_TIME)}
            for found in read_folder(path, SUFFIXES, lambda file: _read(file) or silent):
                self._keep(*found)
        else:
            for name, annotation in _read(path).items():
                self._keep(name or recording_id(path), annotation, path)
        return self

    def _keep(self, name: str, annotation: Annotation, origin: PathLike) -> None:
        if name in self.recordings:
            raise DiarkitError(f"{origin}: recording {name} is given twice")
        self.recordings[name], self.excluded[name] = annotation


def _read(path: Path) -> dict[str, Annotation]:
    if input_format(path) not in ("rttm", None):
        return {name: (turns, NO_TIME) for name, turns in read_all(path).items()}
    found = rttm.read_types(path)
    excluded = {name: turn_spans(marks) for name, marks in found["NOSCORE"].items()}
    return {
        name: (one_spelling(turns), excluded.get(name, NO_TIME))
        for name, turns in found["SPEAKER"].items()
    }


def read_regions(source: Regions) -> dict[str, Spans]:
    if isinstance(source, Mapping):
        return {name: union(spans) for name, spans in source.items()}
    if not (path := Path(source)).is_dir():
        return uem.read(path)
    regions: dict[str, Spans] = {}
    for name, spans, _ in read_folder(path, [".uem"], uem.read):
        regions[name] = union([*regions.get(name, ()), *spans])
    return regions


def pair_up(reference: Corpus, hypothesis: Corpus, regions: dict[str, Spans] | None) -> list[str]:
    """The ids to score. A lone hypothesis takes the id of a lone reference."""
    ours, theirs = reference.recordings, hypothesis.recordings
    if ours and theirs and not ours.keys() & theirs.keys():
        if len(ours) > 1 or len(theirs) > 1:
            raise DiarkitError(
                f"no recording in common: the reference has {listing(ours)}"
                f" and the hypothesis has {listing(theirs)}"
            )
        (name,), (other,) = ours, theirs
        warn(f"the ids differ: scoring {other} against {name}")
        theirs[name] = theirs.pop(other)
        if regions and other in regions:
            regions.setdefault(name, regions[other])

    known = ours.keys() | theirs.keys()
    chosen = set(ours or theirs) if regions is None else known & regions.keys()
    if known and not chosen:
        raise DiarkitError(f"the UEM has no region for {listing(sorted(known))}")
    for problem, names in {
        f"not in the {'reference' if regions is None else 'UEM'}, so not scored": known - chosen,
        "not in the reference, so all false alarm": chosen - ours.keys(),
        "not in the hypothesis, so all missed": chosen - theirs.keys(),
    }.items():
        if names:
            warn(f"{problem}: {listing(sorted(names))}")
    return sorted(chosen)
