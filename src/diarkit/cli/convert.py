from pathlib import Path

import click

from diarkit import formats
from diarkit.cli.options import FILE
from diarkit.cli.output import (
    confidence_option,
    emit,
    format_option,
    output_option,
    prepare,
    recording_option,
)
from diarkit.tasks.renaming import renamed


@click.command()
@click.argument("turns", type=FILE)
@output_option
@format_option
@click.option(
    "--rename",
    multiple=True,
    metavar="OLD=NEW",
    help="Repeat it for each speaker. One NEW for two merges them.",
)
@click.option(
    "--media",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="The recording, for an ELAN file to link.",
)
@confidence_option
@recording_option
def convert(
    turns: Path,
    output: Path | None,
    format: str | None,
    rename: tuple[str, ...],
    media: Path | None,
    confidence: bool,
    recording: str | None,
) -> None:
    """Write turns in another format, or under other names.

    TURNS is a file of turns in any format.

    \b
    Examples: diarkit convert talk.rttm -o talk.TextGrid
              diarkit convert talk.rttm --rename speaker_1=Ada -o named.rttm
    """
    format = prepare(output, format, [turns, media])
    emit(renamed(formats.read(turns, recording), rename), output, format, media, confidence)
