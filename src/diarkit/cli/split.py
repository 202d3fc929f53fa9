from pathlib import Path

import click

from diarkit.cli.options import FILE, overwrite_option, track_option
from diarkit.cli.output import recording_option


@click.command()
@click.argument("turns", type=FILE)
@click.argument("audio", type=FILE)
@click.option(
    "-o",
    "--output",
    type=FILE,
    required=True,
    metavar="DIR",
    help="The folder to write into.",
)
@click.option("--per-turn", is_flag=True, help="One file per turn, not per speaker.")
@overwrite_option
@recording_option
@track_option
def split(
    turns: Path,
    audio: Path,
    output: Path,
    per_turn: bool,
    overwrite: bool,
    recording: str | None,
    track: int | None,
) -> None:
    """Write one audio file per speaker, or per turn.

    TURNS is a file of turns in any format. The WAV files keep the sample rate, channels
    and quality of AUDIO. Their paths are printed.

    \b
    Example: diarkit split talk.rttm talk.m4a -o speakers
    """
    from diarkit.audio import Audio
    from diarkit.tasks import clips

    sound = Audio.open(audio, track)
    paths = clips.split(
        turns, sound, output, per_turn=per_turn, recording=recording, overwrite=overwrite
    )
    for path in paths:
        click.echo(click.format_filename(path))
