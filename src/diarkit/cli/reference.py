from pathlib import Path

import click

from diarkit.cli.options import FILE, track_option
from diarkit.cli.output import emit, format_option, output_option, prepare


@click.command()
@click.argument("audio", type=FILE)
@output_option
@format_option
@track_option
def reference(audio: Path, output: Path | None, format: str | None, track: int | None) -> None:
    """Make a reference from one speaker per channel.

    Speech is detected on each channel of AUDIO. Overlap is kept and crosstalk is ignored.

    \b
    Example: diarkit reference call.wav -o reference.rttm
    """
    from diarkit.audio import Audio
    from diarkit.tasks.channels import diarize_channels

    format = prepare(output, format, [audio])
    emit(diarize_channels(Audio.open(audio, track)), output, format, audio)
