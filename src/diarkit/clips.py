"""Cutting a recording into one WAV file per speaker or per turn, in one pass over the audio."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from itertools import count
from pathlib import Path

import numpy as np
import soundfile

from diarkit import formats
from diarkit.audio import Audio
from diarkit.errors import DiarkitError, warn
from diarkit.files import PathLike, check_output, replacing
from diarkit.frames import Floats
from diarkit.intervals import Spans, as_spans, speaker_spans
from diarkit.turns import Diarization, Seconds

SUBTYPES: dict[int | None, str] = {8: "PCM_16", 16: "PCM_16", 24: "PCM_24"}  # otherwise floats
MAX_WAV_SAMPLES = 10**9  # a WAV ends at 4 GiB; RF64 goes on
MAX_NAME_BYTES = 100
END_TOLERANCE: Seconds = 0.5


def split(
    turns: Diarization | PathLike,
    audio: Audio | PathLike,
    folder: PathLike,
    *,
    per_turn: bool = False,
    recording: str | None = None,
) -> list[Path]:
    """Write each speaker's speech, or each turn, to a WAV file in `folder`. Return the paths.

    `recording` picks from a file of several; by default it is the one named like the audio.
    """
    audio = audio if isinstance(audio, Audio) else Audio.open(audio)
    inputs = [audio.path] if audio.path else []
    if not isinstance(turns, Diarization):
        inputs.append(Path(turns))
        turns = formats.read(turns, recording or audio.recording)
    if Path(folder).exists() and not Path(folder).is_dir():
        raise DiarkitError(f"{folder}: is a file; give a folder")
    clips = {Path(folder, name): spans for name, spans in _plan(turns, per_turn).items()}
    if not clips:
        warn("there are no turns, so no files were written")
        return []
    for path in clips:
        check_output(path, inputs)
    return _write(clips, audio)


def _plan(diarization: Diarization, per_turn: bool) -> dict[str, Spans]:
    """Each file's name, and the stretches of audio that go into it."""
    prefix, names = _safe(diarization.recording), _distinct_names(diarization.speakers)
    if not per_turn:
        by_speaker = speaker_spans(diarization).items()
        return {f"{prefix}-{names[speaker]}.wav": spans for speaker, spans in by_speaker}
    width = len(str(len(diarization.turns)))
    return {
        f"{prefix}-{number:0{width}}-{names[turn.speaker]}.wav": as_spans([turn.start, turn.end])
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
    """Safe names that differ even on a file system that ignores case."""
    names, taken = {}, set()
    for speaker in speakers:
        safe = _safe(speaker)
        choices = (safe if number == 1 else f"{safe}.{number}" for number in count(1))
        names[speaker] = next(name for name in choices if name.upper().casefold() not in taken)
        taken.add(names[speaker].upper().casefold())
    return names


def _write(clips: dict[Path, Spans], audio: Audio) -> list[Path]:
    """No file takes its place until all the audio has been read."""
    drafts: dict[Path, Path] = {}
    with ExitStack() as stack:
        for path, samples in _pieces(clips, audio):
            try:
                if path not in drafts:
                    drafts[path] = stack.enter_context(replacing(path))
                    _create(drafts[path], audio, np.diff(clips[path]).sum())
                # Reopened each time, as there may be more speakers than files that can be open.
                with soundfile.SoundFile(drafts[path], "r+") as sound:
                    sound.seek(0, soundfile.SEEK_END)
                    sound.write(samples)
            except soundfile.SoundFileError as error:
                raise DiarkitError(f"{path}: cannot write; is the disk full?") from error
    if not drafts:
        raise DiarkitError(f"{audio}: holds none of the turns; do they belong to other audio?")
    return [path for path in clips if path in drafts]


def _create(path: Path, audio: Audio, seconds: Seconds) -> None:
    format = "WAV" if seconds * audio.rate * audio.channels < MAX_WAV_SAMPLES else "RF64"
    subtype = SUBTYPES.get(audio.bits, "FLOAT")
    soundfile.write(path, np.zeros((0, audio.channels)), audio.rate, subtype, format=format)


def _pieces(clips: dict[Path, Spans], audio: Audio) -> Iterator[tuple[Path, Floats]]:
    """The samples of every clip, in the order in which they are decoded."""
    owners = [path for path, spans in clips.items() for _ in spans]
    starts, ends = np.rint(np.vstack(list(clips.values())) * audio.rate).astype(np.int64).T
    at = 0
    for block in audio.blocks():
        for index in np.flatnonzero((starts < at + len(block)) & (ends > starts.clip(at))):
            yield owners[index], block[max(0, starts[index] - at) : ends[index] - at]
        at += len(block)
    if (starts < at).any() and ends.max() > at + END_TOLERANCE * audio.rate:
        warn(f"{audio}: ends at {at / audio.rate:.1f} s, but the turns go on after that")
