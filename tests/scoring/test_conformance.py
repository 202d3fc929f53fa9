"""The scorer against published figures, NIST's md-eval, and slow but plain versions of itself."""

import csv
import json
import re
import shutil
import subprocess
from collections import Counter
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment

import diarkit
from diarkit import Diarization, Turn
from diarkit.core.intervals import union
from diarkit.formats import dumps
from diarkit.scoring import change_points, error_spans, match_changes
from diarkit.scoring.assignment import best_pairs

CASES = Path(__file__).parent / "cases"
EXPECTED = list(csv.DictReader((CASES / "expected.tsv").read_text().splitlines(), delimiter="\t"))


def total(cli, folder, collar, skip_overlap):
    options = ["--collar", collar, "--json", *["--skip-overlap"] * skip_overlap]
    if (folder / "all.uem").exists():
        options += ["--uem", folder / "all.uem"]
    result = cli("score", folder / "ref.rttm", folder / "hyp.rttm", *options)
    return json.loads(result.stdout)["total"]


def random_turns(rng, name="f", decimals=3):
    """Up to five speakers who overlap each other, but never themselves."""
    turns = []
    for speaker in range(rng.integers(1, 6)):
        edges = np.sort(rng.uniform(0, 60, 2 * rng.integers(1, 7))).round(decimals)
        turns += [Turn(a, b, f"s{speaker}") for a, b in edges.reshape(-1, 2).tolist() if b > a]
    return Diarization(name, turns)


def talking(diarization, time):
    return {turn.speaker for turn in diarization.turns if turn.start <= time < turn.end}


@pytest.mark.parametrize("row", EXPECTED, ids=lambda row: row["folder"])
def test_conventions(cli, row):
    found = total(cli, CASES / row["folder"], row["collar"], int(row["skip_overlap"]))
    for rate in ("der", "jer"):
        if row[rate]:
            assert found[rate] == pytest.approx(json.loads(row[rate]), abs=0.005)


@pytest.mark.parametrize(
    ("collar", "skip_overlap", "der"), [(0, False, 18.99), (0.25, False, 12.53), (0.25, True, 2.10)]
)
def test_figures_published_for_vbx_on_ami(cli, shared_data, collar, skip_overlap, der):
    found = total(cli, shared_data / "scoring" / "ami", collar, skip_overlap)
    assert found["der"] == pytest.approx(der, abs=0.005)


@pytest.mark.skipif(not shutil.which("sctk"), reason="needs md-eval, from the sctk package")
@pytest.mark.parametrize("collar", [0, 0.25])
@pytest.mark.parametrize("skip_overlap", [False, True])
def test_agrees_with_md_eval(tmp_path, collar, skip_overlap):
    rng = np.random.default_rng(1)
    names = [f"f{number}" for number in range(40)]
    ref, hyp, uem = tmp_path / "ref.rttm", tmp_path / "hyp.rttm", tmp_path / "all.uem"
    for path in (ref, hyp):
        path.write_text("".join(dumps(random_turns(rng, name)) for name in names))
    regions = {
        name: rng.integers(0, 4000, (2, 2)) / 1000 + np.array([(0, 25), (30, 58)]) for name in names
    }
    uem.write_text("".join(f"{n} 1 {a:.3f} {b:.3f}\n" for n in names for a, b in regions[n]))
    command = ["sctk", "md-eval", "-r", ref, "-s", hyp, "-u", uem, "-c", str(collar)]
    report = subprocess.check_output(command + ["-1"] * skip_overlap, text=True)
    theirs = re.findall(r"SPEAKER (?:ERROR )?TIME = *([\d.]+)", report)
    ours = diarkit.score(ref, hyp, collar=collar, skip_overlap=skip_overlap, uem=uem).total
    seconds = [ours.speech, ours.miss, ours.false_alarm, ours.confusion]
    assert seconds == pytest.approx(list(map(float, theirs)), abs=0.006)


def test_pairing_gains_as_much_as_scipys():
    rng = np.random.default_rng(0)
    for _ in range(300):
        gain = rng.uniform(-5, 9, rng.integers(0, 9, 2)).round(rng.integers(3)).clip(0)
        pairs = best_pairs(gain)
        assert len(pairs) == len(dict(pairs)) == len(set(dict(pairs).values()))
        best = gain[linear_sum_assignment(gain, maximize=True)].sum()
        assert sum(gain[pair] for pair in pairs) == pytest.approx(best)


def test_changes_are_matched_as_often_as_possible():
    rng = np.random.default_rng(0)
    for _ in range(100):
        true, found = (rng.uniform(0, 8, rng.integers(0, 9)) for _ in range(2))
        near = abs(true[:, None] - found) <= 0.5
        most = near[linear_sum_assignment(near, maximize=True)].sum()
        assert match_changes(true, found, 0.5).matched == most


@pytest.mark.parametrize("seed", range(20))
def test_agrees_with_counting_whole_seconds(seed):
    rng = np.random.default_rng(seed)
    ref, hyp = random_turns(rng, decimals=0), random_turns(rng, decimals=0)
    frames = [(talking(ref, time), talking(hyp, time)) for time in range(60)]
    score, spans = diarkit.score(ref, hyp).total, error_spans(ref, hyp)

    errors = {"miss": [], "false_alarm": [], "confusion": []}
    for time, (ours, theirs) in enumerate(frames):
        right = len(ours & {spans.mapping.get(name) for name in theirs})
        errors["miss"] += [(time, time + 1)] * (len(ours) - len(theirs))
        errors["false_alarm"] += [(time, time + 1)] * (len(theirs) - len(ours))
        errors["confusion"] += [(time, time + 1)] * (min(len(ours), len(theirs)) - right)
    for kind, seconds in errors.items():
        assert getattr(score, kind) == len(seconds)
        assert getattr(spans, kind).tolist() == union(seconds).tolist()

    solo = Counter((*ours, *theirs) for ours, theirs in frames if len(ours) == len(theirs) == 1)
    for side, weighted in enumerate([score.covered, score.pure]):
        sizes = Counter(pair[side] for pair in solo.elements())
        assert weighted == pytest.approx(sum(n**2 / sizes[pair[side]] for pair, n in solo.items()))

    alone = [(time, ours) for time, (ours, _) in enumerate(frames) if len(ours) == 1]
    changes = [(a + 1 + b) / 2 for (a, before), (b, after) in pairwise(alone) if before != after]
    assert change_points(ref).tolist() == changes


@pytest.mark.parametrize("seed", range(10))
def test_names_do_not_matter(seed):
    ref = random_turns(np.random.default_rng(seed))
    hyp = Diarization("f", [Turn(t.start, t.end, t.speaker[::-1]) for t in ref.turns])
    score = diarkit.score(ref, hyp).total
    assert (score.der, score.jer, score.purity) == pytest.approx((0, 0, 100))
    assert score.changes_xor.true == score.changes_xor.found == score.changes_xor.matched
