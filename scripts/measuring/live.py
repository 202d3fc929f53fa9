"""Live diarization: its errors beside `run`'s, and what it costs over a day."""

import subprocess
from itertools import cycle, islice

import numpy as np
import soundfile
from manifests import Recording
from measuring.accuracy import right_counts
from measuring.bench import Bench, table
from measuring.speed import DIARKIT, HOUR, joined

import diarkit
from diarkit.audio import Audio
from diarkit.core.grid import RATE


def live(bench: Bench) -> None:
    found = {"`run`": bench.diarize("default"), "`live`": {r: _heard(r) for r in bench.recordings}}
    table("DER %", bench.sets, {name: bench.ders(results) for name, results in found.items()})
    table(
        "Right count", bench.sets, {name: right_counts(bench, own) for name, own in found.items()}
    )


def _heard(recording: Recording) -> diarkit.Diarization:
    audio = Audio.open(recording.audio)
    listener = diarkit.Live(audio.rate, offline=False)
    for block in audio.blocks():
        listener.feed(block)
    return listener.finish()


def live_costs(bench: Bench) -> None:
    """Two hours of the sets, twelve times over, through a pipe. A write waits for the reader."""
    import psutil

    hours = soundfile.read(joined(bench, 2 * HOUR), dtype="int16")[0].reshape(2, -1)
    command = [DIARKIT, "live", "--raw", str(RATE)]
    spent, megabytes = [0.0], []
    with psutil.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL) as process:
        for hour in islice(cycle(hours), 24):
            process.stdin.write(hour.data)
            spent.append(sum(process.cpu_times()[:2]))
            megabytes.append(process.memory_info().rss / 1e6)
    shares, chosen = 100 * np.diff(spent) / HOUR, (1, 10, 24)
    rows = {
        "% of one core": [f"{shares[hour - 1]:.2f}" for hour in chosen],
        "MB at its end": [f"{megabytes[hour - 1]:.0f}" for hour in chosen],
    }
    table("`live`, in hour", map(str, chosen), rows)
