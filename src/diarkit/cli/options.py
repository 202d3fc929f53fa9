"""Options about the input and the settings, which several commands share."""

import sys
from collections.abc import Callable
from functools import reduce
from pathlib import Path
from typing import Any

import click

from diarkit.config.layers import PRESETS

FILE = click.Path(path_type=Path)
STANDARD_INPUT = "standard input"
COUNT = click.IntRange(1, 1000)

Decorator = Callable[[Any], Any]


def together(*options: Decorator) -> Decorator:
    return lambda command: reduce(lambda inner, option: option(inner), reversed(options), command)


track_option = click.option(
    "--track",
    type=click.IntRange(1),
    metavar="N",
    help="Hear only this sound track.  [default: all but dubs and commentaries]",
)
overwrite_option = click.option(
    "--overwrite", is_flag=True, help="Replace what an earlier run left in the output folder."
)
preset_option = click.option(
    "--preset",
    type=click.Choice(PRESETS),
    help="neural is the most accurate, and downloads 34 MB.  [default: default]",
)
voice_model_option = click.option(
    "--voice-model", type=FILE, help="neural: a local CAM++ ONNX file."
)
segmentation_model_option = click.option(
    "--segmentation-model", type=FILE, help="neural: a local ONNX file."
)
quiet_option = click.option("-q", "--quiet", is_flag=True, help="No progress or summary.")


raw_options = together(
    click.option(
        "--raw", type=click.IntRange(1), metavar="RATE", help="The input is bare 16-bit PCM."
    ),
    click.option(
        "--channels", type=click.IntRange(1), metavar="N", help="With --raw.  [default: 1]"
    ),
    click.option("--recording", metavar="ID", help="The id to give the turns."),
)
# These are the arguments of `Settings.load`.
settings_options = together(
    preset_option,
    click.option("--config", type=FILE, help="A TOML file that overrides the preset."),
    click.option("--set", multiple=True, metavar="KEY=VALUE", help="Change one setting."),
    click.option("--num-speakers", type=COUNT, metavar="N", help="The count, if known."),
    click.option("--min-speakers", type=COUNT, metavar="N", help="At least this many."),
    click.option("--max-speakers", type=COUNT, metavar="N", help="At most this many."),
    click.option("--no-overlap", is_flag=True, help="neural: find one speaker at a time."),
    voice_model_option,
    segmentation_model_option,
    quiet_option,
)


def check_input(audio: Path, raw: int | None, channels: int | None) -> bool:
    """Whether the audio is standard input."""
    if channels and not raw:
        raise click.UsageError("--channels goes with --raw; other formats state their own")
    if (piped := str(audio) == "-") and (not sys.stdin or sys.stdin.isatty()):
        raise click.UsageError("nothing is piped in; give a file, or pipe audio to this command")
    return piped
