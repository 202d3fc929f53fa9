"""Write the manifests of the sets in docs/benchmarks.md, from the project's own data.

    python scripts/prepare_sets.py DATA ASSEMBLER FOLDER

That data is not published. ASSEMBLER is the program that comes with it, and makes recordings from
its pool of voices. FOLDER takes about 1 GB for each seed.
"""

import argparse
import csv
import shutil
import subprocess
import sys
from collections import defaultdict
from itertools import groupby
from pathlib import Path

import manifests
import numpy as np
import soundfile
from manifests import Recording

import diarkit
from diarkit.core.arrays import runs
from diarkit.core.grid import FRAMES_PER_SECOND, HOP

REAL = {
    "field": ["field"],
    "story": ["story"],
    "real": ["broadcast", "call", "meeting"],
    "real-stereo": ["stereo"],
}
ASSEMBLED = ("news", "panel", "call", "monologue", "room", "stereo")
REPORTED, TUNED = range(5), (5, 6)  # seeds
ENROLLED_SECONDS = 30
LEAST_SECONDS = 90  # people with less are never enrolled


def prepare(data: Path, assembler: Path, folder: Path) -> None:
    def write(name: str, recordings: list[Recording]) -> None:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / f"{name}.jsonl").write_text(manifests.dumps(recordings))

    def assembled(pool: Path, seed: int, kinds: tuple[str, ...]) -> dict[str, list[Recording]]:
        home = folder / "audio" / f"{pool.name}{seed}"
        if not (home / "room" / "room5.rttm").exists():
            command = [sys.executable, assembler, home, "--seed", str(seed), "--pool", pool]
            subprocess.run(command, check=True)
        return {kind: manifests.find(home / kind) for kind in kinds}

    write("train", _training(data / "train", folder / "audio" / "train"))
    for name, kinds in REAL.items():
        write(name, [each for kind in kinds for each in manifests.find(data / "real" / kind)])
    for seed in (*REPORTED, *TUNED):
        for kind, recordings in assembled(data / "pool", seed, ASSEMBLED).items():
            write(f"{'tuning/' * (seed in TUNED)}{kind}.{seed}", recordings)
    write("sessions", _sessions(data / "pool", folder / "audio" / "sessions"))
    pool = _held_out(data / "pool", folder / "audio" / "held_out")
    write("names/enrolment", manifests.find(pool / "clips")[::2])
    for seed in REPORTED[:3]:
        kinds = assembled(pool, seed, ("news", "panel", "call"))
        write(f"names/mixed.{seed}", [each for own in kinds.values() for each in own])


def _training(source: Path, folder: Path) -> list[Recording]:
    """Its table of clips and its speech bits, as RTTM."""
    with (source / "voices.tsv").open() as table:
        rows = list(csv.DictReader(table, delimiter="\t"))
    recordings = manifests.find(source / "music") + manifests.find(source / "noise")
    for name, clips in groupby(rows, lambda row: row["file"]):
        with np.load(source / "speech.npz") as bits:
            speech, turns = np.unpackbits(bits[name]), []
        for clip in clips:
            first, last = int(clip["start_sample"]) // HOP, int(clip["end_sample"]) // HOP
            starts, ends, spoken = runs(speech[first:last])
            spans = (first + np.c_[starts, ends][spoken > 0]) / FRAMES_PER_SECOND
            turns += [diarkit.Turn(start, end, clip["speaker"]) for start, end in spans]
        recordings.append(Recording(source / name, folder / f"{Path(name).stem}.rttm"))
        diarkit.write(diarkit.Diarization(Path(name).stem, turns), recordings[-1].rttm)
    return recordings


def _voice_files(pool: Path) -> dict[str, list[Path]]:
    """Each person's sessions."""
    files = defaultdict(list)
    for path in sorted((pool / "voices").iterdir()):
        files[path.stem.rsplit("-", 1)[0]].append(path)
    return files


def _sessions(pool: Path, folder: Path) -> list[Recording]:
    """The people who were recorded more than once, often on another microphone."""
    recordings = []
    for person, paths in _voice_files(pool).items():
        if len(paths) == 1:
            continue
        for path in paths:
            recordings.append(Recording(path, folder / f"{path.stem}.rttm"))
            whole = diarkit.Turn(0, soundfile.info(path).duration, person)
            diarkit.write(diarkit.Diarization(path.stem, [whole]), recordings[-1].rttm)
    return recordings


def _held_out(source: Path, pool: Path) -> Path:
    """A copy of the pool, with the last 30 s of each person who has enough moved to `clips`."""
    if pool.exists():
        return pool
    for folder in ("music", "noise", "rir", "voices"):
        shutil.copytree(source / folder, pool / folder, copy_function=shutil.copyfile)
    (pool / "voices").chmod(0o755)
    for person, (*_, last) in _voice_files(pool).items():
        if soundfile.info(last).duration >= LEAST_SECONDS:
            samples, rate = soundfile.read(last)
            rest, clip = np.split(samples, [-ENROLLED_SECONDS * rate])
            turns = diarkit.Diarization(person, [diarkit.Turn(0, ENROLLED_SECONDS, person)])
            diarkit.write(turns, pool / "clips" / f"{person}.rttm")
            soundfile.write(pool / "clips" / f"{person}.flac", clip, rate)
            soundfile.write(last.with_suffix(".flac"), rest, rate)
            last.unlink()
    return pool


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("data", "assembler", "folder"):
        parser.add_argument(name, type=Path)
    prepare(**vars(parser.parse_args()))
