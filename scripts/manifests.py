"""Manifests, the input of training, tuning and the benchmark. They follow NeMo's for diarization:

    {"audio_filepath": "a.wav", "rttm_filepath": "a.rttm", "uem_filepath": null}

There is a line for each recording, and paths start from the manifest's folder. To make one:

    python scripts/manifests.py AUDIO_FOLDER [--rttm FOLDER] [--uem FOLDER] > set.jsonl
"""

import argparse
import json
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import diarkit

KEYS = ("audio_filepath", "rttm_filepath", "uem_filepath")


class Recording(NamedTuple):
    audio: Path
    rttm: Path | None = None  # None where nobody speaks
    uem: Path | None = None

    @property
    def reference(self) -> diarkit.Diarization:
        return diarkit.read(self.rttm) if self.rttm else diarkit.Diarization(self.audio.stem)


def read(manifest: Path) -> list[Recording]:
    recordings = []
    for entry in map(json.loads, filter(str.strip, manifest.read_text("utf-8-sig").splitlines())):
        if entry.get("offset"):
            raise SystemExit(f"{manifest}: has an offset; give whole recordings, and a UEM file")
        recordings.append(Recording(*(entry.get(k) and manifest.parent / entry[k] for k in KEYS)))
    return recordings


def dumps(recordings: Iterable[Recording]) -> str:
    paths = ([path and str(path.absolute()) for path in recording] for recording in recordings)
    return "".join(json.dumps(dict(zip(KEYS, own, strict=True))) + "\n" for own in paths)


def find(folder: Path, rttms: Path | None = None, uems: Path | None = None) -> list[Recording]:
    """The audio below a folder, each with the files that are named like it up to its first dot."""
    from diarkit.tasks.collection.search import find_recordings

    def companion(audio: Path, home: Path | None, suffix: str) -> Path | None:
        names = (audio.stem, audio.name.partition(".")[0])  # AMI has ES2004a.Mix-Headset.wav
        return next(
            filter(Path.exists, ((home or audio.parent) / (n + suffix) for n in names)), None
        )

    return [
        Recording(audio, companion(audio, rttms, ".rttm"), companion(audio, uems, ".uem"))
        for audio in find_recordings([folder]).recordings
    ]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("audio", type=Path)
    parser.add_argument("--rttm", type=Path, help="by default, beside each recording")
    parser.add_argument("--uem", type=Path, help="the same")
    given = parser.parse_args()
    print(dumps(find(given.audio, given.rttm, given.uem)), end="")
