"""Gathering the recordings of each side, and deciding which are scored against which."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from numpy.typing import ArrayLike

from diarkit.errors import DiarkitError, warn
from diarkit.files import PathLike
from diarkit.formats import FORMATS, input_format, listing, read_all, recording_id, rttm, uem
from diarkit.intervals import Spans, turn_spans, union
from diarkit.turns import Diarization

Source = Diarization | PathLike | Iterable[Diarization | PathLike]
Regions = PathLike | Mapping[str, ArrayLike]


@dataclass
class Corpus:
    recordings: dict[str, Diarization] = field(default_factory=dict)
    excluded: dict[str, Spans] = field(default_factory=dict)  # RTTM's NOSCORE records

    def __getitem__(self, name: str) -> Diarization:
        return self.recordings.get(name, Diarization(name))

    def add(self, source: Source) -> "Corpus":
        if isinstance(source, Diarization):
            self._keep([source], "the turns given")
        elif not isinstance(source, str | os.PathLike):
            for item in source:
                self.add(item)
        elif Path(source).is_dir():
            suffixes = [about.suffix for about in FORMATS.values() if about.readable]
            for path in _files_in(Path(source), suffixes):
                # An empty file in a folder stands for a recording in which nobody talks.
                self._keep(self._read(path) or [Diarization(recording_id(path))], path)
        else:
            self._keep(self._read(Path(source)), source)
        return self

    def _read(self, path: Path) -> list[Diarization]:
        if input_format(path) not in ("rttm", None):
            return list(read_all(path).values())
        found = rttm.read_types(path)
        self.excluded |= {name: turn_spans(marks) for name, marks in found["NOSCORE"].items()}
        return list(found["SPEAKER"].values())

    def _keep(self, diarizations: Iterable[Diarization], origin: PathLike) -> None:
        for diarization in diarizations:
            if diarization.recording in self.recordings:
                raise DiarkitError(f"{origin}: recording {diarization.recording} is given twice")
            self.recordings[diarization.recording] = diarization


def read_regions(source: Regions) -> dict[str, Spans]:
    if isinstance(source, Mapping):
        return {name: union(spans) for name, spans in source.items()}
    regions: dict[str, Spans] = {}
    for path in _files_in(Path(source), [".uem"]) if Path(source).is_dir() else [Path(source)]:
        for name, spans in uem.read(path).items():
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


def _files_in(folder: Path, suffixes: list[str]) -> list[Path]:
    """The files of the first kind that the folder holds, so that conversions don't count twice."""
    visible = sorted(path for path in folder.iterdir() if not path.name.startswith("."))
    for suffix in suffixes:
        if paths := [path for path in visible if path.suffix.lower() == suffix.lower()]:
            return paths
    raise DiarkitError(f"{folder}: holds no file ending in {', '.join(suffixes)}")
