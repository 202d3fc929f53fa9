from pathlib import Path

import click

from diarkit.cli.options import FILE, overwrite_option, track_option
from diarkit.cli.output import recording_option
from diarkit.errors import warn
from diarkit.formats.names import recording_ids


@click.command()
@click.argument("turns", type=FILE)
@click.argument("audio", type=FILE, required=False)
@click.option("-o", "--output", type=FILE, required=True, help="The HTML file to write.")
@click.option(
    "--reference",
    type=FILE,
    help="The true turns, to show misses, false alarms and confusions.",
)
@click.option("--transcript", type=FILE, help="SRT, WebVTT or Whisper JSON, to show the words.")
@overwrite_option
@recording_option
@track_option
def report(
    turns: Path,
    audio: Path | None,
    output: Path,
    reference: Path | None,
    transcript: Path | None,
    overwrite: bool,
    recording: str | None,
    track: int | None,
) -> None:
    """Make a web page to see, hear and correct the turns.

    TURNS is a file of turns in any format. The page is one file and works offline. With
    AUDIO it holds a compressed copy of the sound, and plays from wherever you click. For
    many recordings, give folders.

    \b
    Example: diarkit report talk.rttm talk.m4a -o talk.html
    """
    from diarkit.audio import Audio
    from diarkit.tasks.report import report as write_report

    if not (audio or turns).is_dir():
        sound = Audio.open(audio, track) if audio else None
        write_report(
            turns,
            sound,
            output=output,
            reference=reference,
            transcript=transcript,
            recording=recording,
        )
        return
    from diarkit.cli.folders import for_each
    from diarkit.formats.belonging import all_turns
    from diarkit.tasks.collection.pairs import Pair, alone, transcripts_in, with_audio

    truths = {own.recording: own for own, _ in all_turns(reference)} if reference else {}
    words = {
        name: path
        for path in (transcripts_in(transcript) if transcript else ())
        for name in recording_ids(path)
    }

    def save(pair: Pair, path: Path) -> None:
        name = pair.turns.recording
        for source, found in ((reference, truths), (transcript, words)):
            if source and name not in found:
                warn(f"{source}: has nothing for {name}")
        sound = Audio.open(pair.path, track) if audio else None
        write_report(
            pair.turns, sound, output=path, reference=truths.get(name), transcript=words.get(name)
        )

    pairs = with_audio(turns, audio) if audio else alone(turns)
    for_each(pairs, save, output, ".html", overwrite, [turns, audio, reference, transcript])
