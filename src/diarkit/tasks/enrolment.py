"""Keep a clip of a person's speech under their name."""

import io
import unicodedata
from pathlib import Path

import numpy as np
import soundfile

from diarkit.api import diarize
from diarkit.audio import Audio
from diarkit.core.arrays import Floats
from diarkit.core.grid import RATE
from diarkit.core.intervals import Spans, covers, speaker_spans, talk_time, turn_spans, union
from diarkit.core.timing import ANONYMOUS
from diarkit.core.turns import Diarization, Seconds
from diarkit.errors import DiarkitError, listing, warn
from diarkit.formats import enrolled
from diarkit.formats.belonging import check_length, turns_of
from diarkit.formats.names import one_field, one_line
from diarkit.runtime.files import PathLike, check_outputs, locked

LEAST, MOST = 3, 60  # seconds of speech kept from one recording
ONE_PERSON = 0.7  # the main speaker's share of the speech, under which there may be two


def enroll(
    name: str,
    audio: PathLike | Audio,
    voices: PathLike,
    *,
    turns: PathLike | Diarization | None = None,
    speaker: str | None = None,
    recording: str | None = None,
    replace: bool = False,
) -> Seconds:
    """Add speech to `name` in the file `voices`, or `replace` theirs. Return how much was kept.

    All the speech in `audio` is taken, or with `turns` only what `speaker` says alone.
    """
    path, source = Path(voices), Audio.open(audio)
    check_outputs([path], [source.path, turns])
    _checked(name, _stored(path))  # before the work; the file is read again under the lock
    if turns is None:
        if speaker is not None:
            raise DiarkitError("a speaker can be chosen only together with a file of turns")
        samples = _samples(source, _all_speech(source), [])
    else:
        given = turns_of(turns, source.path, recording)
        check_length(given, source, sum(map(len, source.blocks())) / source.rate)
        samples = _samples(source, *_own_and_others(given, speaker))
    if len(samples) < LEAST * RATE or not samples.any():
        raise DiarkitError(f"{audio}: under {LEAST} s of speech is too little; 30 s is best")

    clip = io.BytesIO()
    soundfile.write(clip, samples * (0.9 / np.abs(samples).max()), RATE, format="FLAC")
    with locked(path):
        people = _stored(path)
        name = _checked(name, people)
        clips = [*([] if replace else people.get(name, [])), clip.getvalue()]
        enrolled.write(people | {name: list(dict.fromkeys(clips))}, path)
    return len(samples) / RATE


def _stored(path: Path) -> enrolled.Enrolled:
    return enrolled.read(path) if path.exists() else {}


def _checked(name: str, people: enrolled.Enrolled) -> str:
    """The name as it is stored. Names that RTTM cannot tell apart are one person."""
    if not name.strip() or ANONYMOUS.fullmatch(one_field(name)) or not name.isprintable():
        raise DiarkitError(f"{name!r} cannot be a name")
    name = one_line(unicodedata.normalize("NFC", name))
    return next((known for known in people if one_field(known) == one_field(name)), name)


def _all_speech(audio: Audio) -> Spans:
    found = diarize(audio)
    talk = talk_time(found).values()
    if max(talk, default=0) < ONE_PERSON * sum(talk):
        warn(f"{audio}: may hold several people; if so, pick one with --rttm and --speaker")
    return turn_spans(found)


def _own_and_others(turns: Diarization, speaker: str | None) -> tuple[Spans, list[Spans]]:
    spans = {one_field(name): own for name, own in speaker_spans(turns).items()}
    chosen = next(iter(spans)) if speaker is None and len(spans) == 1 else one_field(speaker or "")
    if chosen not in spans:
        choices = listing(spans, most=20) or "there are none"
        raise DiarkitError(f"choose one of the speakers of {turns.recording}: {choices}")
    return spans.pop(chosen), list(spans.values())


def _samples(audio: Audio, own: Spans, others: list[Spans]) -> Floats:
    crowded = union(np.concatenate([own[:0], *others]))
    kept, start = [np.zeros(0, np.float32)], 0
    for block in audio.mono():
        times = np.arange(start, start := start + len(block)) / RATE
        kept.append(block[covers(own, times) & ~covers(crowded, times)])
        if sum(map(len, kept)) >= MOST * RATE:
            break
    return np.concatenate(kept)[: MOST * RATE]
