from pathlib import Path
from typing import Any

import click

from diarkit.cli.options import FILE, overwrite_option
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
@click.option(
    "--max-line-length",
    type=click.IntRange(1),
    metavar="N",
    help="Subtitles: at most two lines of this many characters.",
)
@click.option(
    "--max-duration",
    type=click.FloatRange(0.1),
    metavar="SECONDS",
    help="Subtitles: split longer cues.",
)
@overwrite_option
@recording_option
def label(
    turns: Path,
    transcript: Path,
    output: Path | None,
    format: str | None,
    overwrite: bool,
    **options: Any,
) -> None:
    """Put speakers on a transcript.

    TURNS is what `diarkit run` wrote. TRANSCRIPT is an SRT, WebVTT or Whisper JSON file; where it
    has word times, a cue is split at each change of speaker. Both may be folders.

    \b
    Example: diarkit label talk.rttm talk.json -o talk.srt
    """
    from diarkit.tasks import labelling

    if transcript.is_dir():
        from diarkit.cli.folders import for_each
        from diarkit.tasks.collection.pairs import Pair, with_transcripts

        def save(pair: Pair, path: Path) -> None:
            labelling.label(pair.turns, pair.path, path, **options)

        pairs = with_transcripts(turns, transcript)
        for_each(pairs, save, output, f".{format or 'txt'}", overwrite, [turns, transcript])
        return
    format = format if output else format or "txt"
    labelled = labelling.label(turns, transcript, output, format=format, **options)
    if output is None:
        emit_text(transcripts.dumps(labelled, format or "txt"))
