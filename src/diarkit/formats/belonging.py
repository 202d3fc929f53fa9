"""Finding a recording's own turns in a file or folder, and refusing another recording's."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from diarkit import formats
from diarkit.core.turns import Diarization, Seconds, Turn
from diarkit.errors import DiarkitError, warn
from diarkit.formats import pick, uem
from diarkit.formats.folder import read_folder
from diarkit.formats.names import as_id, recording_id, recording_ids
from diarkit.runtime.files import PathLike

OVERHANG = 2.0  # seconds by which another system's last turn may outlast the audio


def turns_of(
    turns: Diarization | PathLike,
    audio: Path | None,
    recording: str | None = None,
    *,
    any_lone: bool = False,
    quiet: bool = False,
) -> Diarization:
    """The turns called `recording`, or else those that are named like `audio`.

    With `any_lone`, a file of one recording is taken whatever its id: with a warning, or `quiet`.
    """
    if isinstance(turns, Diarization):
        return turns
    if (path := Path(turns)).is_dir() and (recording or audio):
        ids = [as_id(recording)] if recording else recording_ids(audio or path)
        files = {own.recording: (own, file) for own, file in all_turns(path, strict=True)}
        found = pick({name: own for name, (own, _) in files.items()}, ids, path)
        return on_clock_of(audio, found, files[found.recording][1])
    if recording is not None or audio is None:
        return formats.read(turns, recording)
    return _own(formats.read_all(path, audio.name), path, audio, any_lone, quiet)


def all_turns(path: Path, strict: bool = False) -> list[tuple[Diarization, Path]]:
    """Every recording in a file or folder, with its file. An empty file is a silent recording."""
    return _all(path, formats.SUFFIXES, formats.read_all, strict)


def on_clock_of(audio: Path | None, turns: Diarization, file: Path) -> Diarization:
    """Each of an ELAN file's linked media has its own time origin."""
    if audio is None or formats.input_format(file) != "elan":
        return turns
    return _called(turns.recording, formats.read_all(file, audio.name)[""])


def speech_of(path: Path, audio: Path | None) -> Diarization:
    """The regions of `audio` in a file or folder of turns or UEM."""
    if path.is_dir():
        return pick(all_speech(path), recording_ids(audio or Path("audio")), path)
    found = _regions(path, audio.name if audio else "")
    return _own(found, path, audio or Path("audio"), any_lone=audio is None, quiet=audio is None)


def all_speech(path: Path) -> dict[str, Diarization]:
    """Every recording's regions. A file that names no recording is that of its own name."""
    found: dict[str, Diarization] = {}
    for turns, file in _all(path, [*formats.SUFFIXES, ".uem"], _regions, strict=True):
        if found.setdefault(turns.recording, turns) is not turns:
            raise DiarkitError(f"{file}: recording {turns.recording} is given twice")
    return found


def check_length(turns: Diarization, audio: object, duration: Seconds) -> None:
    last = max((turn.end for turn in turns.turns), default=0)
    if last > duration + OVERHANG:
        raise DiarkitError(
            f"the turns of {turns.recording} run to {last:.1f} s but {audio} ends at "
            f"{duration:.1f} s: they belong to other audio"
        )


def _all(
    path: Path, suffixes: list[str], read: Callable[[Path], dict[str, Diarization]], strict: bool
) -> list[tuple[Diarization, Path]]:
    def or_silence(file: Path) -> dict[str, Diarization]:
        return read(file) or {"": Diarization("")}

    if path.is_dir():
        found = list(read_folder(path, suffixes, or_silence, strict))
    else:
        found = [(name or recording_id(path), own, path) for name, own in or_silence(path).items()]
    return [(_called(name, own), file) for name, own, file in found]


def _called(name: str, turns: Diarization) -> Diarization:
    return turns if turns.recording == name else replace(turns, recording=name)


def _own(
    found: dict[str, Diarization], path: Path, audio: Path, any_lone: bool, quiet: bool
) -> Diarization:
    ids = recording_ids(audio)
    if not found:
        return Diarization(recording_id(audio))
    if len(found) > 1 or found.keys() & ids:
        return pick(found, ids, path)
    ((stated, turns),) = found.items()
    # Other systems write ids such as "waveform", but name the file after the audio.
    named_alike = recording_id(path) in ids and "/" not in stated
    if stated and not (any_lone or named_alike):
        raise DiarkitError(
            f"{path}: is of recording {stated}, not of {audio}; if they do belong together,"
            f" call it {audio.stem}{path.suffix}"
        )
    name = stated or recording_id(path)
    if name not in ids and not quiet:
        warn(f"taking the turns of {name} to be those of {audio}")
    return Diarization(name, turns.turns)


def _regions(path: Path, media: str = "") -> dict[str, Diarization]:
    if path.suffix.lower() != ".uem":
        return formats.read_all(path, media)
    return {
        name: Diarization(name, (Turn(start, end, "") for start, end in spans.tolist()))
        for name, spans in uem.read(path).items()
    }
