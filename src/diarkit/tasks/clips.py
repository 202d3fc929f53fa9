"""Cutting a recording into one WAV file per speaker or per turn, in one pass over the audio."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, suppress
from itertools import count
from pathlib import Path
from urllib.parse import quote

import numpy as np
import soundfile

from diarkit.audio import Audio
from diarkit.core.arrays import Floats
from diarkit.core.intervals import Spans, as_spans, speaker_spans
from diarkit.core.turns import Diarization, Seconds
from diarkit.errors import DiarkitError, warn
from diarkit.formats.belonging import check_length, turns_of
from diarkit.formats.names import on_any_disk
from diarkit.runtime.files import PathLike, check_outputs, identity, replacing

SUBTYPES: dict[int | None, str] = {8: "PCM_16", 16: "PCM_16", 24: "PCM_24"}  # otherwise floats
MAX_WAV_SAMPLES = 10**9  # a WAV ends at 4 GiB; RF64 goes on
MAX_NAME_BYTES = 100
MARK = "Cut by diarkit from "  # starts each clip's comment, so that a later run knows its own


def split(
    turns: Diarization | PathLike,
    audio: Audio | PathLike,
    folder: PathLike,
    *,
    per_turn: bool = False,
    recording: str | None = None,
    overwrite: bool = False,
) -> list[Path]:
    """Write each speaker's speech, or each turn, to a WAV file in `folder`. Return the paths.

    `recording` picks from a file of several; by default it is the one named like the audio.
    `overwrite` replaces files of the same names, and removes the recording's other earlier clips.
    """
    audio, folder = Audio.open(audio), Path(folder)
    given = turns_of(turns, audio.path, recording)
    if folder.exists() and not folder.is_dir():
        raise DiarkitError(f"{folder}: is a file; give a folder")
    if not given.turns:
        warn("there are no turns, so no files were written")
        return []
    prefix, earlier = _own_clips(folder, given.recording)
    clips = {
        folder / f"{prefix}-{name}.wav": spans for name, spans in _plan(given, per_turn).items()
    }
    check_outputs(dict.fromkeys([*clips, *earlier]), [turns, audio.path], overwrite)
    paths = _write(clips, audio, given, overwrite)
    written = set(map(identity, paths))
    for path in earlier:
        if path.exists() and identity(path) not in written:
            path.unlink()
    return paths


def _own_clips(folder: Path, recording: str) -> tuple[str, list[Path]]:
    """How its clips' names start, which is unlike another recording's, and those already there."""
    safe, mark = _safe(recording), _mark(recording)
    alike = (p for p in folder.glob("*.wav") if on_any_disk(p.name).startswith(on_any_disk(safe)))
    marks = {path: _mark_of(path) for path in alike}
    others = {on_any_disk(path.name) for path in marks if marks[path] not in (mark, "")}
    for prefix in _numbered(safe):
        if not any(name.startswith(on_any_disk(f"{prefix}-")) for name in others):
            break
    return prefix, [path for path in marks if marks[path] == mark]


def _mark(recording: str) -> str:
    return MARK + quote(recording, errors="surrogatepass")


def _mark_of(path: Path) -> str:
    with suppress(soundfile.SoundFileError, UnicodeError), soundfile.SoundFile(path) as sound:
        return sound.comment if sound.comment.startswith(MARK) else ""
    return ""


def _plan(diarization: Diarization, per_turn: bool) -> dict[str, Spans]:
    """The end of each file's name, and the stretches of audio that go into it."""
    names = _distinct_names(diarization.speakers)
    if not per_turn:
        return {names[speaker]: spans for speaker, spans in speaker_spans(diarization).items()}
    width = len(str(len(diarization.turns)))
    return {
        f"{number:0{width}}-{names[turn.speaker]}": as_spans([turn.start, turn.end])
        for number, turn in enumerate(diarization.turns, 1)
    }


def _safe(name: str) -> str:
    """Letters, accents, digits and hyphens of any script: never a path, an option or a dot file."""
    kept = "".join(
        letter if letter == "-" or unicodedata.category(letter)[0] in "LMN" else "_"
        for letter in unicodedata.normalize("NFC", name)
    )
    short = re.sub("_+", "_", kept).encode()[:MAX_NAME_BYTES].decode(errors="ignore")
    return short.strip("_-") or "unnamed"


def _distinct_names(speakers: Iterable[str]) -> dict[str, str]:
    names, taken = {}, set()
    for speaker in speakers:
        names[speaker] = next(n for n in _numbered(_safe(speaker)) if on_any_disk(n) not in taken)
        taken.add(on_any_disk(names[speaker]))
    return names


def _numbered(name: str) -> Iterator[str]:
    return (name if number == 1 else f"{name}.{number}" for number in count(1))


def _write(
    clips: dict[Path, Spans], audio: Audio, turns: Diarization, overwrite: bool
) -> list[Path]:
    """No file takes its place until all the audio has been read."""
    drafts: dict[Path, Path] = {}
    with ExitStack() as stack:
        try:
            for path, samples in _excerpts(clips, audio, turns):
                if path not in drafts:
                    drafts[path] = stack.enter_context(replacing(path, overwrite))
                    _create(drafts[path], audio, np.diff(clips[path]).sum())
                # Reopened each time, as there may be more speakers than files that can be open.
                with soundfile.SoundFile(drafts[path], "r+") as sound:
                    sound.seek(0, soundfile.SEEK_END)
                    sound.write(samples)
            for path in drafts:  # last, as libsndfile will not add to a file with a comment
                with soundfile.SoundFile(drafts[path], "r+") as sound:
                    sound.comment = _mark(turns.recording)
        except soundfile.SoundFileError as error:
            raise DiarkitError(f"{path}: cannot write; is the disk full?") from error
    if not drafts:
        raise DiarkitError(f"{audio}: holds none of the turns; do they belong to other audio?")
    return [path for path in clips if path in drafts]


def _create(path: Path, audio: Audio, seconds: Seconds) -> None:
    format = "WAV" if seconds * audio.rate * audio.channels < MAX_WAV_SAMPLES else "RF64"
    subtype = SUBTYPES.get(audio.bits, "FLOAT")
    soundfile.write(path, np.zeros((0, audio.channels)), audio.rate, subtype, format=format)


def _excerpts(
    clips: dict[Path, Spans], audio: Audio, turns: Diarization
) -> Iterator[tuple[Path, Floats]]:
    """The samples of every clip, in the order in which they are decoded."""
    owners = [path for path, spans in clips.items() for _ in spans]
    starts, ends = np.rint(np.vstack(list(clips.values())) * audio.rate).astype(np.int64).T
    at = 0
    for block in audio.blocks():
        for index in np.flatnonzero((starts < at + len(block)) & (ends > starts.clip(at))):
            yield owners[index], block[max(0, starts[index] - at) : ends[index] - at]
        at += len(block)
    check_length(turns, audio, at / audio.rate)
