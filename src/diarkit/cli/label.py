from pathlib import Path

import click

from diarkit.cli.options import FILE
from diarkit.cli.output import emit_text, output_option, recording_option
from diarkit.formats import transcripts


@click.command()
@click.argument("turns", type=FILE)
@click.argument("transcript", type=FILE)
@output_option
@click.option(
    "--format",
    type=click.Choice(transcripts.OUTPUTS, case_sensitive=False),
    help="The output's format.  [default: by its extension, or txt]",
)
@recording_option
def label(
    turns: Path, transcript: Path, output: Path | None, format: str | None, recording: str | None
) -> None:
    """Put speakers on a transcript.

    TURNS is what `diarkit run` wrote. TRANSCRIPT is an SRT, WebVTT or Whisper JSON file; where it
    has word times, a cue is split at each change of speaker.

    \b
    Example: diarkit label talk.rttm talk.json -o talk.srt
    """
    from diarkit.tasks import labelling

    labelled = labelling.label(turns, transcript, output, format=format, recording=recording)
    if output is None:
        emit_text(transcripts.dumps(labelled, format or "txt"))
