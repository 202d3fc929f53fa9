from pathlib import Path

import click

from diarkit.cli.options import FILE, track_option
from diarkit.cli.output import recording_option


@click.command()
@click.argument("turns", type=FILE)
@click.argument("audio", type=FILE, required=False)
@click.option("-o", "--output", type=FILE, required=True, help="The HTML file to write.")
@click.option(
    "--reference",
    type=FILE,
    help="The true turns, to show misses, false alarms and confusions.",
)
@click.option("--transcript", type=FILE, help="SRT, WebVTT or Whisper JSON, to show the words.")
@recording_option
@track_option
def report(
    turns: Path,
    audio: Path | None,
    output: Path,
    reference: Path | None,
    transcript: Path | None,
    recording: str | None,
    track: int | None,
) -> None:
    """Make a web page to see, hear and correct the turns.

    TURNS is a file of turns in any format. The page is one file and works offline. With
    AUDIO it holds a compressed copy of the sound, and plays from wherever you click.

    \b
    Example: diarkit report talk.rttm talk.m4a -o talk.html
    """
    from diarkit.audio import Audio
    from diarkit.tasks.report import report as write_report

    sound = Audio.open(audio, track) if audio else None
    write_report(
        turns, sound, output=output, reference=reference, transcript=transcript, recording=recording
    )
