"""DER by set and by stage, speaker counts, change detection, and what `postprocess` does."""

from collections import defaultdict
from pathlib import Path

import numpy as np
from measuring.bench import SHARED, Bench, Results, ders, every, reference, scores, table

import diarkit
from diarkit import Diarization, Turn
from diarkit.analysis import analyse
from diarkit.audio import Audio
from diarkit.frames import STEP_SECONDS
from diarkit.intervals import talk_time
from diarkit.models.catalogue import Models
from diarkit.parallel import using_threads
from diarkit.scoring import Changes, change_points, match_changes
from diarkit.stages.changes import change_peaks
from diarkit.stages.speech import find_speech


def by_stage(paths: list[Path], **options: object) -> dict[str, Results]:
    """The results from clustering on. Where a recording has no speech, all are the final one."""
    stages: dict[str, Results] = defaultdict(dict)
    finals = {}
    for path in paths:
        seen: dict[str, Diarization] = {}
        finals[path] = diarkit.diarize(path, observe=seen.__setitem__, **options)
        for stage in list(seen)[2:]:
            stages[stage][path] = seen[stage]
    return {stage: finals | results for stage, results in stages.items()}


def accuracy(bench: Bench) -> None:
    sets = bench.sets()
    stages = {
        preset: by_stage(every(sets), **bench.options(preset))
        for preset in ("default", "neural", "bic-broadcast")
    }
    systems = {f"`{preset}`": list(results.values())[-1] for preset, results in stages.items()}
    for peer in sorted(bench.peers.keys() & {"senko", "s4d"}):
        systems |= {
            f"{peer}, {kind}": found for kind, found in bench.peer_results(peer, every(sets))
        }
    table("DER %", sets, {name: ders(found, sets) for name, found in systems.items()})
    table("DER %, collar 0", sets, {name: ders(found, sets, 0) for name, found in systems.items()})
    counts = {name: [_count(found, p) for p in sets.values()] for name, found in systems.items()}
    table("Speakers found / true (files exact)", sets, counts)
    for preset, results in stages.items():
        table(
            f"`{preset}` after", sets, {name: ders(found, sets) for name, found in results.items()}
        )


def _count(results: Results, paths: list[Path]) -> str:
    pairs = np.array([[len(results[p].speakers), len(reference(p).speakers)] for p in paths])
    return "{} / {} ({} of {})".format(*pairs.sum(axis=0), sum(np.equal(*pairs.T)), len(paths))


def variations(bench: Bench) -> None:
    sets = bench.sets()
    rows = {
        "`default`, true count given": lambda path: {"num_speakers": len(reference(path).speakers)},
        "`default --no-postprocess`": lambda _: {"no_postprocess": True},
    }
    results = {
        name: {path: diarkit.diarize(path, **options(path)) for path in every(sets)}
        for name, options in rows.items()
    }
    table("DER %", sets, {name: ders(found, sets) for name, found in results.items()})


def calls(bench: Bench) -> None:
    paths = bench.sets()["call"]
    total = scores({path: diarkit.diarize(path, preset="bic-call") for path in paths}, paths)
    purity = float(np.mean([score.purity for score in total.files.values()]))
    table("`call`", ["mean purity %", "DER %"], {"`bic-call`": [purity, total.total.der]})

    settings, peaks = diarkit.Settings.load(preset="bic-call"), {}
    with using_threads():
        for path in paths:
            features = analyse(Audio.open(path).mono(), settings, Models.load(settings.models))
            speech = find_speech(features, settings.speech)
            peaks[path] = change_peaks(speech, features, settings.changes)
    rows = {
        f"{kind} reference": [_equal_error(peaks, kind == "XOR", within) for within in (0.5, 1.5)]
        for kind in ("OR", "XOR")
    }
    table("Change detection, equal error %", ["within 0.5 s", "within 1.5 s"], rows)

    stereo = {
        "stereo": sorted((bench.assembled(0) / "stereo").glob("*.wav")),
        "real/stereo": sorted((SHARED / "data" / "real" / "stereo").glob("*.flac")),
    }
    found = {path: diarkit.diarize_channels(path) for path in every(stereo)}
    table("DER %", stereo, {"`--speaker-per-channel`": ders(found, stereo)})


def _equal_error(peaks: dict[Path, tuple], xor: bool, tolerance: float) -> float:
    true = {path: change_points(reference(path), xor=xor) for path in peaks}
    rates = []
    for threshold in np.arange(0, 5, 0.02):
        total = Changes()
        for path, (steps, heights) in peaks.items():
            total += match_changes(true[path], steps[heights > threshold] * STEP_SECONDS, tolerance)
        rates.append((total.miss_rate, total.false_alarm_rate))
    return sum(min(rates, key=lambda pair: abs(pair[0] - pair[1]))) / 2


def postprocess(bench: Bench) -> None:
    sets = {kind: bench.sets()[kind] for kind in ("news", "panel", "real")}
    inputs = {
        "the reference": {path: reference(path) for path in every(sets)},
        "the reference, split in three": {path: in_three(reference(path)) for path in every(sets)},
    }
    for peer in sorted(bench.peers.keys() & {"senko", "s4d"}):
        inputs |= {
            f"{peer}, {kind}": found for kind, found in bench.peer_results(peer, every(sets))
        }
    rows = {}
    for name, given in inputs.items():
        mended = {path: diarkit.postprocess(turns, path) for path, turns in given.items()}
        pairs = zip(ders(given, sets), ders(mended, sets), strict=True)
        rows[name] = [f"{before:.1f} → {after:.1f}" for before, after in pairs]
    table("DER % before → after `postprocess`", sets, rows)


def in_three(diarization: Diarization) -> Diarization:
    """Each speaker's first, middle and last third of talk time, by whole turns, as three people."""
    talk, so_far, turns = talk_time(diarization), defaultdict(float), []
    for turn in diarization.turns:
        third = int(3 * (so_far[turn.speaker] + turn.duration / 2) / talk[turn.speaker])
        so_far[turn.speaker] += turn.duration
        turns.append(Turn(turn.start, turn.end, f"{turn.speaker}-{third}"))
    return Diarization(diarization.recording, turns)
