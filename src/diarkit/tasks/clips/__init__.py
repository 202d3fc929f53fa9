"""Cutting recordings into one audio file per speaker or per turn."""

from pathlib import Path
from typing import Literal

from diarkit.audio import Audio
from diarkit.core.intervals import as_spans, speaker_spans
from diarkit.core.turns import Diarization, Seconds
from diarkit.errors import DiarkitError, warn
from diarkit.formats.names import distinct, numbered, on_any_disk, safe_name
from diarkit.runtime.files import PathLike, check_outputs, identity
from diarkit.runtime.folders import files_in
from diarkit.tasks.clips.manifest import add_to
from diarkit.tasks.clips.selection import Selection
from diarkit.tasks.clips.writing import Clip, mark, mark_of, write
from diarkit.tasks.collection.pairs import each_with_audio, is_folder

FORMATS = ("wav", "flac")


def split(
    turns: Diarization | PathLike,
    audio: Audio | PathLike,
    folder: PathLike,
    *,
    per_turn: bool = False,
    recording: str | None = None,
    overwrite: bool = False,
    min_duration: Seconds = 0,
    max_duration: Seconds | None = None,
    no_overlap: bool = False,
    min_confidence: float = 0,
    rate: int | None = None,
    mono: bool = False,
    format: Literal["wav", "flac"] = "wav",
    manifest: PathLike | None = None,
    track: int | None = None,
) -> list[Path]:
    """Write each speaker's speech, or each turn, to a file in `folder`. Return the paths.

    `audio` may be a folder, whose recordings each get a subfolder. `recording` picks from a file of
    several; by default it is the one named like the audio. `overwrite` replaces files of the same
    names, and removes the recording's other earlier clips. `max_duration` cuts turns at pauses, and
    implies `per_turn`. `manifest` is a file in which to list the clips, for NeMo.
    """
    folder, inputs = Path(folder), files_in(turns, getattr(audio, "path", audio))
    selection = Selection(min_duration, max_duration, no_overlap, min_confidence)
    if format not in FORMATS:
        raise DiarkitError(f"unknown format {format!r}; choose from {', '.join(FORMATS)}")
    if folder.exists() and not folder.is_dir():
        raise DiarkitError(f"{folder}: is a file; give a folder")
    if is_folder(audio) and folder.resolve().is_relative_to(Path(str(audio)).resolve()):
        raise DiarkitError(f"{folder}: is inside {audio}, where clips would pass for recordings")
    if manifest:
        check_outputs([Path(manifest)], inputs)

    def cut(given: Diarization, sound: Audio, name: str) -> list[tuple[str, Clip]]:
        chosen, home = selection.of(given, sound), folder / name
        if not chosen.turns:
            warn(f"{sound}: there are no turns to cut, so no files were written")
            return []
        prefix, earlier = _own_clips(home, given.recording)
        clips = _plan(chosen, home / prefix, format, per_turn or bool(max_duration))
        outputs = dict.fromkeys([*(clip.path for clip in clips), *earlier])
        check_outputs(outputs, [turns, sound.path], overwrite)
        clips = write(clips, sound.converted(rate, mono), given, overwrite)
        written = {identity(clip.path) for clip in clips}
        for path in earlier:
            if path.exists() and identity(path) not in written:
                path.unlink()
        return [(given.recording, clip) for clip in clips]

    clips = [c for own in each_with_audio(turns, audio, cut, recording, track) for c in own]
    if manifest:
        add_to(Path(manifest), clips)
    return [clip.path for _, clip in clips]


def _own_clips(folder: Path, recording: str) -> tuple[str, list[Path]]:
    """How its clips' names start, which is unlike another recording's, and those already there."""
    safe, own = safe_name(recording), mark(recording)
    sounds = (path for format in FORMATS for path in folder.glob(f"*.{format}"))
    marks = {p: mark_of(p) for p in sounds if on_any_disk(p.name).startswith(on_any_disk(safe))}
    others = {on_any_disk(path.name) for path in marks if marks[path] not in (own, "")}
    for prefix in numbered(safe):
        if not any(name.startswith(on_any_disk(f"{prefix}-")) for name in others):
            break
    return prefix, [path for path in marks if marks[path] == own]


def _plan(diarization: Diarization, prefix: Path, format: str, per_turn: bool) -> list[Clip]:
    speakers, turns = diarization.speakers, diarization.turns
    names = dict(zip(speakers, distinct(map(safe_name, speakers)), strict=True))
    if not per_turn:
        spans = speaker_spans(diarization)
        return [Clip(Path(f"{prefix}-{names[who]}.{format}"), who, spans[who]) for who in speakers]
    width = len(str(len(turns)))
    return [
        Clip(
            Path(f"{prefix}-{number:0{width}}-{names[turn.speaker]}.{format}"),
            turn.speaker,
            as_spans([turn.start, turn.end]),
        )
        for number, turn in enumerate(turns, 1)
    ]
