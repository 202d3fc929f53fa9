"""PCM, FLAC and the like, through soundfile, which is quick to import and to read.

It gets only what it reads correctly: it misreads MP3 in blocks, and believes every header.
"""

import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import soundfile

from diarkit.audio.parts import Part
from diarkit.audio.source import BLOCK_SECONDS, Source, to_floats, warn_damaged
from diarkit.core.arrays import Floats

MAGIC = (b"RIFF", b"RIFX", b"RF64", b"riff", b"FORM", b"fLaC", b"NIST", b".snd", b"caff")
BITS = dict.fromkeys(["PCM_S8", "PCM_U8", "PCM_16", "ULAW", "ALAW"], 16) | {
    "PCM_24": 24,
    "PCM_32": 32,
    "FLOAT": None,
    "DOUBLE": None,
}
UNKNOWN_FRAMES = 2**63 - 1
PLACEHOLDER_SIZES = (range(2**31 - 2**16, 2**31 + 2**16), range(2**32 - 2**16, 2**32))


def probe(path: Path) -> Source | None:
    """None for a file that is better left to PyAV."""
    with path.open("rb") as file:
        head = file.read(1024)
    if not head.startswith(MAGIC):
        return None
    try:
        sound = soundfile.SoundFile(path.absolute())  # a bare "-" would be standard input
    except (soundfile.SoundFileError, TypeError, UnicodeError):  # the last two: *.raw, odd names
        return None
    with sound:
        if sound.subtype not in BITS or sound.frames in (0, UNKNOWN_FRAMES):
            return None
        read = partial(_read, path, _is_truncated(sound, head))
        seconds = sound.frames / sound.samplerate
        return Source(sound.samplerate, sound.channels, seconds, BITS[sound.subtype], read)


def _is_truncated(sound: soundfile.SoundFile, head: bytes) -> bool:
    """libsndfile quietly shortens `frames` to fit the file, and says so only in its log."""
    if count := re.search(rb"\nsample_count -i (\d+)", head):  # SPHERE logs nothing
        return bool(int(count[1]) > sound.frames)
    sizes = re.findall(r"(?im)^ *(?:riff|data|ssnd).*: (\d+) \(should be (\d+)\)", sound.extra_info)
    return any(
        int(stated) > int(real) + 64 and not any(int(stated) in r for r in PLACEHOLDER_SIZES)
        for stated, real in sizes
    )


def _read(path: Path, truncated: bool) -> Iterator[Floats]:
    count = 0
    try:
        with soundfile.SoundFile(path.absolute()) as sound:
            # numpy turns 16-bit integers into floats faster than libsndfile does
            dtype = "int16" if BITS[sound.subtype] == 16 else "float32"
            size = BLOCK_SECONDS * sound.samplerate
            while len(block := sound.read(size, dtype, always_2d=True)):
                count += len(block)
                yield to_floats(block) if dtype == "int16" else block
            if truncated or count < sound.frames:
                warn_damaged(path, count / sound.samplerate)
    except soundfile.SoundFileError:
        from diarkit.audio import media

        # libsndfile gives up at the first damaged FLAC frame; FFmpeg reads on
        for block in media.read(Part(path), damaged=True):
            if count < len(block):
                yield block[count:]
            count = max(0, count - len(block))
