"""DER by set and by stage, speaker counts, change detection, and what `postprocess` does."""

from collections import defaultdict
from functools import partial
from pathlib import Path

import numpy as np
from measuring.bench import SEEDS, SHARED, Bench, Results, ders, every, reference, scores, table

import diarkit
from diarkit import Diarization, Turn
from diarkit.audio import Audio
from diarkit.core.grid import STEP_SECONDS
from diarkit.core.intervals import talk_time
from diarkit.features.analysis import analyse
from diarkit.models.catalogue import Models
from diarkit.runtime.parallel import using_threads
from diarkit.scoring import Changes, change_points, match_changes
from diarkit.stages.changes import change_peaks
from diarkit.stages.speech import find_speech

A_PERSON = 8  # seconds of talk
ALONE = ("story", "monologue")


def by_stage(paths: list[Path], **options: object) -> dict[str, Results]:
    """The results from clustering on. Where a recording has no speech, all are the final one."""
    stages: dict[str, Results] = defaultdict(dict)
    finals = {}
    for path in paths:
        seen: dict[str, Diarization] = {}
        finals[path] = diarkit.diarize(path, observe=seen.__setitem__, **options)
        seen[list(seen)[-1]] = finals[path]  # which has the runner-up
        for stage in list(seen)[2:]:
            stages[stage][path] = seen[stage]
    return {stage: finals | results for stage, results in stages.items()}


def accuracy(bench: Bench) -> None:
    """The peers are slow, and run on the real sets only."""
    sets, real = bench.sets(*SEEDS), bench.sets()
    stages = {
        preset: by_stage(every(sets), **bench.options(preset))
        for preset in ("default", "neural", "bic-broadcast")
    }
    systems = {f"`{preset}`": (list(each.values())[-1], sets) for preset, each in stages.items()}
    for peer in sorted(bench.peers.keys() & {"senko", "s4d"}):
        for kind, found in bench.peer_results(peer, every(real)):
            systems[f"{peer}, {kind}"] = found, real
    measures = {
        "DER %": ders,
        "DER %, collar 0": partial(ders, collar=0),
        "Confusion %": _confusions,
        "Right count": _counts,
    }
    for title, measure in measures.items():
        table(title, sets, {name: measure(*system) for name, system in systems.items()})
    close = {f"`{p}`": _close_calls(systems[f"`{p}`"][0], real) for p in ("default", "neural")}
    table("Close calls on the real sets", ["among wrong counts", "among right counts"], close)
    for preset, results in stages.items():
        table(
            f"`{preset}` after", sets, {name: ders(found, sets) for name, found in results.items()}
        )


def _confusions(results: Results, sets: dict[str, list[Path]]) -> list[float]:
    totals = (scores(results, paths).total for paths in sets.values())
    return [100 * total.confusion / total.speech for total in totals]


def _people(diarization: Diarization) -> int:
    return sum(seconds >= A_PERSON for seconds in talk_time(diarization).values())


def _is_right(found: Diarization, path: Path) -> bool:
    """Only people who talk for a while count, but a monologue must have exactly one label."""
    if path.parent.name in ALONE:
        return len(found.speakers) == 1
    return _people(found) == _people(reference(path))


def _counts(results: Results, sets: dict[str, list[Path]]) -> list[str]:
    return [f"{sum(_is_right(results[p], p) for p in ps)} of {len(ps)}" for ps in sets.values()]


def _close_calls(results: Results, sets: dict[str, list[Path]]) -> list[str]:
    said: dict[bool, list[bool]] = {False: [], True: []}
    for path in every(sets):
        said[_is_right(results[path], path)].append(results[path].runner_up is not None)
    return [f"{sum(each)} of {len(each)}" for each in said.values()]


def true_count(bench: Bench) -> None:
    rows = {}
    for preset, sets in {"default": bench.sets(*SEEDS), "neural": bench.sets()}.items():
        counts = {path: len(reference(path).speakers) for path in every(sets)}
        options = bench.options(preset)
        found = {p: diarkit.diarize(p, num_speakers=n, **options) for p, n in counts.items()}
        rows |= {
            f"`{preset}`, DER": ders(found, sets),
            f"`{preset}`, confusion": _confusions(found, sets),
        }
    table("True count given, %", bench.sets(*SEEDS), rows)


def calls(bench: Bench) -> None:
    paths = bench.sets(*SEEDS)["call"]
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
    sets, real = bench.sets(0), bench.sets()
    inputs = {
        "the reference": ({path: reference(path) for path in every(sets)}, sets),
        "the reference, split in three": ({p: in_three(reference(p)) for p in every(sets)}, sets),
    }
    for peer in sorted(bench.peers.keys() & {"senko", "s4d"}):
        for kind, found in bench.peer_results(peer, every(real)):
            inputs[f"{peer}, {kind}"] = found, real
    rows = {}
    for name, (given, within) in inputs.items():
        mended = {path: diarkit.postprocess(turns, path) for path, turns in given.items()}
        pairs = zip(ders(given, within), ders(mended, within), strict=True)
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
