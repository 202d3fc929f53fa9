"""A list of clips, as NeMo reads it: a line of JSON for each."""

import json
import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import soundfile

from diarkit.core.turns import person
from diarkit.runtime.files import write_text
from diarkit.tasks.clips.writing import Clip


def add_to(manifest: Path, clips: Iterable[tuple[str, Clip]]) -> None:
    """Clips come with their recordings. An earlier run's stay listed for as long as they exist."""
    entries = {}
    for line in manifest.read_bytes().splitlines() if manifest.is_file() else []:
        with suppress(ValueError, TypeError, KeyError):
            entry = json.loads(line)
            if (manifest.parent / entry["audio_filepath"]).exists():
                entries[entry["audio_filepath"]] = entry
    for recording, clip in clips:
        name = Path(os.path.relpath(clip.path, manifest.parent)).as_posix()
        entries[name] = {
            "audio_filepath": name,
            "duration": round(soundfile.info(clip.path).duration, 6),
            "label": person(recording, clip.speaker),
            "text": "",
            "recording": recording,
            "recording_start": round(float(clip.spans[0, 0]), 3),
        }
    write_text(manifest, "".join(json.dumps(entry) + "\n" for entry in entries.values()))
