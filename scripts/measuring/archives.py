"""Linking, statistics and tuning: the commands for many recordings."""

import shutil
from dataclasses import replace
from itertools import count
from pathlib import Path

import numpy as np
from manifests import Recording
from measuring.bench import COLLAR, Bench, Draw, score, table
from measuring.speed import DIARKIT, HOUR, cost

import diarkit
from diarkit import Diarization, Turn, formats
from diarkit.audio import Audio
from diarkit.core.arrays import unit
from diarkit.core.grid import RATE
from diarkit.core.intervals import speaker_spans, time_within
from diarkit.scoring import Score

CUT = 600  # seconds
SIMULATION = """
import numpy as np, diarkit, sys, pathlib
from diarkit.core.embeddings import Embeddings
from diarkit.tasks.collection.people import People
people = People(pathlib.Path(sys.argv[1]), diarkit.Settings.load(), "simulated", [])
names, seconds = [f"speaker_{n}" for n in range(5)], np.full(5, 60.0)
for number, vectors in enumerate(np.load(sys.argv[2])):
    people.link(str(number), Embeddings("simulated", names, names, *[seconds] * 3, vectors))
"""


def links(bench: Bench) -> None:
    """A manifest is an archive, cut every ten minutes. A name must be one person in all of it."""
    rows = {}
    for preset in ("default", "neural"):
        found = {
            id(draw): _linked(bench, preset, draw) for own in bench.sets.values() for draw in own
        }
        for title, measure in {
            "DER per recording": _separately,
            "DER across recordings": _together,
            "returns of a person": _returns,
            "links made": lambda pairs: len(_links(pairs)),
            "of them wrong": lambda pairs: _links(pairs).count(False),
        }.items():
            rows[f"`{preset}`, {title}"] = bench.row(lambda d, m=measure, f=found: m(f[id(d)]))
    table("`--link`", bench.sets, rows)


def _linked(bench: Bench, preset: str, draw: Draw) -> list[tuple[Diarization, Diarization]]:
    """The true and the found turns of each cut."""
    options, pairs = bench.options(preset), []
    linker = diarkit.Linker(**options)
    for recording in draw:
        samples = np.concatenate(list(Audio.open(recording.audio).mono()))
        parts = np.array_split(samples, max(1, round(len(samples) / RATE / CUT)))
        for start, part in zip(count(0, len(parts[0]) / RATE), parts):
            end = start + len(part) / RATE
            true = (
                Turn(max(turn.start, start) - start, min(turn.end, end) - start, turn.speaker)
                for turn in recording.reference.turns
                if turn.start < end and turn.end > start
            )
            found = diarkit.diarize(part, RATE, link=linker, **options)
            pairs.append((Diarization(found.recording, true), found))
    return pairs


def _separately(pairs: list[tuple[Diarization, Diarization]]) -> float:
    return sum((diarkit.score(*pair, collar=COLLAR).total for pair in pairs), Score()).der


def _together(pairs: list[tuple[Diarization, Diarization]]) -> float:
    def joined(side: tuple[Diarization, ...]) -> Diarization:
        moved = (
            replace(turn, start=turn.start + at, end=turn.end + at)
            for at, each in zip(count(0, 2 * CUT), side)
            for turn in each.turns
        )
        return Diarization("all", moved)

    return _separately([tuple(map(joined, zip(*pairs, strict=True)))])


def _returns(pairs: list[tuple[Diarization, Diarization]]) -> int:
    appearances = [name for true, _ in pairs for name in true.speakers]
    return len(appearances) - len(set(appearances))


def _links(pairs: list[tuple[Diarization, Diarization]]) -> list[bool]:
    """For each later use of a label, whether it is mostly the person that it first was."""
    first, verdicts = {}, []
    for true, found in pairs:
        truth = speaker_spans(true)
        for label, spans in speaker_spans(found).items():
            person = max(truth, key=lambda name, spans=spans: time_within(truth[name], spans).sum())
            verdicts += [first[label] == person] if label in first else []
            first.setdefault(label, person)
    return verdicts


def archive_costs(bench: Bench) -> None:
    home, rng = bench.work / "archive", np.random.default_rng(0)
    shutil.rmtree(home, ignore_errors=True)
    folder, rows = _copied(bench.recordings, home / "audio"), {}
    for preset in ("default", "neural"):
        words = [DIARKIT, "run", folder, "--overwrite", *bench.arguments(preset), "-o"]
        rows[f"`run`, `{preset}`"] = [cost([*words, home / f"{preset}-plain"])]
        rows[f"`run --link`, `{preset}`"] = [cost([*words, home / preset, "--link"])]

    # All strangers, which is the slowest.
    np.save(home / "voices.npy", unit(rng.normal(size=(10_000, 5, 128))).astype(np.float32))
    simulation = [DIARKIT.with_name("python"), "-c", SIMULATION, home, home / "voices.npy"]
    rows["Linking 10,000 simulated recordings of five speakers"] = [cost(simulation)]

    (home / "turns").mkdir()
    for number in range(1000):
        starts = np.sort(rng.uniform(0, HOUR, 600))
        spans = zip(
            starts, starts + rng.exponential(5, 600), rng.choice([*"abcde"], 600), strict=True
        )
        turns = Diarization(str(number), (Turn(*span) for span in spans))
        (home / "turns" / f"{number}.rttm").write_text(formats.dumps(turns))
    rows["`stats` on 1,000 hours of 600 turns"] = [cost([DIARKIT, "stats", home / "turns"])]
    table("Archives", ["cost"], rows)


def tuning(bench: Bench) -> None:
    """Each half of a set's recordings is tuned on, and the result tried on the other."""
    columns = {}
    for name, draws in bench.sets.items():
        recordings = [each for draw in draws for each in draw]
        for number, (own, other) in enumerate([(0, 1), (1, 0)], 1):
            folder = _copied(recordings[own::2], bench.work / "tuning")
            settings = bench.work / "tuned.toml"
            tuned = cost([DIARKIT, "tune", folder, folder, "-o", settings])
            plain = cost([DIARKIT, "run", folder, "-o", bench.work / "tuning" / "out"])
            tried = recordings[other::2]
            errors = (
                score(
                    {each: diarkit.diarize(each.audio, config=config) for each in tried}, tried
                ).der
                for config in (None, settings)
            )
            columns[f"{name}, {number}"] = [*errors, tuned.seconds / plain.seconds]
    titles = ("DER % of the other half, before", "after", "time, in plain runs")
    table(
        "`tune`",
        columns,
        {t: [f"{c[n]:.1f}" for c in columns.values()] for n, t in enumerate(titles)},
    )


def _copied(recordings: list[Recording], folder: Path) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    for number, each in enumerate(recordings):
        diarkit.write(Diarization(str(number), each.reference.turns), folder / f"{number}.rttm")
        (folder / f"{number}{each.audio.suffix}").symlink_to(each.audio.resolve())
    return folder
