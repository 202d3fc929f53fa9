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
from measuring.accuracy import first_seconds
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


def joined(bench: Bench, seconds: int) -> Path:
    """The sets' recordings end to end, and over again until there is enough."""
    path = bench.work / "long" / f"joined{seconds}.wav"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        with soundfile.SoundFile(path, "w", RATE, 1) as sound:
            blocks = (block for each in cycle(bench.recordings) for block in _seconds(each.audio))
            for block in islice(blocks, OPENING, OPENING + seconds):
                sound.write(block)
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
    pairs = [("default", "senko"), ("neural", "senko"), ("bic-broadcast", "s4d")]
    hours = {name.strip("`"): hour.seconds for name, (_, hour) in rows.items()}
    ratios = {
        f"`{preset}` against {peer}": [f"{hours[peer] / hours[preset]:.1f}"]
        for preset, peer in pairs
        if peer in hours
    }
    table("An hour", ["times as fast"], ratios)


def sizes(bench: Bench) -> None:
    """It needs ffmpeg."""
    hour, example = joined(bench, HOUR), SCRIPTS.parent / "examples" / "conversation.flac"
    lines = {
        "`diarkit --help`": ([DIARKIT, "--help"], 9),
        "The example, 38 s": ([DIARKIT, "run", example], 9),
        "1 h of 16 kHz WAV": ([DIARKIT, "run", hour], 3),
    }
    for form in ("mp3", "m4a"):
        packed = hour.with_suffix(f".{form}")
        if not packed.exists():
            cost(["ffmpeg", "-i", hour, "-ar", 44100, "-ac", 2, "-b:a", "128k", packed])
        lines[f"1 h of 44.1 kHz stereo {form.upper()}"] = [DIARKIT, "run", packed], 3
        lines[f"ffmpeg, only decoding that {form.upper()}"] = (
            ["ffmpeg", "-i", packed, "-f", "null", "-"],
            3,
        )
    if bench.speakers:
        lines["1 h, 250 speakers"] = [DIARKIT, "run", many_speakers(bench)], 3
    lines["10 h"] = [DIARKIT, "run", joined(bench, 10 * HOUR)], 1
    rows = {name: [cost(words, repeats=repeats)] for name, (words, repeats) in lines.items()}
    table("`default`", ["cost"], rows)


def commands(bench: Bench) -> None:
    out = bench.work / "long" / "out"
    transcript = SCRIPTS.parent / "examples" / "conversation.json"
    columns = {}
    for name, seconds in {"10 s": 10, "1 h": HOUR}.items():
        audio = joined(bench, seconds)
        turns = audio.with_suffix(".rttm")
        diarkit.write(diarkit.diarize(audio), turns)
        started = time.perf_counter()
        diarkit.diarize(audio)
        column = {
            "`diarkit.diarize`, in a running Python": f"{time.perf_counter() - started:.2f} s"
        }
        person = ["--rttm", turns, "--speaker", "speaker_1", "--voices", out / "voices.json"]
        diarkit.write(first_seconds(diarkit.read(turns)), out / turns.name)
        lines = {
            "run": [audio],
            "run --known": [audio, "--known", out / turns.name],
            "postprocess": [turns, audio],
            "score": [turns, turns],
            "convert": [turns, "-o", out / "turns.TextGrid"],
            "stats": [turns],
            "embed": [turns, audio, "-o", out / "speakers.npz"],
            "label": [turns, transcript, "-o", out / "talk.srt"],
            "split": [turns, audio, "-o", out / "clips"],
            "report": [turns, audio, "-o", out / "page.html"],
            "enroll": ["Somebody", audio, *person],
        }
        for command, words in lines.items():
            column[f"`{command}`"] = cost([DIARKIT, command.split()[0], *words])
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
    whole, folder = joined(bench, 1000 * 60), bench.work / "long" / "short"
    folder.mkdir(parents=True, exist_ok=True)
    for index, clip in enumerate(soundfile.blocks(whole, 60 * RATE, dtype="int16")):
        soundfile.write(folder / f"{index}.wav", clip, RATE)
    out = folder.with_name("short_out")
    rows = {
        "As 1,000 files": [cost([DIARKIT, "run", folder, "-o", out, "--overwrite"])],
        "As one": [cost([DIARKIT, "run", whole])],
    }
    table("1,000 minutes", ["cost"], rows)
