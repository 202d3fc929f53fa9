"""Folders of turns, and of the audio or transcripts that go with them, paired by recording."""

import os
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from diarkit.core.turns import Diarization
from diarkit.errors import DiarkitError, attempting, fail, listing
from diarkit.formats import transcripts
from diarkit.formats.belonging import all_turns, on_clock_of, turns_of
from diarkit.formats.names import distinct, recording_id, recording_ids, safe_name
from diarkit.runtime.files import PathLike
from diarkit.runtime.folders import walk

if TYPE_CHECKING:
    from diarkit.audio import Audio

T = TypeVar("T")
Companions = dict[Path, Path]  # files, and their names below the folder


@dataclass(frozen=True)
class Pair:
    turns: Diarization
    path: Path  # of the audio or the transcript, or else of the turns
    name: str  # for what is made of them: a path below a folder, without a suffix


def is_folder(given: object) -> bool:
    return isinstance(given, str | os.PathLike) and Path(given).is_dir()


def alone(turns: Path) -> list[Pair]:
    found = all_turns(turns)
    sharing = Counter(file for _, file in found)

    def name(own: Diarization, file: Path) -> Path:
        below = file.relative_to(turns)
        return below.with_name(safe_name(own.recording) if sharing[file] > 1 else below.stem)

    return _named([Pair(own, file, name(own, file).as_posix()) for own, file in found])


def with_audio(turns: Diarization | PathLike, folder: Path) -> list[Pair]:
    from diarkit.tasks.collection.search import find_recordings

    found = find_recordings([folder])
    for path, cause in found.unreadable.items():
        fail(path, cause)
    return _paired(turns, found.recordings)


def with_transcripts(turns: Diarization | PathLike, folder: Path) -> list[Pair]:
    return _paired(turns, transcripts_in(folder))


def transcripts_in(folder: Path) -> Companions:
    """Whisper writes several kinds side by side. JSON is taken first, since it has word times."""
    files = walk(folder).files
    best = {
        path.with_suffix(""): path
        for kind in transcripts.INPUTS
        for path in files
        if path.suffix.lower() == f".{kind}"
    }
    if not best:
        raise DiarkitError(f"{folder}: holds no transcripts")
    return {path: path.relative_to(folder) for path in sorted(best.values())}


def attempted(pairs: Iterable[Pair], work: Callable[[Pair], T]) -> list[T]:
    results = []
    for pair in pairs:
        with attempting(pair.path):
            results.append(work(pair))
    return results


def each_with_audio(
    turns: Diarization | PathLike,
    audio: "Audio | PathLike",
    work: Callable[[Diarization, "Audio", str], T],
    recording: str | None = None,
    track: int | None = None,
) -> list[T]:
    """The work on one recording, or on each of a folder, which is then given the pair's name."""
    from diarkit.audio import Audio

    if isinstance(audio, Audio) or not is_folder(audio):
        sound = Audio.open(audio, track)
        return [work(turns_of(turns, sound.path, recording), sound, "")]
    if recording:
        raise DiarkitError("a folder is done whole; to pick a recording, give its audio")
    pairs = with_audio(turns, Path(audio))
    return attempted(pairs, lambda pair: work(pair.turns, Audio.open(pair.path, track), pair.name))


def _paired(turns: Diarization | PathLike, companions: Companions) -> list[Pair]:
    """By the id that the turns state, or else by their file's name."""
    if isinstance(turns, Diarization):
        found = [(turns, Path(turns.recording))]
    else:
        found = [(own, file) for own, file in all_turns(Path(turns)) if file not in companions]
    ids = {name for path in companions for name in recording_ids(path)}
    sharing = Counter(file for _, file in found)
    by_id = defaultdict(list)
    for index, (own, file) in enumerate(found):
        renamed = own.recording not in ids and sharing[file] == 1
        by_id[recording_id(file) if renamed else own.recording].append(index)

    claims = defaultdict(list)
    for path in companions:
        name = next((name for name in recording_ids(path) if name in by_id), None)
        claims[name].append(path)
    for path in claims.pop(None, []):
        fail(path, "has no turns")
    pairs = []
    for name, indices in by_id.items():
        own, file = found[indices[0]]
        if name not in claims:
            fail(file, f"nothing goes with the turns of {own.recording}")
        elif len(indices) > 1 or len(claims[name]) > 1:
            rivals = listing([*claims[name], *(found[index][1] for index in indices)])
            fail(file, f"cannot tell which of these go together: {rivals}")
        else:
            (path,) = claims[name]
            own = on_clock_of(path, own, file)
            below = companions[path].with_suffix("").as_posix()
            pairs.append(Pair(replace(own, recording=name), path, below))
    return _named(sorted(pairs, key=lambda pair: pair.path))


def _named(pairs: list[Pair]) -> list[Pair]:
    names = distinct(pair.name for pair in pairs)
    return [replace(pair, name=name) for pair, name in zip(pairs, names, strict=True)]
