"""What every measurement shares: the sets, the systems, and Markdown tables."""

import os
import subprocess
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

import manifests
import numpy as np
import soundfile
from manifests import Recording

import diarkit
from diarkit import pipeline
from diarkit.audio import Audio
from diarkit.core.grid import RATE
from diarkit.core.intervals import Spans, as_spans
from diarkit.core.timing import Timing
from diarkit.core.turns import MAX_SECONDS
from diarkit.features import Features
from diarkit.features.analysis import analyse
from diarkit.formats import uem
from diarkit.models.catalogue import Models
from diarkit.scoring import Score

SCRIPTS = Path(__file__).parents[1]
COLLAR = 0.25
# Without these, senko spends a third of its time giving memory back to the system.
SENKO_MALLOC = {"MALLOC_MMAP_THRESHOLD_": "2000000000", "MALLOC_TRIM_THRESHOLD_": "4000000000"}

Draw = list[Recording]  # one manifest: a real set, or one seed of an assembled set
Sets = dict[str, list[Draw]]
Results = dict[Recording, diarkit.Diarization]


def read_sets(paths: Iterable[Path]) -> Sets:
    """A set is named by its manifest. news.0.jsonl and news.1.jsonl are two draws of `news`."""
    sets = defaultdict(list)
    for path in paths:
        sets[path.name.partition(".")[0]].append(manifests.read(path))
    return dict(sets)


def every(sets: Sets) -> list[Recording]:
    return list(dict.fromkeys(each for draws in sets.values() for draw in draws for each in draw))


@dataclass
class Bench:
    work: Path
    sets: Sets
    voice_model: Path | None = None
    speakers: Path | None = None  # a manifest
    peers: dict[str, Path] = field(default_factory=dict)  # the Python of each one's environment

    @property
    def recordings(self) -> list[Recording]:
        return every(self.sets)

    def options(self, preset: str) -> dict[str, object]:
        local = {"voice_model": self.voice_model} if preset == "neural" and self.voice_model else {}
        return {"preset": preset, **local}

    def arguments(self, preset: str) -> list[str]:
        return [f"--{key.replace('_', '-')}={value}" for key, value in self.options(preset).items()]

    def diarize(self, preset: str, **options: object) -> Results:
        options = self.options(preset) | options
        return {each: diarkit.diarize(each.audio, **options) for each in self.recordings}

    def row(self, measure: Callable[[Draw], float]) -> list[str]:
        """A cell for each set: the mean over its draws, and their range."""
        return [_spread([measure(draw) for draw in draws]) for draws in self.sets.values()]

    def ders(self, results: Results, collar: float = COLLAR) -> list[str]:
        return self.row(lambda draw: score(results, draw, collar).der)

    def peer_command(self, peer: str, *arguments: object) -> tuple[list[object], dict[str, str]]:
        script = SCRIPTS / "peers" / f"run_{peer}.py"
        environment = os.environ | (SENKO_MALLOC if peer == "senko" else {})
        return [self.peers[peer], script, *arguments], environment

    def peer_results(self) -> Iterator[tuple[str, Results]]:
        """Each kind of output of each peer. They are kept, since the peers are slow."""
        for peer in sorted(self.peers.keys() & {"senko", "s4d"}):
            folder = self.work / f"{peer}_out"
            missing = [r for r in self.recordings if not (folder / f"raw/{_id(r)}.rttm").exists()]
            if missing:
                command, environment = self.peer_command(peer, folder, *map(self._pcm, missing))
                subprocess.run(command, env=environment, check=True, stdout=subprocess.DEVNULL)
            for kind in sorted(folder.iterdir()):
                found = {r: diarkit.read(kind / f"{_id(r)}.rttm") for r in self.recordings}
                yield f"{peer}, {kind.name}", found

    def _pcm(self, recording: Recording) -> Path:
        target = self.work / "pcm" / f"{_id(recording)}.wav"
        target.parent.mkdir(parents=True, exist_ok=True)
        samples = np.concatenate(list(Audio.open(recording.audio).mono()))
        soundfile.write(target, samples.clip(-1, 1), RATE)
        return target


def features_of(recording: Recording, settings: diarkit.Settings) -> Features:
    return analyse(Audio.open(recording.audio).mono(), settings, Models.load(settings.models))


def through_pipeline(features: Features, settings: diarkit.Settings) -> diarkit.Diarization:
    *_, last = pipeline.run(features, settings, Models.load(settings.models), None)
    return Timing(len(features), features.duration, {}).diarization("", last.layers)


def score(results: Results, draw: Draw, collar: float = COLLAR) -> Score:
    return sum(
        (score_within(each, results[each], regions_of(each), collar) for each in draw), Score()
    )


def regions_of(recording: Recording) -> Spans:
    if recording.uem is None:
        return as_spans([0, MAX_SECONDS])
    return uem.read(recording.uem)[recording.reference.recording]


def score_within(
    recording: Recording,
    found: diarkit.Diarization,
    regions: Spans,
    collar: float = COLLAR,
) -> Score:
    reference = recording.reference
    found = diarkit.Diarization(reference.recording, found.turns)
    return diarkit.score(reference, found, collar=collar, uem={reference.recording: regions}).total


def table(title: str, columns: Iterable[str], rows: Mapping[str, Iterable[object]]) -> None:
    columns = list(columns)
    print(f"\n| {title} | {' | '.join(columns)} |\n|---|{'--:|' * len(columns)}")
    for name, values in rows.items():
        print(f"| {name} | {' | '.join(map(str, values))} |", flush=True)


def _spread(values: list[float]) -> str:
    mean = f"{np.mean(values):.1f}"
    return f"{mean} ({min(values):.1f} to {max(values):.1f})" if len(values) > 1 else mean


def _id(recording: Recording) -> str:
    """Draws of one set repeat their file names."""
    return "-".join(recording.audio.resolve().with_suffix("").parts[-3:]).replace(" ", "_")
