"""Wall time and peak memory of whole processes. Run these on an otherwise idle Linux machine."""

import shutil
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterable
from itertools import cycle, islice
from pathlib import Path
from typing import NamedTuple

import manifests
import numpy as np
import soundfile
import soxr
from measuring.bench import SCRIPTS, Bench, table
from voice_training.clips import clips_of

import diarkit
from diarkit import formats
from diarkit.audio import Audio
from diarkit.core.grid import RATE

DIARKIT = Path(sys.executable).with_name("diarkit")
HOUR = 3600
OPENING = 16  # seconds left out: they may be music, and the shortest input needs speech


class Cost(NamedTuple):
    seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.{2 if self.seconds < 10 else 1}f} s, {self.megabytes:.0f} MB"


def cost(command: Iterable[object], environment: dict | None = None, repeats: int = 1) -> Cost:
    """The median run. GNU time reports memory: a child of this process would inherit its peak."""
    costs = []
    for _ in range(repeats):
        with tempfile.NamedTemporaryFile("r") as report:
            words = ["/usr/bin/time", "-f", "%M", "-o", report.name, *map(str, command)]
            started = time.perf_counter()
            subprocess.run(words, env=environment, check=True, capture_output=True)
            costs.append(Cost(time.perf_counter() - started, int(report.read()) * 1024 / 1e6))
    return sorted(costs)[repeats // 2]


def run_command(bench: Bench, preset: str, audio: Path) -> list[object]:
    return [DIARKIT, "run", audio, "-o", audio.with_suffix(".rttm"), *bench.arguments(preset)]


def joined(bench: Bench, seconds: int, form: str = "wav") -> Path:
    """The sets' recordings end to end, and over again until there is enough."""
    path = bench.work / "long" / f"joined{seconds}.{form}"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        rate, channels = (RATE, 1) if form == "wav" else (44100, 2)
        with soundfile.SoundFile(path, "w", rate, channels) as sound:
            blocks = (block for each in cycle(bench.recordings) for block in _seconds(each.audio))
            stream = soxr.ResampleStream(RATE, rate, 1)
            for block in islice(blocks, OPENING, OPENING + seconds):
                sound.write(np.outer(stream.resample_chunk(block), [1, 0.9][:channels]))
    return path


def _seconds(audio: Path) -> np.ndarray:
    samples = np.concatenate(list(Audio.open(audio).mono()))
    return samples[: len(samples) // RATE * RATE].reshape(-1, RATE)


def many_speakers(bench: Bench, speakers: int = 250) -> Path:
    """An hour in which those of `--speakers` with most speech take turns of up to 8 s."""
    path = bench.work / "long" / "many_speakers.wav"
    if not path.exists():
        speech = defaultdict(list)
        for recording in manifests.read(bench.speakers):
            for clip in clips_of(recording):
                speech[clip.speaker].append(clip.frames.ravel())
        people = sorted(map(np.concatenate, speech.values()), key=len)[-speakers:]
        turns = [own[start * RATE : (start + 8) * RATE] for start in (0, 8) for own in people]
        soundfile.write(path, np.concatenate(turns)[: HOUR * RATE], RATE)
    return path


def speed(bench: Bench) -> None:
    inputs = [joined(bench, 30), joined(bench, HOUR)]
    rows = {
        f"`{preset}`": [cost(run_command(bench, preset, audio), repeats=3) for audio in inputs]
        for preset in ("default", "neural", "bic-broadcast")
    }
    for peer in sorted(bench.peers.keys() & {"senko", "s4d"}):
        out = bench.work / "long" / peer
        cost(*bench.peer_command(peer, out, joined(bench, 300)))  # senko's first run compiles
        rows[peer] = [cost(*bench.peer_command(peer, out, audio)) for audio in inputs]
    table("`run`, whole process", ["30 s", "1 h"], rows)


def sizes(bench: Bench) -> None:
    inputs = {
        "10 s": joined(bench, 10),
        "5 min": joined(bench, 300),
        "1 h, 44.1 kHz stereo": joined(bench, HOUR, "stereo.wav"),
        "1 h, MP3": joined(bench, HOUR, "stereo.mp3"),
        "10 h": joined(bench, 10 * HOUR),
    }
    if bench.speakers:
        inputs["1 h, 250 speakers"] = many_speakers(bench)
    presets = ("default", "neural", "bic-broadcast")
    rows = {
        name: [cost(run_command(bench, preset, audio)) for preset in presets]
        for name, audio in inputs.items()
    }
    table("`run` on", [f"`{preset}`" for preset in presets], rows)


def commands(bench: Bench) -> None:
    out = bench.work / "long" / "out"
    transcript = SCRIPTS.parent / "examples" / "conversation.json"
    columns = {}
    for name, seconds in {"10 s": 10, "5 min": 300, "1 h": HOUR, "10 h": 10 * HOUR}.items():
        audio = joined(bench, seconds)
        turns = audio.with_suffix(".rttm")
        started = time.perf_counter()
        diarkit.write(diarkit.diarize(audio), turns)
        column = {
            "`diarkit.diarize`, in a running Python": f"{time.perf_counter() - started:.2f} s"
        }
        person = ["--rttm", turns, "--speaker", "speaker_1", "--voices", out / "voices.json"]
        lines = {
            "postprocess": [turns, audio],
            "score": [turns, turns],
            "convert": [turns, "-o", out / "turns.TextGrid"],
            "label": [turns, transcript, "-o", out / "talk.srt"],
            "split": [turns, audio, "-o", out / "clips"],
            "report": [turns, audio, "-o", out / "page.html"],
            "enroll": ["Somebody", audio, *person],
        }
        for command, words in lines.items():
            column[f"`{command}`"] = cost([DIARKIT, command, *words])
        columns[name] = column
        shutil.rmtree(out, ignore_errors=True)
    table("Command", columns, {row: [c[row] for c in columns.values()] for row in column})


def scoring(bench: Bench) -> None:
    """The references against `default`'s turns, with all the recordings in one file a side."""
    ref, hyp, uem = (bench.work / name for name in ("ref.rttm", "hyp.rttm", "all.uem"))
    found = bench.diarize("default")
    for path, side in {ref: [each.reference for each in found], hyp: found.values()}.items():
        numbered = (diarkit.Diarization(f"r{n}", each.turns) for n, each in enumerate(side))
        path.write_text("".join(map(formats.dumps, numbered)))
    uem.write_text("".join(f"r{number} 1 0 {48 * HOUR}\n" for number in range(len(found))))
    lines = {
        "`diarkit score`": ([DIARKIT, "score", ref, hyp, "--uem", uem, "--collar", 0.25], None)
    }
    if shutil.which("sctk"):
        lines["md-eval"] = ["sctk", "md-eval", "-r", ref, "-s", hyp, "-u", uem, "-c", 0.25], None
    if "pyannote_metrics" in bench.peers:
        lines["pyannote.metrics"] = bench.peer_command("pyannote_metrics", ref, hyp, uem)
    table("Scoring", ["cost"], {name: [cost(*line, repeats=3)] for name, line in lines.items()})


def collection(bench: Bench) -> None:
    folder = bench.work / "long" / "short"
    folder.mkdir(parents=True, exist_ok=True)
    for index, clip in enumerate(islice(soundfile.blocks(joined(bench, 2 * HOUR), 30 * RATE), 200)):
        soundfile.write(folder / f"{index}.wav", clip, RATE)
    command = [DIARKIT, "run", folder, "-o", folder.with_name("short_out"), "--overwrite", "-j"]
    rows = {
        "`-j 1` on one core": [f"{cost(['taskset', '-c', 0, *command, 1]).seconds:.1f} s"],
        "`-j 2`": [f"{cost([*command, 2]).seconds:.1f} s"],
    }
    table("200 files of 30 s", ["time"], rows)
