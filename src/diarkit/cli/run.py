import sys
import time
from collections.abc import Mapping
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from diarkit.cli.options import (
    FILE,
    STANDARD_INPUT,
    check_input,
    overwrite_option,
    raw_options,
    settings_options,
    track_option,
)
from diarkit.cli.output import confidence_option, emit, format_option, prepare
from diarkit.formats.names import as_id


@click.command()
@click.argument("audio", type=FILE, nargs=-1, required=True)
@click.option(
    "-o",
    "--output",
    type=click.Path(readable=False),
    help="A file, or a folder for several recordings; standard output if not given.",
)
@format_option
@confidence_option
@settings_options
@raw_options
@track_option
@click.option("--no-postprocess", is_flag=True, help="Skip the three GMM stages.")
@click.option("--speaker-per-channel", is_flag=True, help="Each channel or track is one person.")
@click.option(
    "--channel-names",
    metavar="A,B",
    callback=lambda _context, _option, text: tuple(map(str.strip, text.split(","))) if text else (),
    help="The people on the channels. Implies --speaker-per-channel.",
)
@click.option("--speech", type=FILE, help="Where the speech is: RTTM, UEM or a folder of them.")
@click.option("--known", type=FILE, help="Turns that are right: keep them, and learn from them.")
@click.option("--voices", type=FILE, help="Name the people enrolled in this file.")
@click.option("--link", is_flag=True, help="One label for one person in all the recordings.")
@click.option(
    "-j",
    "--jobs",
    type=click.IntRange(1),
    metavar="N",
    help="Recordings at once.  [default: one per core, up to 4]",
)
@click.option("--skip-existing", is_flag=True, help="Pass over recordings that have an output.")
@overwrite_option
@click.option("--scheduler", metavar="ADDRESS", help="Send the recordings to a Dask cluster.")
def run(
    audio: tuple[Path, ...],
    output: str | None,
    format: str | None,
    confidence: bool,
    quiet: bool,
    raw: int | None,
    channels: int | None,
    recording: str | None,
    track: int | None,
    speaker_per_channel: bool,
    channel_names: tuple[str, ...],
    speech: Path | None,
    known: Path | None,
    voices: Path | None,
    link: bool,
    jobs: int | None,
    skip_existing: bool,
    overwrite: bool,
    scheduler: str | None,
    **options: Any,
) -> None:
    """Say who spoke when.

    AUDIO is one or more audio or video files, or folders of them; or - for standard input.

    \b
    Examples: diarkit run talk.m4a -o talk.rttm
              diarkit run interviews/ -o turns/ --num-speakers 2
    """
    started = time.perf_counter()
    from diarkit.audio import Audio, streams
    from diarkit.cli import status
    from diarkit.config.settings import Settings
    from diarkit.runtime.folders import files_in
    from diarkit.tasks.collection.job import Job

    target = None if output in (None, "-") else Path(output)
    into_folder = target and (target.is_dir() or str(output).endswith(("/", "\\")))
    many = len(audio) > 1 or audio[0].is_dir() or scheduler or into_folder or link
    if per_channel := speaker_per_channel or bool(channel_names):
        by_voice = {"speech": speech, "known": known, "voices": voices, "link": link}
        # The settings serve for a folder's mono calls.
        _refuse_beside_channels(by_voice if many else by_voice | options)
    if not all(channel_names):
        raise click.UsageError("--channel-names needs a name for each channel, as in agent,caller")
    if skip_existing and overwrite:
        raise click.UsageError("give --skip-existing or --overwrite, not both")
    settings = Settings.load(**options)
    job = Job(settings, per_channel, track, voices and voices.absolute(), channel_names, link)
    # A model's name, such as pyannote, may be that of a folder here, which is no input.
    inputs = [*files_in(speech, known, voices, options["config"]), *map(Path, settings.model_files)]

    piped = any(check_input(each, raw, channels) for each in audio)
    if many:
        if piped or raw or recording:
            raise click.UsageError("-, --raw and --recording are for one recording and one output")
        if target is None:
            raise click.UsageError("give a folder for the results, with -o DIR")
        if known:
            raise click.UsageError("--known is for one recording; give one, and a file with -o")
        from diarkit.cli.collection import Collection

        collection = Collection(
            target,
            format or "rttm",
            confidence,
            speech,
            jobs,
            scheduler,
            skip_existing,
            overwrite,
            quiet,
        )
        collection.run(job, audio, inputs)
        return

    format = prepare(target, format, [*audio, *inputs])
    if skip_existing and target and target.is_file():
        return
    on_disk = streams.saved(sys.stdin.buffer, STANDARD_INPUT) if piped else nullcontext(audio[0])
    with on_disk as path:
        source = Audio.open_raw(path, raw, channels or 1) if raw else Audio.open(path, track)
        if piped:  # its turns are found by its id, as a file's are by its name
            namesake = Path(f"{recording}.wav") if recording else None
            source = replace(source, path=namesake, label=STANDARD_INPUT)
        with status.progress_bar(quiet) as progress:
            result = job.diarize(source, speech, known, progress)
    result = replace(result, recording=as_id(recording or ("stdin" if piped else result.recording)))
    emit(result, target, format, None if piped else audio[0], confidence)
    if not quiet:
        taken = time.perf_counter() - started
        click.echo(status.summary(result, source.expected_seconds, taken), err=True)


def _refuse_beside_channels(options: Mapping[str, object]) -> None:
    if given := [name.replace("_", "-") for name, value in options.items() if value]:
        raise click.UsageError(f"--speaker-per-channel goes by level alone, not by --{given[0]}")
