from itertools import pairwise
from pathlib import Path
from typing import Any

import click

from diarkit.cli.options import FILE, overwrite_option, settings_options, track_option
from diarkit.cli.output import (
    confidence_option,
    emit,
    format_option,
    output_option,
    prepare,
    recording_option,
)
from diarkit.core.turns import Diarization
from diarkit.formats import FORMATS


@click.command()
@click.argument("turns", type=FILE)
@click.argument("audio", type=FILE)
@output_option
@format_option
@confidence_option
@click.option(
    "--stages",
    metavar="LIST",
    callback=lambda _context, _option, text: text and text.replace(",", " ").lower().split(),
    help="Some of refine,assimilate,fuse,voices,resegment,overlap.  [default: the preset's]",
)
@overwrite_option
@recording_option
@settings_options
@track_option
def postprocess(
    turns: Path,
    audio: Path,
    output: Path | None,
    format: str | None,
    confidence: bool,
    overwrite: bool,
    recording: str | None,
    quiet: bool,
    track: int | None,
    **options: Any,
) -> None:
    """Mend any system's turns, keeping their overlap and names.

    TURNS is a file of the turns of AUDIO, in any format. It is never changed. Both may be folders.

    \b
    Example: diarkit postprocess theirs.rttm talk.wav -o better.rttm
    """
    from diarkit import api
    from diarkit.audio import Audio
    from diarkit.cli.status import close_call, progress_bar
    from diarkit.config.settings import Settings
    from diarkit.formats.belonging import turns_of
    from diarkit.runtime.folders import files_in

    settings = Settings.load(**options)
    inputs = [*files_in(turns, audio, options["config"]), *settings.model_files]
    if audio.is_dir():
        from diarkit.cli.folders import for_each
        from diarkit.tasks.collection.pairs import Pair, with_audio

        def save(pair: Pair, path: Path) -> None:
            mended = api.postprocess(pair.turns, Audio.open(pair.path, track), settings=settings)
            emit(mended, path, format or "rttm", pair.path, confidence)

        for_each(
            with_audio(turns, audio), save, output, FORMATS[format or "rttm"], overwrite, inputs
        )
        return
    format = prepare(output, format, inputs)
    given = turns_of(turns, audio, recording, any_lone=True)
    results: dict[str, Diarization] = {}
    with progress_bar(quiet) as progress:
        observe = None if quiet else results.__setitem__
        result = api.postprocess(
            given, Audio.open(audio, track), settings=settings, progress=progress, observe=observe
        )
    emit(result, output, format, audio, confidence)
    for (_, before), (stage, after) in pairwise(results.items()):
        click.echo(f"{stage + ':':<12}{_change(before, after)}", err=True)
    if not quiet and (note := close_call(result)):
        click.echo(note, err=True)
    if len(results) == 1:
        click.echo("Nothing to do: no stage was chosen, or nobody speaks alone.", err=True)


def _change(before: Diarization, after: Diarization) -> str:
    from diarkit.tasks.evaluation import score

    moved = score(before, after).total
    amounts = {"removed": moved.miss, "added": moved.false_alarm, "relabelled": moved.confusion}
    parts = [f"{seconds:.1f} s {what}" for what, seconds in amounts.items() if seconds >= 0.05]
    if len(before.speakers) != len(after.speakers):
        parts.append(f"speakers from {len(before.speakers)} to {len(after.speakers)}")
    return ", ".join(parts) or "no change"
