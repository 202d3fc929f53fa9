"""Writing all of a recording's clips in one pass over its audio."""

from collections.abc import Iterator
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

import numpy as np
import soundfile

from diarkit.audio import Audio
from diarkit.core.arrays import Floats
from diarkit.core.intervals import Spans
from diarkit.core.turns import Diarization
from diarkit.errors import DiarkitError
from diarkit.formats.belonging import check_length
from diarkit.runtime.files import replacing

SUBTYPES: dict[int | None, str] = {8: "PCM_16", 16: "PCM_16", 24: "PCM_24"}  # otherwise floats
MAX_WAV_SAMPLES = 10**9  # a WAV ends at 4 GiB; RF64 goes on
MAX_FLAC_CHANNELS, MAX_FLAC_RATE = 8, 655_350
MARK = "Cut by diarkit from "  # starts each clip's comment, so that a later run knows its own


class Clip(NamedTuple):
    path: Path
    speaker: str
    spans: Spans


def mark(recording: str) -> str:
    return MARK + quote(recording, errors="surrogatepass")


def mark_of(path: Path) -> str:
    with suppress(soundfile.SoundFileError, UnicodeError), soundfile.SoundFile(path) as sound:
        return sound.comment if sound.comment.startswith(MARK) else ""
    return ""


def write(clips: list[Clip], audio: Audio, turns: Diarization, overwrite: bool) -> list[Clip]:
    """No file takes its place until all the audio has been read. Returns those that have sound."""
    flac = clips[0].path.suffix == ".flac"
    if flac and (audio.channels > MAX_FLAC_CHANNELS or audio.rate > MAX_FLAC_RATE):
        raise DiarkitError(f"{audio}: has more channels or samples than FLAC can hold")
    subtype = SUBTYPES.get(audio.bits, "PCM_24" if flac else "FLOAT")
    drafts: dict[Path, Path] = {}
    with ExitStack() as stack:
        try:
            for (path, _, spans), samples in _excerpts(clips, audio, turns):
                if path not in drafts:
                    drafts[path] = stack.enter_context(replacing(path, overwrite))
                    size = np.diff(spans).sum() * audio.rate * audio.channels
                    format = "WAV" if size < MAX_WAV_SAMPLES else "RF64"
                    soundfile.write(drafts[path], samples[:0], audio.rate, subtype, format=format)
                # Reopened each time, as there may be more speakers than files that can be open.
                with soundfile.SoundFile(drafts[path], "r+") as sound:
                    sound.seek(0, soundfile.SEEK_END)
                    sound.write(samples)
            for path in drafts:  # last, as libsndfile adds neither to FLAC nor after a comment
                (_as_flac if flac else _as_wav)(drafts[path], mark(turns.recording))
        except soundfile.SoundFileError as error:
            raise DiarkitError(f"{path}: cannot write; is the disk full?") from error
    if not drafts:
        raise DiarkitError(f"{audio}: holds none of the turns; do they belong to other audio?")
    return [clip for clip in clips if clip.path in drafts]


def _as_wav(draft: Path, comment: str) -> None:
    with soundfile.SoundFile(draft, "r+") as sound:
        sound.comment = comment


def _as_flac(draft: Path, comment: str) -> None:
    with replacing(draft) as packed, soundfile.SoundFile(draft) as wav:
        shape = wav.samplerate, wav.channels, wav.subtype
        with soundfile.SoundFile(packed, "w", *shape, format="FLAC") as flac:
            flac.comment = comment
            for block in wav.blocks(wav.samplerate, dtype="int32"):
                flac.write(block)


def _excerpts(clips: list[Clip], audio: Audio, turns: Diarization) -> Iterator[tuple[Clip, Floats]]:
    """The samples of every clip, in the order in which they are decoded."""
    owners = [clip for clip in clips for _ in clip.spans]
    starts, ends = np.rint(np.vstack([c.spans for c in clips]) * audio.rate).astype(np.int64).T
    at = 0
    for block in audio.blocks():
        for index in np.flatnonzero((starts < at + len(block)) & (ends > starts.clip(at))):
            yield owners[index], block[max(0, starts[index] - at) : ends[index] - at]
        at += len(block)
    check_length(turns, audio, at / audio.rate)
