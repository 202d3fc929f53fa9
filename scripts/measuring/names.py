"""How well enrolled people are named, from speech that the test recordings cannot contain."""

import shutil
from collections import defaultdict
from pathlib import Path

import numpy as np
import soundfile
from measuring.bench import SHARED, Bench, Results, reference, table

import diarkit
from diarkit.core.intervals import speaker_spans, time_within
from diarkit.core.timing import ANONYMOUS

ENROLLED_SECONDS = 30
LEAST_SECONDS = 90  # people with less are never enrolled


def held_out(bench: Bench) -> tuple[Path, list[Path]]:
    """A copy of the pool without the last 30 s of each person with enough, and those clips."""
    source, pool = SHARED / "data" / "pool", bench.work / "held_out"
    if not pool.exists():
        for folder in ("music", "noise", "rir", "voices"):
            shutil.copytree(source / folder, pool / folder, copy_function=shutil.copyfile)
        (pool / "voices").chmod(0o755)
        (pool / "clips").mkdir()
        files = defaultdict(list)
        for path in sorted((pool / "voices").iterdir()):
            files[path.stem.rsplit("-", 1)[0]].append(path)
        for person, paths in files.items():
            if soundfile.info(last := paths[-1]).duration >= LEAST_SECONDS:
                samples, rate = soundfile.read(last)
                rest, clip = np.split(samples, [-ENROLLED_SECONDS * rate])
                soundfile.write(last.with_suffix(".flac"), rest, rate)
                soundfile.write(pool / "clips" / f"{person}.flac", clip, rate)
                last.unlink()
    return pool, sorted((pool / "clips").iterdir())


def names(bench: Bench) -> None:
    pool, clips = held_out(bench)
    voices = bench.work / "voices.json"
    for clip in clips[::2]:
        diarkit.enroll(clip.stem, clip, voices, replace=True)
    folder = bench.assembled(0, pool)
    paths = [path for kind in ("news", "panel", "call") for path in (folder / kind).glob("*.wav")]
    rows = {}
    for preset in ("default", "neural"):
        options = bench.options(preset)
        found = {path: diarkit.diarize(path, voices=voices, **options) for path in paths}
        rows[f"`{preset}`"] = rates(found, {clip.stem for clip in clips[::2]})
    table("Names", ["wrong, % of named speech", "named, % of enrolled people's speech"], rows)


def rates(results: Results, enrolled: set[str]) -> list[float]:
    """Only time in which somebody truly speaks counts, with no collar."""
    named = right = wanted = 0.0
    for path, found in results.items():
        truth = speaker_spans(reference(path))
        wanted += sum(np.diff(spans).sum() for name, spans in truth.items() if name in enrolled)
        for name, spans in speaker_spans(found).items():
            if not ANONYMOUS.fullmatch(name):
                named += time_within(np.concatenate(list(truth.values())), spans).sum()
                right += time_within(truth.get(name, []), spans).sum()
    return [100 * (1 - right / max(named, 1e-9)), 100 * right / wanted]
