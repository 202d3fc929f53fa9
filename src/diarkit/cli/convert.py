from pathlib import Path

import click

from diarkit import formats
from diarkit.cli.options import FILE, overwrite_option
from diarkit.cli.output import (
    confidence_option,
    emit,
    format_option,
    output_option,
    prepare,
    recording_option,
)
from diarkit.tasks.renaming import new_names, renamed


@click.command()
@click.argument("turns", type=FILE)
@output_option
@format_option
@click.option(
    "--rename",
    multiple=True,
    metavar="OLD=NEW",
    help="Repeat it for each speaker. One NEW for two merges them.",
)
@click.option(
    "--media",
    type=click.Path(exists=True, path_type=Path),
    help="The recording, for an ELAN file to link.",
)
@confidence_option
@overwrite_option
@recording_option
def convert(
    turns: Path,
    output: Path | None,
    format: str | None,
    rename: tuple[str, ...],
    media: Path | None,
    confidence: bool,
    overwrite: bool,
    recording: str | None,
) -> None:
    """Write turns in another format, or under other names.

    TURNS is a file of turns in any format, or a folder of them.

    \b
    Examples: diarkit convert talk.rttm -o talk.TextGrid
              diarkit convert talk.rttm --rename speaker_1=Ada -o named.rttm
    """
    if turns.is_dir():
        from diarkit.cli.folders import for_each
        from diarkit.tasks.collection.pairs import Pair, alone, with_audio

        pairs = with_audio(turns, media) if media else alone(turns)
        names = new_names(rename, {name for pair in pairs for name in pair.turns.speakers})

        def save(pair: Pair, path: Path) -> None:
            emit(
                renamed(pair.turns, names), path, format or "rttm", media and pair.path, confidence
            )

        for_each(pairs, save, output, formats.FORMATS[format or "rttm"], overwrite, [turns])
        return
    format = prepare(output, format, [turns, media])
    given = formats.read(turns, recording)
    emit(renamed(given, new_names(rename, given.speakers)), output, format, media, confidence)
