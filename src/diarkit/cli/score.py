import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import diarkit
from diarkit.cli.options import FILE
from diarkit.cli.output import aligned, emit_text, number, table_options
from diarkit.formats import csv

if TYPE_CHECKING:
    from diarkit.scoring import Score, Scores

HEADINGS = "recording speech DER miss FA conf JER purity cover speakers OR:FA miss XOR:FA miss"


@click.command()
@click.argument("reference", type=FILE)
@click.argument("hypothesis", type=FILE)
@click.option(
    "--collar",
    default=0.0,
    metavar="SECONDS",
    show_default=True,
    help="Leave out this much on each side of every reference boundary.",
)
@click.option("--skip-overlap", is_flag=True, help="Leave out overlap in the reference.")
@click.option(
    "--uem",
    type=FILE,
    help="Score only the regions in this UEM file, or folder of them.",
)
@click.option(
    "--tolerance",
    default=0.5,
    metavar="SECONDS",
    show_default=True,
    help="How near a change of speaker must be to a true one.",
)
@table_options
def score(
    reference: Path,
    hypothesis: Path,
    collar: float,
    skip_overlap: bool,
    uem: Path | None,
    tolerance: float,
    layout: str,
) -> None:
    """Score turns against a reference: DER, JER and more.

    Each side is a file of turns in any format, or a folder of them.

    \b
    Example: diarkit score reference.rttm out.rttm --collar 0.25
    """
    scores = diarkit.score(
        reference,
        hypothesis,
        collar=collar,
        skip_overlap=skip_overlap,
        uem=uem,
        tolerance=tolerance,
    )
    if layout == "csv":
        named = [*scores.files.items(), ("TOTAL", scores.total)]
        rows = [{"recording": name} | _flat(score.as_dict()) for name, score in named]
        emit_text(csv.table([rows[0].keys(), *(row.values() for row in rows)]))
        return
    if layout == "json":
        used = {"collar": collar, "skip_overlap": skip_overlap, "tolerance": tolerance}
        document = scores.as_dict() | {"conventions": used | {"uem": uem and str(uem)}}
        emit_text(json.dumps(document, indent=2) + "\n")
        return
    total = scores.total
    emit_text(
        f"{_table(scores)}\n\n"
        f"Errors in seconds: miss {total.miss:.2f}, false alarm {total.false_alarm:.2f},"
        f" confusion {total.confusion:.2f}.\n"
        "Speech is in seconds, rates in percent, and speakers are reference/hypothesis.\n"
        f"DER: collar {collar:g} s per side, overlap {'skipped' if skip_overlap else 'scored'},"
        f" over {'the UEM' if uem else 'the span of both files'}.\n"
        f"OR and XOR: changes of speaker, matched within {tolerance:g} s.\n"
    )


def _table(scores: "Scores") -> str:
    named = [*scores.files.items(), ("TOTAL", scores.total)]
    return aligned([HEADINGS.split(), *([name, *_cells(score)] for name, score in named)])


def _flat(nested: dict[str, Any], prefix: str = "") -> dict[str, object]:
    flat: dict[str, object] = {}
    for key, value in nested.items():
        flat |= (
            _flat(value, f"{prefix}{key}_") if isinstance(value, dict) else {prefix + key: value}
        )
    return flat


def _cells(score: "Score") -> list[str]:
    rates = score.as_dict()
    keys = "der", "miss", "false_alarm", "confusion", "jer", "purity", "coverage"
    return [
        number(score.speech),
        *(number(rates[key]) for key in keys),
        f"{score.reference_speakers}/{score.hypothesis_speakers}",
        *(
            number(kind[key])
            for kind in rates["changes"].values()
            for key in ("false_alarm", "miss")
        ),
    ]
