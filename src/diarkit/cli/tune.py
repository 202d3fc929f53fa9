from pathlib import Path
from typing import Any

import click

import diarkit
from diarkit.cli.options import FILE, preset_option, segmentation_model_option, voice_model_option


@click.command()
@click.argument("audio", type=FILE)
@click.argument("reference", type=FILE)
@click.option("-o", "--output", type=FILE, required=True, help="The settings file to write.")
@click.option("--collar", default=0.25, metavar="SECONDS", show_default=True, help="As in score.")
@click.option("--uem", type=FILE, help="The regions that are annotated, if not all is.")
@preset_option
@voice_model_option
@segmentation_model_option
def tune(audio: Path, reference: Path, output: Path, **options: Any) -> None:
    """Fit the settings to your own annotated recordings.

    AUDIO is a folder of recordings, and REFERENCE a folder or file of their true turns.

    \b
    Example: diarkit tune audio/ truth/ -o mine.toml
    """
    found = diarkit.tune(audio, reference, output, **options)
    click.echo(f"DER {found.before:.2f} % before, and {found.after:.2f} % tuned (cross-validated).")
    for key, value in found.values.items():
        click.echo(f"  {key} = {value}")
    if found.values:
        click.echo(f"To use them, give diarkit run --config {click.format_filename(output)}")
    else:
        click.echo("Nothing clearly beat the preset, so the file changes nothing.")
