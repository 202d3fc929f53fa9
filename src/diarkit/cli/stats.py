from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import diarkit
from diarkit.cli.options import FILE
from diarkit.cli.output import aligned, emit_text, number, table_options
from diarkit.formats import csv
from diarkit.formats.names import one_line
from diarkit.formats.text import dump_json

if TYPE_CHECKING:
    from diarkit.scoring.talk import Talk

COLUMNS = {  # and their headings in the table
    "talk": "talk",
    "share": "share",
    "turns": "turns",
    "median_turn": "median",
    "longest_turn": "longest",
    "overlap": "overlap",
    "interruptions_made": "interrupts",
    "interruptions_suffered": "interrupted",
    "response_time": "response",
}
WHOLE = ("speakers", "speech", "silence", "overlap")


@click.command()
@click.argument("turns", type=FILE, nargs=-1, required=True)
@click.option("--pooled", is_flag=True, help="A row for each person, over all the recordings.")
@table_options
def stats(turns: tuple[Path, ...], pooled: bool, layout: str | None) -> None:
    """Say who talks how much, and who interrupts whom.

    TURNS are files of turns in any format, or folders of them.

    \b
    Example: diarkit stats turns/ --csv > talk.csv
    """
    talk = diarkit.stats(*turns, pooled=pooled)
    if layout == "json":
        emit_text(dump_json({key: list(map(vars, rows)) for key, rows in vars(talk).items()}))
    else:
        emit_text((_csv if layout == "csv" else _tables)(talk, pooled))


def _speakers(talk: "Talk", pooled: bool) -> list[list[Any]]:
    return [
        [
            *([own.speaker, len(own.recordings)] if pooled else [*own.recordings, own.speaker]),
            *(getattr(own, column) for column in COLUMNS),
        ]
        for own in talk.speakers
    ]


def _first_headings(pooled: bool) -> list[str]:
    return ["speaker", "recordings"] if pooled else ["recording", "speaker"]


def _csv(talk: "Talk", pooled: bool) -> str:
    """A recording's own figures stand on each of its rows. A silent one has a row for them."""
    headings, rows = [*_first_headings(pooled), *COLUMNS], _speakers(talk, pooled)
    if pooled:
        return csv.table([headings, *rows])
    whole = {own.recording: [getattr(own, key) for key in WHOLE] for own in talk.recordings}
    rows += [
        [own.recording, *[None] * len(headings[1:])] for own in talk.recordings if not own.speakers
    ]
    headings += [f"recording_{key}" for key in WHOLE]
    return csv.table([headings, *(row + whole[row[0]] for row in rows)])


def _tables(talk: "Talk", pooled: bool) -> str:
    def written(rows: list[list[Any]]) -> list[list[str]]:
        return [[one_line(c) if isinstance(c, str) else number(c) for c in row] for row in rows]

    recordings = [["recording", *WHOLE], *(list(vars(own).values()) for own in talk.recordings)]
    speakers = [[*_first_headings(pooled), *COLUMNS.values()], *_speakers(talk, pooled)]
    return (
        f"{aligned(written(recordings))}\n\n{aligned(written(speakers), 1 if pooled else 2)}\n\n"
        "Times are in seconds, and shares in percent.\n"
    )
