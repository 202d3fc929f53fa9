from pathlib import Path
from typing import Any

import click

import diarkit
from diarkit.cli.options import FILE, preset_option, track_option, voice_model_option
from diarkit.cli.output import recording_option


@click.command()
@click.argument("turns", type=FILE)
@click.argument("audio", type=FILE)
@click.option("-o", "--output", type=FILE, required=True, help="The .npz file to write.")
@click.option("--per-turn", is_flag=True, help="One vector per turn, not per speaker.")
@preset_option
@voice_model_option
@recording_option
@track_option
def embed(turns: Path, audio: Path, output: Path, **options: Any) -> None:
    """Write a vector for each speaker's voice, for your own search.

    TURNS and AUDIO are files, or folders of them.

    \b
    Example: diarkit embed turns/ archive/ -o speakers.npz
    """
    diarkit.embed(turns, audio, output, **options)
