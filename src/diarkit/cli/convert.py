from pathlib import Path

import click

from diarkit import formats
from diarkit.cli.options import FILE
from diarkit.cli.output import emit, format_option, output_option, prepare, recording_option


@click.command()
@click.argument("turns", type=FILE)
@output_option
@format_option
@recording_option
def convert(turns: Path, output: Path | None, format: str | None, recording: str | None) -> None:
    """Write turns in another format.

    TURNS is an RTTM, JSON, Praat TextGrid or ELAN file.

    \b
    Example: diarkit convert talk.rttm -o talk.TextGrid
    """
    format = prepare(output, format, [turns])
    emit(formats.read(turns, recording), output, format)
