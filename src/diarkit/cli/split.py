from pathlib import Path
from typing import Any

import click

import diarkit
from diarkit.cli.options import FILE, overwrite_option, track_option
from diarkit.cli.output import recording_option

SECONDS = click.FloatRange(0)


@click.command()
@click.argument("turns", type=FILE)
@click.argument("audio", type=FILE)
@click.option(
    "-o", "--output", type=FILE, required=True, metavar="DIR", help="The folder to write into."
)
@click.option("--per-turn", is_flag=True, help="One file per turn, not per speaker.")
@click.option("--min-duration", type=SECONDS, default=0, help="Leave out shorter turns.")
@click.option("--max-duration", type=SECONDS, help="Cut longer ones at pauses. Implies --per-turn.")
@click.option("--no-overlap", is_flag=True, help="Leave out the time when two people talk.")
@click.option(
    "--min-confidence", type=click.FloatRange(0, 1), default=0, help="Leave out doubtful turns."
)
@click.option("--rate", type=click.IntRange(1000, 768_000), metavar="HZ", help="Resample.")
@click.option("--mono", is_flag=True, help="Mix the channels.")
@click.option("--format", type=click.Choice(["wav", "flac"], case_sensitive=False), default="wav")
@click.option("--manifest", type=FILE, help="List the clips in this file, as NeMo reads them.")
@overwrite_option
@recording_option
@track_option
def split(turns: Path, audio: Path, output: Path, **options: Any) -> None:
    """Write one audio file per speaker, or per turn.

    TURNS and AUDIO are files, or folders of them. By default the clips keep the sample rate,
    channels and quality of AUDIO. Their paths are printed.

    \b
    Example: diarkit split talk.rttm talk.m4a -o speakers
    """
    for path in diarkit.split(turns, audio, output, **options):
        click.echo(click.format_filename(path))
