import json
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from io import FileIO
from pathlib import Path
from threading import Event
from typing import Any

import click

from diarkit import formats
from diarkit.cli.options import (
    FILE,
    STANDARD_INPUT,
    check_input,
    raw_options,
    settings_options,
    track_option,
)
from diarkit.cli.output import emit, emit_text, prepare
from diarkit.core.turns import Diarization, Turn
from diarkit.errors import attempting
from diarkit.formats.names import as_id, one_line


@click.command()
@click.argument("audio", type=FILE, default="-")
@click.option("-o", "--output", type=FILE, help="At the end, write what run would give here.")
@click.option(
    "--format",
    type=click.Choice(["rttm", "json"], case_sensitive=False),
    default="rttm",
    help="Of the lines that are printed.",
)
@click.option(
    "--latency",
    default=2.0,
    metavar="SECONDS",
    show_default=True,
    help="How long after a moment its speaker is printed, at most.",
)
@click.option("--voices", type=FILE, help="Name the people enrolled in this file.")
@raw_options
@settings_options
@track_option
def live(
    audio: Path,
    output: Path | None,
    format: str,
    raw: int | None,
    channels: int | None,
    recording: str | None,
    track: int | None,
    quiet: bool,
    **options: Any,
) -> None:
    """Print who speaks, as the audio arrives.

    AUDIO is a file or a named pipe; by default, standard input. Ctrl-C ends the input.

    \b
    Example: ffmpeg -i talk.m4a -f wav - | diarkit live -o talk.rttm
    """
    from diarkit.audio import Audio, streams
    from diarkit.cli.status import status_line
    from diarkit.runtime.folders import files_in
    from diarkit.tasks.live import Live

    piped = check_input(audio, raw, channels)
    if str(output) == "-":
        raise click.UsageError("standard output has the live turns; give -o a file")
    files = (options[key] for key in ("config", "voices", "voice_model", "segmentation_model"))
    kind = prepare(output, None, files_in(audio, *files))
    name = as_id(recording or ("stdin" if piped else audio.stem))

    with ExitStack() as stack:
        if stream := (piped or audio.is_fifo()) and FileIO(
            0 if piped else audio, closefd=not piped
        ):
            label = STANDARD_INPUT if piped else str(audio)
            source = streams.arriving(stack.enter_context(stream), label, raw, channels or 1, track)
        else:
            source = Audio.open_raw(audio, raw, channels or 1) if raw else Audio.open(audio, track)
        listener = Live(source.rate, offline=bool(output), recording=name, **options)
        stopped = stack.enter_context(_ended_by_signal(stream or None))
        show = stack.enter_context(status_line(quiet))

        def say(turns: list[Turn]) -> None:
            try:
                if turns:
                    show("")
                    emit_text(_lines(Diarization(name, turns), format))
                show(f"Talking: {one_line(listener.talking or '-')}")
            except OSError:  # the reader has gone
                if not output:
                    raise
                _unplug(sys.stdout.fileno())

        with attempting(source):  # whatever goes wrong, what was heard is kept
            for block in source.blocks(endless=True):
                say(listener.feed(block))
                if stopped.is_set() and not stream:
                    break
        say(listener.flush())
        if output:
            emit(listener.finish(), output, kind, None if stream else audio)


def _lines(turns: Diarization, format: str) -> str:
    if format == "rttm":
        return formats.dumps(turns)
    entries = (
        {"recording": turns.recording, "start": t.start, "end": t.end, "speaker": t.speaker}
        for t in turns.turns
    )
    return "".join(json.dumps(entry, ensure_ascii=False) + "\n" for entry in entries)


@contextmanager
def _ended_by_signal(stream: FileIO | None) -> Iterator[Event]:
    """Ctrl-C and its like end the input, also a stalled one, and interrupt no work."""
    stopped = Event()

    def stop(*_: object) -> None:
        stopped.set()
        if stream:
            _unplug(stream.fileno())

    signals = [each for each in signal.Signals if each.name in ("SIGINT", "SIGTERM", "SIGHUP")]
    heeded = [each for each in signals if signal.getsignal(each) != signal.SIG_IGN]  # as by nohup
    before = {each: signal.signal(each, stop) for each in heeded}
    try:
        yield stopped
    finally:
        for each, handler in before.items():
            signal.signal(each, handler)


def _unplug(descriptor: int) -> None:
    with Path(os.devnull).open("r+b") as nothing:
        os.dup2(nothing.fileno(), descriptor)
