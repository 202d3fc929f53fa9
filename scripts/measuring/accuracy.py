"""DER by set and by stage, speaker counts, and what `postprocess` does."""

from collections import defaultdict
from dataclasses import replace
from functools import partial

from manifests import Recording
from measuring.bench import Bench, Draw, Results, regions_of, score, score_within, table

import diarkit
from diarkit import Diarization, Turn
from diarkit.core.intervals import difference, talk_time, turn_spans
from diarkit.scoring import Score

A_PERSON = 8  # seconds of talk
KNOWN_SECONDS = 15


def by_stage(bench: Bench, preset: str) -> dict[str, Results]:
    """The results from clustering on. Where a recording has no speech, all are the final one."""
    stages: dict[str, Results] = defaultdict(dict)
    finals, options = {}, bench.options(preset)
    for recording in bench.recordings:
        seen: dict[str, Diarization] = {}
        finals[recording] = diarkit.diarize(recording.audio, observe=seen.__setitem__, **options)
        seen[list(seen)[-1]] = finals[recording]  # which has the runner-up
        for stage in list(seen)[2:]:
            stages[stage][recording] = seen[stage]
    return {stage: finals | results for stage, results in stages.items()}


def accuracy(bench: Bench) -> None:
    stages = {preset: by_stage(bench, preset) for preset in ("default", "neural", "bic-broadcast")}
    ours = {f"`{preset}`": list(each.values())[-1] for preset, each in stages.items()}
    systems = ours | dict(bench.peer_results())
    measures = {
        "DER %": bench.ders,
        "DER %, collar 0": partial(bench.ders, collar=0),
        "Confusion %": partial(_confusions, bench),
        "Right count": partial(right_counts, bench),
    }
    for title, measure in measures.items():
        table(title, bench.sets, {name: measure(results) for name, results in systems.items()})
    close = {name: _close_calls(ours[name]) for name in ("`default`", "`neural`")}
    table("Close calls", ["among wrong counts", "among right counts"], close)
    for preset, results in stages.items():
        rows = {stage: bench.ders(found) for stage, found in results.items()}
        table(f"`{preset}`, DER % after", bench.sets, rows)


def true_count(bench: Bench) -> None:
    rows = {}
    for preset in ("default", "neural"):
        diarize = partial(diarkit.diarize, **bench.options(preset))
        counts = {each: len(each.reference.speakers) for each in bench.recordings}
        found = {each: diarize(each.audio, num_speakers=count) for each, count in counts.items()}
        rows[f"`{preset}`, DER"] = bench.ders(found)
        rows[f"`{preset}`, confusion"] = _confusions(bench, found)
    table("True count given, %", bench.sets, rows)


def channels(bench: Bench) -> None:
    found = {each: diarkit.diarize_channels(each.audio) for each in bench.recordings}
    table("DER %", bench.sets, {"`--speaker-per-channel`": bench.ders(found)})


def postprocess(bench: Bench) -> None:
    inputs = {
        "the reference": {each: each.reference for each in bench.recordings},
        "split in three": {each: _in_three(each.reference) for each in bench.recordings},
    }
    rows = {}
    for name, given in (inputs | dict(bench.peer_results())).items():
        mended = {each: diarkit.postprocess(turns, each.audio) for each, turns in given.items()}
        rows |= {f"{name}, before": bench.ders(given), f"{name}, after": bench.ders(mended)}
    table("DER % and `postprocess`", bench.sets, rows)


def _confusions(bench: Bench, results: Results) -> list[str]:
    return bench.row(lambda draw: score(results, draw).as_dict()["confusion"])


def _is_right(found: Diarization, recording: Recording) -> bool:
    """Only people who talk for a while count, but a monologue must have exactly one label."""

    def people(diarization: Diarization) -> int:
        return sum(seconds >= A_PERSON for seconds in talk_time(diarization).values())

    reference = recording.reference
    if len(reference.speakers) == 1:
        return len(found.speakers) == 1
    return people(found) == people(reference)


def right_counts(bench: Bench, results: Results) -> list[str]:
    pooled = ([each for draw in draws for each in draw] for draws in bench.sets.values())
    return [_tally([_is_right(results[each], each) for each in own]) for own in pooled]


def _close_calls(results: Results) -> list[str]:
    said: dict[bool, list[bool]] = {False: [], True: []}
    for recording, found in results.items():
        said[_is_right(found, recording)].append(found.runner_up is not None)
    return [_tally(each) for each in said.values()]


def _tally(answers: list[bool]) -> str:
    return f"{sum(answers)} of {len(answers)}"


def _in_three(diarization: Diarization) -> Diarization:
    """Each speaker's first, middle and last third of talk time, by whole turns, as three people."""
    talk, so_far, turns = talk_time(diarization), defaultdict(float), []
    for turn in diarization.turns:
        third = int(3 * (so_far[turn.speaker] + turn.duration / 2) / talk[turn.speaker])
        so_far[turn.speaker] += turn.duration
        turns.append(Turn(turn.start, turn.end, f"{turn.speaker}-{third}"))
    return Diarization(diarization.recording, turns)


def known(bench: Bench) -> None:
    """Each person's first seconds are given, and left out of the scoring on both sides."""
    given = {each: first_seconds(each.reference) for each in bench.recordings}
    rows = {}
    for preset in ("default", "neural"):
        diarize = partial(diarkit.diarize, **bench.options(preset))
        taught = {each: diarize(each.audio, known=turns) for each, turns in given.items()}
        for name, results in {"without": bench.diarize(preset), "with": taught}.items():
            rows[f"`{preset}`, {name}"] = bench.row(partial(confusion_beside, given, results))
    table("Confusion %, and `--known`", bench.sets, rows)


def first_seconds(reference: Diarization) -> Diarization:
    left, turns = defaultdict(lambda: KNOWN_SECONDS), []
    for turn in reference.turns:
        if left[turn.speaker] > 0:
            turns.append(replace(turn, end=min(turn.end, turn.start + left[turn.speaker])))
            left[turn.speaker] -= turn.duration
    return Diarization(reference.recording, turns)


def confusion_beside(given: Results, results: Results, draw: Draw) -> float:
    total = Score()
    for each in draw:
        rest = difference(regions_of(each), turn_spans(given[each]))
        total += score_within(each, results[each], rest)
    return total.as_dict()["confusion"]
